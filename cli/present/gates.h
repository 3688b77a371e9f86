// The results of gates, in words and in JSON. Each function takes an array of GateCheck.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/gate.h"

// What was found, against the limit.
char *gate_sentence(const GateCheck *check);
// Why it could not be judged at all, as "cause; what to do"; or NULL.
char *gate_obstacle(const GateCheck *check);
void lay_out_gates(Document *document, const GArray *checks);
json_t *json_of_gates(const GArray *checks);
