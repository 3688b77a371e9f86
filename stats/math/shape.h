// Odd runs by shape: where one aligned curve departs from the others by more than they do from each other.
#pragma once

#include "stats/math/align.h"

typedef struct {
    bool found;
    double from, to; // on the common grid
    double margin;   // how many times its limits it departs by, at the least
} Departure;

// Needs at least three runs.
void find_departures(const Aligned *aligned, size_t count, Departure *departures);
