// What a run under Callgrind shows, when held against the run's real time and the machine's measured speed.
#pragma once

#include "stats/run/budget.h"

typedef struct {
    bool present;
    double cache;          // bytes of the last level that was simulated
    double traffic;        // B/s of misses and write-backs, while the program ran in user mode
    double threads, reach; // that were busy, and the B/s that so many can move on this machine
    double irregular;      // misses that a prefetcher does not foresee
    double latency;        // seconds that one of them costs, as peak measured it
    double ceiling;        // the share of the user time that they take if none overlap
    double ipc;            // at the clock rate that was measured
    Budget budget;
} Simulation;

// It is of the whole run, so a run that has been cropped has none.
Simulation simulation_of(Analysis *analysis);
