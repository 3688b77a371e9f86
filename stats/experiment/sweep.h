// A thread sweep: how speed and bandwidth grow, and where they stop.
#pragma once

#include "stats/experiment/repeats.h"

typedef struct {
    double x;
    Repeats *runs;
    double seconds, speedup, efficiency; // speed-up is against the least x
    Estimate bandwidth;
    double utilisation, bus;
} SweepPoint;

typedef struct {
    GArray *points;      // by ascending x
    bool reads_only;     // the logs count no writes, so reads stand for bandwidth
    double saturates_at; // NAN if it does not
    bool fixed_time;     // the runs last as long whatever they do, so speed-up means nothing
    bool cut_short;      // --to ended some, so there are no durations
    Peak peak;           // borrowed
    const SweepPoint *knee;
    Warnings *warnings;
} Sweep;

// Each group's name is its x.
Sweep *sweep_new(GPtrArray *groups, GError **error);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)
static inline SweepPoint *sweep_point(const Sweep *sweep, size_t index) {
    return &g_array_index(sweep->points, SweepPoint, index);
}
// Bandwidth, or else the busy share of the bus.
static inline double sweep_load(const SweepPoint *point) {
    return isnan(point->bandwidth.mean) ? point->bus : point->bandwidth.mean;
}
