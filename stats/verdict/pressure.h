// What the system monitors show of why tasks wait: for a CPU, a disk, swap or the hypervisor.
#pragma once

#include "stats/run/analysis.h"
#include "stats/verdict/bottleneck.h"

typedef struct {
    Bottleneck bottleneck; // BOTTLENECK_UNKNOWN if no sign passes its threshold
    const Metric *metric;  // that sign; else NULL
    double value, limit;
    bool is_measured; // the run has a monitor's log
} Pressure;

Pressure pressure_read(Analysis *analysis, Nanos from, Nanos to);
