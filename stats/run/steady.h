// A run's main part: without set-up, warm-up and tail.
#pragma once

#include "ingest/metrics/metric.h"

typedef struct {
    Nanos from, to;
    double first, last; // the medians of its first and its last third
    bool settled;       // those agree; else the run has no steady state
} Steady;

// False if the metric has no curve.
bool find_steady(const Metric *metric, Steady *steady);
