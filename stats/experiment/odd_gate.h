// The gate of --fail-on-odd, whose rate of false alarms holds for all cells together.
#pragma once

#include "stats/experiment/results.h"

typedef struct {
    GPtrArray *odd; // Row: those that trip it
    size_t excused; // runs that are odd in their own cell, but no more so than one of so many cells may be
    const Cell *scarce; // one with too few runs to judge, or NULL
    size_t scarce_runs;
    Shortfall shortfall; // a run that failed, is missing or is cut short is odd too
} OddCheck;

OddCheck odd_check(const Results *results);
void odd_check_clear(OddCheck *check);
