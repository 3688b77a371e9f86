// The view along one numeric factor, such as threads: how speed and bandwidth grow, and where they stop.
#pragma once

#include "stats/experiment/pivot.h"
#include "stats/verdict/conclusion.h"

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

typedef enum {
    BUS_UNMEASURED, // the logs have no traffic
    BUS_UNJUDGED,   // they have traffic, but no peak
    BUS_READS_ONLY, // reads alone leave room, and writes are not counted
    BUS_HAS_ROOM,
    BUS_FULL,
    BUS_FULL_AT_TIMES, // in a phase or on a socket, which the run's mean hides
} BusState;

// What the memory bus does from where a sweep saturates, or else at its last point.
typedef struct {
    BusState state;
    const SweepPoint *fullest;
    double share;          // there
    bool of_peak;          // else that is the bus's own busy share
    Conclusion conclusion; // of the last point, for BUS_FULL_AT_TIMES
} SweepBus;

// The cells that differ only in the factor that is swept.
typedef struct {
    const Results *results;
    const Pivot *pivot;      // against each line's least x
    char *title;             // its levels of the other factors that vary; may be empty
    const char *factor;      // "threads" for {N} and for labels
    GArray *points;          // by ascending x
    const Aggregate *judged; // stands for the metric chosen, or else the traffic; NULL if the logs have none
    const Aggregate *speed;  // gives the speed-up; NULL if that is the duration
    const SweepPoint *knee;  // where it saturates, or NULL
    double later_gain;       // the best ratio of a later point to that one
    const SweepPoint *top, *trough; // of its largest fall, or NULL
    double fall;                    // the ratio of those
    SweepBus bus;
    bool counts_workers; // so that growth in proportion is the ideal
    bool follows_traffic;
    bool reads_only;     // the logs count no writes, so reads stand for bandwidth
    bool still_improves; // its last point is better than the one before
    bool fixed_time;     // the runs last as long whatever they do, so their length gives no speed-up
    bool cut_short;      // --to or --trim ended some, so there are no durations
    Peak peak;           // borrowed
} Sweep;

typedef struct {
    const Factor *along;
    GPtrArray *others; // the Factors that tell its lines apart
    GPtrArray *lines;  // Sweep; at least one
    Pivot *pivot;
    Warnings *warnings;
} Sweeps;

// `factor` may be NULL, for the likeliest. So may `speed`, the metric that gives the speed-up.
Sweeps *sweeps_new(const Results *results, const char *factor, const char *speed, GError **error);
void sweeps_free(Sweeps *sweeps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweeps, sweeps_free)
// The lines that have a figure, in a new array: the most traffic or time first.
GPtrArray *sweeps_by_height(const Sweeps *sweeps);
// Fills in what follows from a line's measured points: its fall, its knee and its bus.
void sweep_judge(Sweep *sweep);

static inline SweepPoint *sweep_point(const Sweep *sweep, size_t index) {
    return &g_array_index(sweep->points, SweepPoint, index);
}
static inline SweepPoint *sweep_last(const Sweep *sweep) {
    return sweep_point(sweep, sweep->points->len - 1);
}
// Where it saturates, or else ends.
static inline const SweepPoint *sweep_end(const Sweep *sweep) {
    return sweep->knee ? sweep->knee : sweep_last(sweep);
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
