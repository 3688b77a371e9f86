// What two logs of one run say about each other.
#pragma once

#include "stats/run/analysis.h"

// Moves a log whose start is only good to a second to where a signal that it shares with another fits best.
// Warns of the move, or of the doubt that remains.
void refine_offsets(Run *run, const Catalog *catalog);
// Where two logs give one metric, says which is used and how they differ.
void check_two_sources(Analysis *analysis);
