// Repeated runs and the odd ones among them.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"

// In two parts, since a report puts its figures between them.
void lay_out_runs_answer(Document *document, Repeats *repeats);
void lay_out_runs(Document *document, const Repeats *repeats);
json_t *json_of_repeats(const Repeats *repeats);
