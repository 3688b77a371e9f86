// How an odd run differs from the others, and what the order of the runs shows.
#pragma once

#include "stats/experiment/cell.h"

typedef enum { ANOMALY_LEVEL, ANOMALY_DURATION, ANOMALY_SHAPE } AnomalyKind;

// Another metric over the same time.
typedef struct {
    const Metric *metric;
    double value, usual;
    bool moved;
    bool cause; // a common one, which is worth ruling out
} Companion;

typedef struct {
    AnomalyKind kind;
    const char *metric, *unit;
    double from, to; // seconds in the run's own time; NAN without a time
    double value, usual;
    GArray *companions;
    Nanos end; // of its run
} Anomaly;

// A new array of Anomaly, empty for a usual run.
GArray *anomalies_of(const Cell *cell, size_t run);

// Ratios; NAN where there is no such effect.
typedef struct {
    double cold_start;     // of the first run's length to the others'
    double drift, drift_p; // of the last run to the first
} OrderEffects;

OrderEffects order_effects_of(const Cell *cell);
// Five equal stretches of one run show its own noise, but nothing of how runs vary. `metric` may be NULL.
Estimate batch_means_of(const Metric *metric);
