// Whether the runs of a cell are repeats of each other.
#pragma once

#include "stats/experiment/cell.h"

// Adds its doubts to the cell's warnings. The cell's odd runs must have been sought.
void check_kinship(Cell *cell);
