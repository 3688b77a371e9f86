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

// From one level of a history to another.
typedef struct {
    const History *history;
    size_t build, lasted; // where it begins, and for how many builds it holds
    double before, after;
    Contrast change;
    size_t earliest, latest; // the builds that may have brought it
} Step;

typedef struct {
    const Factor *along;
    Pivot *pivot;
    GPtrArray *twins;  // Factor: those that only name the builds in another way, as commits do numbers
    GPtrArray *series; // an array of Cell for each set of builds, in order
    GPtrArray *histories;
    GArray *changes; // Step: the lasting ones
    GArray *recent;  // Step: where the newest builds stand apart, but are too few to be a lasting change
    size_t largest;  // of the changes in the first metric that has any
} Trend;

// `factor` may be NULL, for the first that varies. Its levels are put in the order of the builds, in
// `results` too. The warnings are the pivot's.
Trend *trend_new(Results *results, const char *factor, GError **error);
void trend_free(Trend *trend);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trend, trend_free)
// A factor that counts builds, by its name; or NULL.
const Factor *likely_history(const Results *results);
// A loss that left no cell, and may be of the newest build or a later one; or NULL.
const Loss *trend_lost_newest(const Trend *trend);
// A new array of each build's mean, or NAN.
double *builds_values(const GPtrArray *builds, const char *metric);
// The first of the newest builds that are blips; the count if the newest is none.
size_t history_unsettled(const History *history);
