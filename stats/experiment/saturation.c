// Where a sweep stops gaining, and whether the memory bus is why.
#include "stats/experiment/sweep.h"

#include "ingest/base/builtin.h"
#include "stats/time/phases.h"

// The judged metric, turned so that more is better.
static double merit(const Sweep *sweep, const SweepPoint *point) {
    return sweep->judged && aggregate_is_time(sweep->judged) ? 1 / point->value.mean : point->value.mean;
}

// A single run has no interval, and so counts as its own value.
static bool lie_apart(const Estimate *one, const Estimate *other) {
    return fmin(one->low, one->mean) > fmax(other->high, other->mean) ||
           fmin(other->low, other->mean) > fmax(one->high, one->mean);
}

static void find_fall(Sweep *sweep) {
    const SweepPoint *best = NULL;
    double deepest = 1 - threshold("scaling.gain");
    for (const SweepPoint *point = sweep_point(sweep, 0); point && point <= sweep_last(sweep); point++) {
        double share = best ? merit(sweep, point) / merit(sweep, best) : NAN;
        if (best && share < deepest && lie_apart(&point->value, &best->value)) {
            deepest = share;
            sweep->top = best;
            sweep->trough = point;
            sweep->fall = point->value.mean / best->value.mean;
        }
        if (share > 1 || (!best && merit(sweep, point) > 0))
            best = point;
    }
}

// A sweep that dips and climbs again can level off only after its dip.
static size_t first_possible_knee(const Sweep *sweep) {
    for (const SweepPoint *point = sweep->trough; point && point <= sweep_last(sweep); point++)
        if (merit(sweep, point) / merit(sweep, sweep->trough) > 1 + 2 * threshold("scaling.gain") &&
            lie_apart(&point->value, &sweep->trough->value))
            return (size_t)(sweep->trough - sweep_point(sweep, 0));
    return 0;
}

// A small gain over a small step is no saturation, and a short way to the last point shows nothing.
static void find_knee(Sweep *sweep) {
    double best_later = NAN;
    for (size_t i = sweep->points->len, first = first_possible_knee(sweep); i-- > first;) {
        const SweepPoint *point = sweep_point(sweep, i);
        double step = point->x > 0 ? sweep_last(sweep)->x / point->x - 1 : INFINITY;
        double gain = best_later / merit(sweep, point) - 1;
        bool levels_off = gain < fmin(threshold("scaling.gain"), threshold("scaling.share") * step);
        if (levels_off && (step >= threshold("scaling.step") - 1e-9 || point == sweep->top))
            sweep->knee = point;
        best_later = fmax(best_later, merit(sweep, point));
    }
}

static double later_gain(const Sweep *sweep) {
    double gain = 1;
    for (const SweepPoint *point = sweep_end(sweep); point <= sweep_last(sweep); point++) {
        gain = fmax(gain, merit(sweep, point) / merit(sweep, sweep_end(sweep)));
        if (sweep_has_speedup(sweep))
            gain = fmax(gain, point->speedup.ratio / sweep_end(sweep)->speedup.ratio);
    }
    return gain;
}

// With reads alone, this is only a floor.
static double share_of_peak(const Sweep *sweep, const SweepPoint *point) {
    if (sweep->reads_only)
        return point->bandwidth.mean / cell_row(point->cell, 0)->peak.rate;
    return point->utilisation;
}

static SweepBus judge_bus(const Sweep *sweep) {
    SweepBus bus = {.share = NAN, .fullest = sweep_end(sweep)};
    Analysis *last = cell_analysis(sweep_last(sweep)->cell, 0);
    bool full = false;
    for (const SweepPoint *point = sweep_end(sweep); point <= sweep_last(sweep); point++) {
        double of_peak = share_of_peak(sweep, point), share = fmax(of_peak, point->bus);
        full |= of_peak >= analysis_saturation(last) || point->bus >= threshold("saturated.bus");
        if (isnan(share) || share <= bus.share)
            continue;
        bus.fullest = point;
        bus.share = share;
        bus.of_peak = share == of_peak;
    }
    if (full) {
        bus.state = BUS_FULL;
        return bus;
    }
    // A mean over the run and the machine can hide a full bus: set-up dilutes it, and so does an idle socket.
    g_autoptr(GArray) phases = find_phases(last);
    bus.conclusion = conclude(last, phases);
    if (bus.conclusion.verdict.kind == VERDICT_BANDWIDTH_BOUND)
        bus.state = BUS_FULL_AT_TIMES;
    else if (isnan(bus.share))
        bus.state = isnan(sweep_end(sweep)->bandwidth.mean) ? BUS_UNMEASURED : BUS_UNJUDGED;
    else
        bus.state = sweep->reads_only && isnan(bus.fullest->bus) ? BUS_READS_ONLY : BUS_HAS_ROOM;
    return bus;
}

void sweep_judge(Sweep *sweep) {
    find_fall(sweep);
    find_knee(sweep);
    sweep->still_improves = merit(sweep, sweep_last(sweep)) > merit(sweep, sweep_last(sweep) - 1);
    sweep->later_gain = later_gain(sweep);
    sweep->bus = judge_bus(sweep);
}
