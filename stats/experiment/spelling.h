// Finds the names in --pool, --label and --peak that no run has.
#pragma once

#include "stats/experiment/plan.h"
#include "stats/experiment/results.h"

bool check_pooled(const StudyPlan *plan, const Results *results, GError **error);
void check_labels(const StudyPlan *plan, const Results *results, const Filter *filter, Warnings *warnings);
void check_level_peaks(const Results *results, const Filter *filter, Warnings *warnings);
