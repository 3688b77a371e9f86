// The budget of cycles: what misses could cost at most and what mispredictions cost, for a log with no stall
// counters. data/metrics.tsv has the cycles that each is charged.
#pragma once

#include "stats/run/analysis.h"

// As in data/metrics.tsv.
#define DRAM_CYCLES 300.0
#define CACHE_CYCLES 40.0
#define BRANCH_CYCLES 15.0

typedef enum { CAUSE_DRAM, CAUSE_BRANCHES, CAUSE_CACHE, CAUSE_TLB, CAUSE_FETCH, CAUSES } Cause;

typedef struct {
    double costs[CAUSES]; // shares of the cycles, which can pass 1; NAN where the log lacks the event
} Budget;

const char *cause_metric(Cause cause);
Budget budget_read(Analysis *analysis, Nanos from, Nanos to);
bool budget_rules_out(const Budget *budget, Cause cause);
// The most that waiting for DRAM can cost. Without last-level misses, those of L1 set the limit.
double budget_dram_ceiling(const Budget *budget);
