// Finds where a curve's level changes: PELT, with a penalty that allows for correlated noise.
#pragma once

#include "ingest/base/base.h"
#include "ingest/model/regrid.h"

// Under this many samples, a split is tentative.
#define SEGMENTS_SURE_FROM 200

// The times of the changes, ascending, each an edge of the curve. A new array of Nanos.
GArray *find_changes(const Curve *curve);

// PELT: the cuts that make a series' squared error least, given a penalty for each.

typedef struct {
    double penalty;
    int shortest;        // segment
    int shortest_at_end; // first or last segment; no more than `shortest`
} PeltRules;

// `cuts` needs room for count + 1, and gets 0, each cut, and `count`. Returns the number of segments.
int pelt(const double *values, int count, PeltRules rules, int *cuts);
