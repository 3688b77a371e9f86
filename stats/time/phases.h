// What happened when: a run's phases with their verdicts, and its gaps.
#pragma once

#include "ingest/metrics/metric.h"
#include "stats/verdict/conclusion.h"

typedef struct {
    Nanos start, end;
    double extreme, usual; // for a spike: its farthest value, and the level around it
} Episode;

// By the log's marks if it has any, else by changes of level. At least one.
GArray *find_phases(Analysis *analysis);
// Each an array of Episode, in order of time.
GArray *find_gaps(const Curve *curve);
// The samples in which the cores hardly ran, whatever phase they lie in.
GArray *find_idle_stretches(Analysis *analysis);

// A run's main part: without set-up, warm-up and tail.

typedef struct {
    Nanos from, to;
    double first, last; // the medians of its first and its last third
    bool settled;       // those agree; else the run has no steady state
} Steady;

// False if the metric has no curve.
bool find_steady(const Metric *metric, Steady *steady);
