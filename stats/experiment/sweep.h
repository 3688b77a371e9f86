// The view along one numeric factor, such as threads: how speed and bandwidth grow, and where they stop.
#pragma once

#include "stats/experiment/pivot.h"

typedef struct {
    double x;
    const char *level;
    Cell *cell;
    size_t index;   // of that cell in the pivot
    Estimate value; // of the metric that is judged
    Estimate bandwidth;
    double seconds, utilisation, bus;
    Contrast speedup;    // against the least x
    Contrast efficiency; // only its ratio and interval
} SweepPoint;

typedef struct {
    const Results *results;
    Pivot *pivot; // against the least x
    const Factor *along;
    const char *factor;      // its name; "threads" for {N} and for labels
    bool counts_workers;     // so that growth in proportion is the ideal
    GArray *points;          // by ascending x
    const Aggregate *judged; // stands for the metric chosen, or else the traffic; NULL if the logs have none
    bool follows_traffic;
    const Aggregate *speed;         // gives the speed-up; NULL if that is the duration
    bool reads_only;                // the logs count no writes, so reads stand for bandwidth
    const SweepPoint *knee;         // where it saturates, or NULL
    const SweepPoint *top, *trough; // of its largest fall, or NULL
    bool fixed_time; // the runs last as long whatever they do, so their length gives no speed-up
    bool cut_short;  // --to or --trim ended some, so there are no durations
    Peak peak;       // borrowed
    Warnings *warnings;
} Sweep;

// `factor` may be NULL, as for results_along(). So may `speed`, the metric that gives the speed-up.
Sweep *sweep_new(const Results *results, const char *factor, const char *speed, GError **error);
void sweep_free(Sweep *sweep);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweep, sweep_free)

static inline SweepPoint *sweep_point(const Sweep *sweep, size_t index) {
    return &g_array_index(sweep->points, SweepPoint, index);
}

static inline SweepPoint *sweep_last(const Sweep *sweep) {
    return sweep_point(sweep, sweep->points->len - 1);
}

static inline bool sweep_has_speedup(const Sweep *sweep) {
    return (sweep->speed || !sweep->fixed_time) && !isnan(sweep_point(sweep, 0)->speedup.ratio);
}

// Whether the fall rests on a point of one run, which may be noise.
static inline bool sweep_fall_is_untested(const Sweep *sweep) {
    return sweep->top && isnan(sweep->top->value.low + sweep->trough->value.low);
}

// A time is better when it is lower, and anything else when it is higher.
static inline bool sweep_only_worsens(const Sweep *sweep) {
    return sweep->top && sweep->top == sweep->knee && sweep->top == sweep_point(sweep, 0);
}

// The judged metric, turned so that more is better.
double sweep_merit(const Sweep *sweep, const SweepPoint *point);
// Whether the last point is better than the one before it.
bool sweep_still_improves(const Sweep *sweep);
