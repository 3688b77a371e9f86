// The view along one categorical factor: each cell against the baseline.
#pragma once

#include "stats/experiment/change.h"
#include "stats/experiment/results.h"

typedef struct {
    const Factor *along;    // NULL for a single group
    GPtrArray *groups;      // Cell; the first is the baseline
    GPtrArray *changes;     // per later group, an array of Change
    GPtrArray *without_odd; // the same, with odd runs left out; an array is empty where none stay in
    const Query *query;
    Warnings *warnings;
} Comparison;

// `baseline` is "FACTOR=LEVEL"; or NULL for the first group, or the first level of the one factor that
// varies.
Comparison *comparison_new(const Results *results, const char *baseline, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)
// `group` counts from 1. NULL if either side lacks the metric.
const Change *comparison_find(const Comparison *comparison, size_t group, const char *metric);

// One of that group's changes, with the odd runs left out. NULL if none stay in.
const Change *comparison_without_odd(const Comparison *comparison, size_t group, const Change *change);
