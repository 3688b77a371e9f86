// All three tests of a set of runs, on plain numbers and curves.
#pragma once

#include "stats/math/align.h"
#include "stats/math/outliers.h"

typedef struct {
    // Given. NAN, or a curve of no samples, where the run lacks it.
    double value, seconds;
    Curve curve;
    // Found.
    OutlierStatus level, duration;
    double usual_value, usual_seconds; // medians of the others
    bool aligned;                      // it took part in the test of shape
    Warp warp;                         // set for every run with a curve
    Departure shape;
} Oddness;

// With `value_is_duration`, the length is tested once, as a level is.
void judge_oddness(Oddness *runs, size_t count, bool value_is_duration);
// Which of the judged runs are still odd if theirs is one of so many sets, and the rate of false alarms is to
// hold for all of them together. It needs no curves.
void retest_oddness(const Oddness *runs, size_t count, bool value_is_duration, size_t sets, bool *odd);

static inline bool is_odd(const Oddness *run) {
    return run->level == OUTLIER_YES || run->duration == OUTLIER_YES || run->shape.found;
}
