// Synthetic sets of repeated runs, with a known fault or none. docs/statistics.md describes the test bed.
#pragma once

#include "stats/math/oddness.h"

#include <gsl/gsl_rng.h>

typedef enum { FAULT_NONE, FAULT_SCALE, FAULT_SWAP, FAULT_LATE } Injury;

typedef struct {
    const char *name;
    size_t runs;
    double noise, memory; // CV and lag-1 correlation, per tick
    double run_cv, phase_cv;
    double spikes; // the share of ticks that are 2 to 5 times their level
    Injury injury; // of run 0
    double factor, extent;
} Scenario;

typedef struct {
    size_t count;
    Oddness *runs;
    Nanos fault_from, fault_to; // in run 0
} TestSet;

TestSet testbed_draw(const Scenario *scenario, gsl_rng *random);
void testbed_clear(TestSet *set);
