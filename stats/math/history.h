// Lasting changes in a history of builds, from one value for each. docs/statistics.md gives the method.
#pragma once

#include "stats/math/inference.h"

// Builds that a change must have lasted.
#define HISTORY_LASTING 3

typedef struct {
    size_t from, to; // builds
    double level;    // their geometric mean, without blips
    Contrast change; // from the stretch before; all NAN for the first
} Plateau;

// A new array of Plateau, which is empty if no value is above 0; others are passed over. `blips` gets, for
// each build, whether it stands apart alone or with one neighbour.
GArray *find_plateaus(const double *values, size_t count, bool *blips);

// Whether the builds follow their neighbours more than their plateaus, as on a ramp.
bool history_drifts(const double *values, const bool *blips, const GArray *plateaus);
