// The budget of cycles: what misses could cost at most and what mispredictions cost, for a log with no stall
// counters. data/metrics.tsv has the cycles that each is charged.
#pragma once

#include "stats/run/analysis.h"

// As in data/metrics.tsv.
#define DRAM_CYCLES 300.0
#define CACHE_CYCLES 40.0

typedef enum { CAUSE_DRAM, CAUSE_BRANCHES, CAUSE_CACHE, CAUSE_TLB, CAUSE_FETCH, CAUSES } Cause;

typedef struct {
    double costs[CAUSES]; // shares of the cycles, which can pass 1; NAN where the log lacks the event
} Budget;

const char *cause_metric(Cause cause);
Budget budget_read(Analysis *analysis, Nanos from, Nanos to);
bool budget_rules_out(const Budget *budget, Cause cause);
// The most that waiting for DRAM can cost. Without last-level misses, those of L1 set the limit.
double budget_dram_ceiling(const Budget *budget);

// What a run under valgrind shows, when held against the run's real time and the machine's measured speed.

typedef struct {
    bool present;
    double cache;          // bytes of the last level that was simulated
    double traffic;        // B/s of misses and write-backs, while the program ran in user mode
    double threads, reach; // that were busy, and the B/s that so many can move on this machine
    double irregular;      // misses that a prefetcher does not foresee
    double latency;        // seconds that one of them costs, as peak measured it
    double ceiling;        // the share of the user time that they take if none overlap
    double prefetches;     // that the program itself ran, and that the simulation leaves without effect
    double unhidden;       // the ceiling, if each of those hides one miss
    double ipc;            // at the clock rate that was measured
    bool has_write_backs;  // else they were not simulated, since they could not matter
} Simulation;

// It is of the whole run, so a run that has been cropped has none.
Simulation simulation_of(Analysis *analysis);
