// The one engine that compares: cells, their changes against a baseline, and the geometric means of those.
// Every command and chart that gives a ratio takes it from here.
#pragma once

#include "stats/experiment/change.h"
#include "stats/experiment/keys.h"
#include "stats/experiment/results.h"

typedef struct {
    const GPtrArray *keys; // the factors that tell its cells apart
    const Factor *across;  // the columns or the series, among them; may be NULL
    const Factor *panel;   // among them; each of its levels has geometric means of its own. May be NULL
    const char *baseline;  // as results_baseline() reads it, or NULL
    const char *also;      // a metric that is needed though it may not be shown, or NULL
    // In the place of `baseline`: the Cells that others are held against, which differ from them only `along`
    // this factor. Either may be NULL.
    const GPtrArray *references;
    const Factor *along;

} PivotPlan;

typedef struct {
    const char *level, *panel; // `panel` may be NULL
    size_t metric, n;
    Contrast contrast;
} GeometricMean;

typedef struct {
    const Results *results;
    GPtrArray *metrics; // a Measure that stands for each
    // Counts from the first metric: those of --metric; those that people are shown; those of the logs, for
    // programs; and with them the plan's `also`. Any further ones are there for a gate or a chart.
    size_t named, featured, shown, listed;
    const Factor *baseline; // NULL for none
    GHashTable *references; // the cells that others are held against
    const char *baseline_level;
    Cell **baselines;    // per cell: the one that it is held against, or NULL
    Change *changes;     // per cell and metric
    Change *without_odd; // the same, with the odd runs left out; NULL if none stay in
    size_t reference;    // the index of the plan's first
    GArray *means;       // GeometricMean, by panel and level, and then by metric
    Warnings *warnings;
} Pivot;

Pivot *pivot_new(const Results *results, const PivotPlan *plan, GError **error);
// The preset with no baseline.
Pivot *pivot_of_cells(const Results *results, GError **error);
void pivot_free(Pivot *pivot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pivot, pivot_free)

static inline const Measure *pivot_metric(const Pivot *pivot, size_t metric) {
    return pivot->metrics->pdata[metric];
}

// Its `other` is the cell's own aggregate.
static inline const Change *pivot_change(const Pivot *pivot, size_t cell, size_t metric) {
    return &pivot->changes[cell * pivot->metrics->len + metric];
}

static inline Cell *pivot_cell(const Pivot *pivot, size_t cell) {
    return pivot->results->cells->pdata[cell];
}

static inline size_t pivot_cell_count(const Pivot *pivot) {
    return pivot->results->cells->len;
}

// NULL unless both the cell and its baseline give the metric.
const Change *pivot_find_change(const Pivot *pivot, size_t cell, const char *metric);
// One of the pivot's changes, with the odd runs left out. NULL if none stay in on either side.
const Change *pivot_without_odd(const Pivot *pivot, const Change *change);
bool pivot_has_pairs(const Pivot *pivot);
// SIZE_MAX if it has none of that name.
size_t pivot_find_metric(const Pivot *pivot, const char *name);
bool pivot_is_baseline(const Pivot *pivot, const Cell *cell);
// NULL if there is none.
const GeometricMean *pivot_mean(const Pivot *pivot, const char *level, const char *panel, size_t metric);
// The fewest and the most runs behind a featured figure.
void pivot_count_runs(const Pivot *pivot, size_t *fewest, size_t *most);

// The warnings of a pivot, which are the same whichever command asks for it.

#define CROPPED_DURATION "duration is the length of the part that is kept, not of the whole run"

void cautions_add(const Pivot *pivot, Warnings *warnings);
