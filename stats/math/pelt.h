// PELT: the cuts that make a series' squared error least, given a penalty for each.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    double penalty;
    int shortest;        // segment
    int shortest_at_end; // first or last segment; no more than `shortest`
} PeltRules;

// `cuts` needs room for count + 1, and gets 0, each cut, and `count`. Returns the number of segments.
int pelt(const double *values, int count, PeltRules rules, int *cuts);
