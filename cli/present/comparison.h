// Groups against a baseline.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/comparison.h"

// In two parts, since a report puts its figures between them.
void lay_out_comparison_answer(Document *document, const Comparison *comparison);
void lay_out_comparison(Document *document, const Comparison *comparison);
json_t *json_of_comparison(const Comparison *comparison);

// Why the change has no test.
const char *obstacle_clause(const Change *change);
