// Statistics of one value per run. Whatever cannot be known is NAN. docs/statistics.md gives the methods.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    size_t n;
    double mean, sd, median;
    double low, high;    // 95% t interval of the mean
    double quartiles[2]; // interpolated, as numpy and R do by default
    double least;        // of the values
} Estimate;

// The interval's lower end as people are shown it: that of a quantity which is never negative stops at 0.
static inline double estimate_floor(const Estimate *estimate) {
    return estimate->low < 0 && estimate->least >= 0 ? 0 : estimate->low;
}

static inline double estimate_centre(const Estimate *estimate, bool median) {
    return median ? estimate->median : estimate->mean;
}

// NAN values are left out, here and below.
Estimate estimate_of(const double *values, size_t count);

typedef struct {
    double ratio; // of geometric means, b / a
    double low, high, t, df, p;
    double error;      // the standard error of the ratio's logarithm
    double detectable; // the least ratio above 1 that these runs would show 80% of the time
} Contrast;

// Welch's test on the logarithms. All NAN if a value is not above 0.
Contrast contrast_of(const double *a, size_t a_count, const double *b, size_t b_count);
// A t test on the logarithms of b[i] / a[i].
Contrast paired_contrast_of(const double *a, const double *b, size_t count);
// From the logarithm of a ratio, and its standard error. `error` and `df` may be NAN.
Contrast contrast_of_logs(double difference, double error, double df);
// The ratio of a to b.
Contrast contrast_inverted(Contrast contrast);
// `detectable`, where it may be the only change among so many tests under Holm's correction.
double contrast_detectable(const Contrast *contrast, size_t tests);
void holm_adjust(const double *p, size_t count, double *adjusted);

// The runs that an interval of ±1% takes: by the spread seen, and to be 90% sure. 0 if unknown.
void runs_for_one_percent(const double *values, size_t count, size_t *likely, size_t *sure);
// The half-width of the interval, as a share of the mean; 0 where the values are all the same.
double estimate_precision(const Estimate *estimate);
// Whether runs, in the order in which they were taken, may stop for an interval of this precision. Stopping
// as soon as it is reached would favour runs that agree by luck, so some more must follow, and keep it.
bool runs_may_stop(const double *values, size_t count, double precision);
// Whether runs may stop early, with an estimate this far from a gate's limit. It asks for more than the 95%
// interval does, since it is asked after every round.
bool limit_may_stop(double distance, double error, double df);
// How many runs would clear that limit, if the estimate holds. 0 if no practical number would.
size_t runs_to_clear(double distance, double error, size_t runs);
// Groups of runs follow each other, each at its own level. Gives the ratio from the first run to the last
// along one slope through their logarithms, and its p-value.
double drift_of(const double *const *groups, const size_t *counts, size_t group_count, double *p);

// The geometric mean of the ratios. Its interval is that of these very items, from the spread of their runs.
Contrast geometric_mean_of(const Contrast *contrasts, size_t count);
