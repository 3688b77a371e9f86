// Repeated runs and the odd ones among them.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"

// In two parts, since a report puts its figures between them.
void lay_out_runs_answer(Document *document, Cell *cell);
void lay_out_runs(Document *document, const Cell *cell);
json_t *json_of_runs(const Cell *cell);
