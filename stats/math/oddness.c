#include "stats/math/oddness.h"

#include "stats/math/spread.h"

#define LEAST_SAMPLES 10
// A run whose length is farther than this from the median cannot be lined up with the rest.
#define ALIGNABLE 0.25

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

void judge_oddness(Oddness *runs, size_t count, bool value_is_duration) {
    judge_numbers(runs, count, true, value_is_duration ? ALPHA_LEVEL : ALPHA_DURATION);
    if (!value_is_duration)
        judge_numbers(runs, count, false, ALPHA_LEVEL);
    judge_shapes(runs, count);
}
