// Groups against a baseline: what pivot_of_groups() finds.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/pivot.h"

// In two parts, since a report puts its figures between them.
void lay_out_comparison_answer(Document *document, const Pivot *pivot);
void lay_out_comparison(Document *document, const Pivot *pivot);
json_t *json_of_comparison(const Pivot *pivot);

// Why the change has no test.
const char *obstacle_clause(const Change *change);
