// What can make a change between two cells other than the program's own: the order of their runs, or runs
// that are the same on both sides.
#pragma once

#include "stats/experiment/change.h"

// Whether the clocks show that all runs of one began before all of the other.
bool cells_ran_in_blocks(const Cell *one, const Cell *other);
// Whether they hold the same logs, and so cannot differ.
bool cells_are_identical(const Cell *one, const Cell *other);
// A sentence if the runs drift in a way that may pass for a change in this metric; else NULL.
char *drift_sentence(Cell *baseline, Cell *other, const char *metric);
