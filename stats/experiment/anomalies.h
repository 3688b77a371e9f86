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

// What a cell's runs show as a set. NAN where there is no such effect.
typedef struct {
    const Aggregate *primary;        // may be NULL
    size_t runs_likely, runs_sure;   // as from runs_for_one_percent()
    double cold_start;               // the ratio of the first run's length to the others'
    double drift, drift_p;           // that of the last run to the first
    size_t sampled, compared_curves; // the runs that have a curve, and those whose curves were compared
    // Five equal stretches of a lone run show its own noise, but nothing of how runs vary.
    Estimate stretches;
    const Row
        *spiky; // the run with the most brief excursions; NULL if none has any, or their samples are let go
    size_t spikes;
} Repeats;

Repeats repeats_of(const Cell *cell);
// A run's primary metric, or its length, over the median of the others'.
double ratio_to_others(const Cell *cell, size_t run, bool of_length);
