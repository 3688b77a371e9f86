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
    GPtrArray *twins;  // Factor: those that only name the builds in another way, as commits do numbers
    GPtrArray *series; // an array of Cell for each set of builds, in order
    GPtrArray *histories;
} Trend;

// `factor` may be NULL, for the first that varies. Its levels are put in the order of the builds, in
// `results` too. The warnings are the pivot's.
Trend *trend_new(Results *results, const char *factor, GError **error);
void trend_free(Trend *trend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trend, trend_free)
// A loss that left no cell, and may be of the newest build or a later one; or NULL.
const Loss *trend_lost_newest(const Trend *trend);
// A new array of each build's mean, or NAN.
double *builds_values(const GPtrArray *builds, const char *metric);
// The first of the newest builds that stand apart, but are too few to be a lasting change; the count if none
// does.
size_t history_unsettled(const History *history);
