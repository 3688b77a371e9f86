#include "stats/math/oddness.h"

#include "stats/math/align.h"
#include "stats/math/spread.h"

#define LEAST_SAMPLES 10
// A run whose length is farther than this from the median cannot be lined up with the rest.
#define ALIGNABLE 0.25
// Of the usual length: a run that may hold a slowdown, and a stretch that scaling the run would distort.
#define LONGER 1.03
#define WIDE 0.2
// How much farther past its limits a shape must lie, for each factor of e in the number of sets.
#define SHAPE_MARGIN 0.35

static void judge_numbers(Oddness *runs, size_t count, bool by_duration, double alpha) {
    g_autofree double *values = g_new(double, count);
    g_autofree double *others = g_new(double, count);
    g_autofree OutlierStatus *statuses = g_new(OutlierStatus, count);
    for (size_t i = 0; i < count; i++)
        values[i] = by_duration ? runs[i].seconds : runs[i].value;
    find_outliers(values, count, alpha, statuses, others);
    for (size_t i = 0; i < count; i++) {
        *(by_duration ? &runs[i].duration : &runs[i].level) = statuses[i];
        *(by_duration ? &runs[i].usual_seconds : &runs[i].usual_value) = others[i];
    }
}

static double length_of(const Curve *curve) {
    return curve->count ? (double)(curve->edges[curve->count] - curve->edges[0]) : NAN;
}

static void judge_shapes(Oddness *runs, size_t count) {
    g_autofree double *lengths = g_new(double, count);
    g_autofree Curve *curves = g_new(Curve, count);
    for (size_t i = 0; i < count; i++)
        lengths[i] = length_of(&runs[i].curve);
    double span = median_of(lengths, count);
    size_t usable = 0;
    for (size_t i = 0; i < count; i++) {
        runs[i].aligned = runs[i].curve.count >= LEAST_SAMPLES && runs[i].duration != OUTLIER_YES &&
                          fabs(lengths[i] / span - 1) <= ALIGNABLE;
        if (runs[i].aligned)
            curves[usable++] = runs[i].curve;
    }
    g_autofree Aligned *aligned = g_new(Aligned, usable);
    g_autofree Departure *departures = g_new0(Departure, usable);
    if (usable >= 2) {
        align_curves(curves, usable, aligned);
        span = aligned[0].warp.span;
    }
    if (usable >= 3)
        find_departures(aligned, usable, departures);
    for (size_t i = 0, next = 0; i < count; i++) {
        runs[i].aligned &= usable >= 2;
        runs[i].warp = runs[i].aligned ? aligned[next].warp
                                       : (Warp){runs[i].curve.count ? runs[i].curve.edges[0] : 0, span, 0, 1};
        runs[i].shape = runs[i].aligned ? departures[next++] : (Departure){0};
    }
}

// A stretch places a run that is odd already. Alone, it must be plain, and explain why the run is longer.
static bool is_telling(const Stretch *stretch, const Oddness *run, double length) {
    if (!(stretch->size > 0.1 && stretch->contrast > 0.1 && stretch->size > 2.25 * stretch->peers))
        return false;
    // One that only adds its own length, as a longer wait at the start does, is no slowdown.
    if (length > LONGER && stretch->share >= length - 1 + 0.03 && stretch->size > 0.2 &&
        stretch->size > 4 * stretch->peers)
        return true;
    if (!run->shape.found)
        return is_odd(run) && stretch->share >= 0.04;
    // A sharp dip within a faint stretch stays the finding.
    Nanos middle = warp_to_run(&run->warp, (run->shape.from + run->shape.to) / 2);
    return stretch->share >= WIDE && (stretch->size > 0.2 || middle < stretch->from || middle > stretch->to);
}

static void judge_stretch(Oddness *runs, size_t index, const size_t *panel, size_t size) {
    Oddness *run = &runs[index];
    Curve peers[PANEL_SIZE];
    size_t count = 0;
    for (size_t m = 0; m < size; m++)
        if (panel[m] != index)
            peers[count++] = runs[panel[m]].curve;
    double length = length_of(&run->curve) / run->warp.span;
    if (count < 2 || run->curve.count < LEAST_SAMPLES || !(length > 0.5 && length < 3) ||
        (!is_odd(run) && length <= LONGER))
        return;
    Stretch stretch = find_stretch(&run->curve, peers, count, run->warp.span);
    if (!is_telling(&stretch, run, length))
        return;
    double margin = fmin(stretch.size / 0.2, stretch.size / (4 * stretch.peers));
    run->shape = (Departure){.found = true,
                             .from = warp_to_grid(&run->warp, stretch.from),
                             .to = warp_to_grid(&run->warp, stretch.to),
                             .margin = fmax(run->shape.margin, margin)};
}

static void judge_stretches(Oddness *runs, size_t count) {
    g_autofree size_t *aligned = g_new(size_t, count);
    size_t usable = 0, panel[PANEL_SIZE];
    for (size_t i = 0; i < count; i++)
        if (runs[i].aligned)
            aligned[usable++] = i;
    size_t size = align_panel(usable, panel);
    for (size_t m = 0; m < size; m++)
        panel[m] = aligned[panel[m]];
    for (size_t i = 0; i < count; i++)
        judge_stretch(runs, i, panel, size);
}

void judge_oddness(Oddness *runs, size_t count, bool value_is_duration) {
    judge_numbers(runs, count, true, value_is_duration ? ALPHA_LEVEL : ALPHA_DURATION);
    if (!value_is_duration)
        judge_numbers(runs, count, false, ALPHA_LEVEL);
    judge_shapes(runs, count);
    judge_stretches(runs, count);
}

void retest_oddness(const Oddness *runs, size_t count, bool value_is_duration, size_t sets, bool *odd) {
    g_autofree Oddness *again = g_memdup2(runs, count * sizeof *runs);
    // Far values are tested on one side only, and in pairs too, which can take twice a set's share.
    double share = sets > 1 ? 0.4 / (double)sets : 1;
    judge_numbers(again, count, true, share * (value_is_duration ? ALPHA_LEVEL : ALPHA_DURATION));
    if (!value_is_duration)
        judge_numbers(again, count, false, share * ALPHA_LEVEL);
    for (size_t i = 0; i < count; i++) {
        again[i].shape.found &= sets == 1 || runs[i].shape.margin > 1 + SHAPE_MARGIN * log((double)sets);
        odd[i] = is_odd(&runs[i]) && is_odd(&again[i]);
    }
}
