// What happened when: a run's phases with their verdicts, its brief spikes and its gaps.
#pragma once

#include "stats/run/verdict.h"

typedef struct {
    Nanos start, end;
    const char *name; // its mark's, or NULL
    double mean;      // of the analysis's shape metric
    Readings readings;
    Verdict verdict;
} Phase;

typedef struct {
    Nanos start, end;
    double extreme, usual; // for a spike: its farthest value, and its phase's median
} Episode;

Phase phase_between(Analysis *analysis, Nanos start, Nanos end);
// By the log's marks if it has any, else by changes of level. At least one.
GArray *find_phases(Analysis *analysis);
// Each an array of Episode, in order of time.
GArray *find_spikes(const Curve *curve, const GArray *phases);
GArray *find_gaps(const Curve *curve);
// The samples in which the cores hardly ran, whatever phase they lie in.
GArray *find_idle_stretches(Analysis *analysis);
