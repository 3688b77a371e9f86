// Groups of runs, each against the first.
#pragma once

#include "stats/experiment/repeats.h"

#define SIGNIFICANCE 0.05

typedef struct {
    const Aggregate *baseline, *other;
    Contrast contrast;
    double p_adjusted;
    bool context; // not asked for, so outside Holm's correction
} Change;

typedef struct {
    GPtrArray *groups;  // Repeats, borrowed; the first is the baseline
    GPtrArray *changes; // per later group, an array of Change
    Warnings *warnings;
} Comparison;

Comparison *comparison_new(GPtrArray *groups);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
// `group` counts from 1. NULL if either side lacks the metric.
const Change *comparison_find(const Comparison *comparison, size_t group, const char *metric);
static inline bool change_is_tested(const Change *change) {
    return !isnan(change->p_adjusted);
}
static inline bool change_is_significant(const Change *change) {
    return change->p_adjusted < SIGNIFICANCE;
}
// Why it has no test, as a clause.
const char *change_obstacle(const Change *change);
