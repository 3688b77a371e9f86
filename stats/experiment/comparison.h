// The view of groups against a baseline: which change decides, and what stands beside it.
#pragma once

#include "stats/experiment/pivot.h"

// The cells along one factor, against the level that `baseline` names or else the first.
Pivot *pivot_of_groups(const Results *results, const char *baseline, GError **error);
// The index of the cell at this place, where the reference comes first.
size_t pivot_group(const Pivot *pivot, size_t place);
// The baseline's Aggregates, and those that are there for context or for a gate, in a new array. The duration
// stands beside the first.
GPtrArray *compared_metrics(const Pivot *pivot);

typedef struct {
    const Cell *baseline, *group;
    const Change *first, *second; // NULL if they have no metric in common, and no other, respectively
    bool time_decides;            // `first` is a significant change in the duration
    Shortfall shortfall;          // of both sides
    // For two perf stat -r blocks: by how many standard errors their mean lengths differ; else NAN.
    double block_errors;
    bool blocks_differ;
} Comparison;

Comparison comparison_of(const Pivot *pivot, size_t group);
