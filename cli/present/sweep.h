// The points of a sweep.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/sweep.h"

// In two parts, since a report puts its figures between them.
void lay_out_sweep_answer(Document *document, const Sweep *sweep);
void lay_out_sweep(Document *document, const Sweep *sweep);
json_t *json_of_sweep(const Sweep *sweep);
