// The view by any factors, which tables and figures share: cells, their changes against a baseline, and the
// geometric means of those.
#pragma once

#include "stats/experiment/change.h"
#include "stats/experiment/results.h"

typedef struct {
    const GPtrArray *keys; // the factors that tell its cells apart
    const Factor *across;  // the columns or the series, among them; may be NULL
    const Factor *panel;   // among them; each of its levels has geometric means of its own. May be NULL
    const char *baseline;  // as results_baseline() reads it, or NULL
    const char *also;      // a metric that is needed though it may not be shown, or NULL
} PivotPlan;

typedef struct {
    const char *level, *panel; // `panel` may be NULL
    size_t metric, n;
    Contrast contrast;
} GeometricMean;

typedef struct {
    const Results *results;
    GPtrArray *metrics; // a Measure that stands for each
    size_t featured;    // those that come first, and that people are shown
    Factor *baseline;   // NULL for none
    const char *baseline_level;
    Cell **baselines; // per cell: the one that it is held against, or NULL
    Change *changes;  // per cell and metric
    GArray *means;    // GeometricMean, by panel and level, and then by metric
    Warnings *warnings;
} Pivot;

Pivot *pivot_new(const Results *results, const PivotPlan *plan, GError **error);
void pivot_free(Pivot *pivot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pivot, pivot_free)

static inline const Measure *pivot_metric(const Pivot *pivot, size_t metric) {
    return pivot->metrics->pdata[metric];
}

// Its `other` is the cell's own aggregate.
static inline const Change *pivot_change(const Pivot *pivot, size_t cell, size_t metric) {
    return &pivot->changes[cell * pivot->metrics->len + metric];
}

// SIZE_MAX if it has none of that name.
size_t pivot_find_metric(const Pivot *pivot, const char *name);
bool pivot_is_baseline(const Pivot *pivot, const Cell *cell);
// NULL if there is none.
const GeometricMean *pivot_mean(const Pivot *pivot, const char *level, const char *panel, size_t metric);
// The fewest and the most runs behind a featured figure.
void pivot_count_runs(const Pivot *pivot, size_t *fewest, size_t *most);
