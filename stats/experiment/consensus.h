// A cell's verdict: the one that most of its runs have.
#pragma once

#include "stats/experiment/cell.h"

typedef struct {
    Verdict verdict; // a guess if it is one in any run that agrees
    size_t agreeing, runs;
} Consensus;

Consensus consensus_of(const Cell *cell);
// Of the runs that have the cell's verdict, the one whose leading metric is nearest to the median.
const Row *typical_row(const Cell *cell);
// Whether most runs of each cell name a bottleneck, and these are different things. "dram" is not different
// from "memory": one log only shows less than the other.
bool bottleneck_moved(const Consensus *before, const Consensus *after);
