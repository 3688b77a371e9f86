// Lasting changes in a history of builds, from one value for each. docs/statistics.md gives the method.
#pragma once

#include "stats/math/inference.h"

// Builds that a change must have lasted.
#define HISTORY_LASTING 3

typedef struct {
    size_t from, to;         // builds
    double level;            // their typical value, without blips
    size_t earliest, latest; // the builds that may be the first to have this level
    Contrast change;         // from the stretch before; all NAN for the first
} Plateau;

// A new array of Plateau, which is empty if no value counts: NAN and negative ones do not, nor does a stray
// 0. `blips` gets, for each build, whether it stands apart alone or with one neighbour.
GArray *find_plateaus(const double *values, size_t count, bool *blips);

// Whether the builds follow their neighbours more than their plateaus, as on a ramp.
bool history_drifts(const double *values, const bool *blips, const GArray *plateaus);

// The last value as a ratio to the `level` before it, with the interval in which one more build of that level
// would fall. All NAN if too few builds came before.
Contrast history_newest(const double *values, size_t count, double *level);
