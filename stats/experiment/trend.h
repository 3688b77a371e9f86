// The view along builds or dates: where each metric changed for good.
#pragma once

#include "stats/experiment/pivot.h"
#include "stats/math/history.h"

// One metric over the cells that differ only in the build.
typedef struct {
    size_t metric;    // the pivot's
    GPtrArray *cells; // in order
    double *values;   // their means, or NAN
    bool *blips;
    GArray *plateaus;
} History;

typedef struct {
    const Factor *along;
    Pivot *pivot;
    GPtrArray *histories;
} Trend;

// `factor` may be NULL, for the first that varies. Levels that are no numbers are put in the order of their
// runs' starts, in `results` too. The warnings are the pivot's.
Trend *trend_new(Results *results, const char *factor, GError **error);
void trend_free(Trend *trend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trend, trend_free)
