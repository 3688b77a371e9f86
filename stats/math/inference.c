#include "stats/math/inference.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

// Under this, a spread of logarithms is only rounding.
#define NO_SPREAD 1e-13

Estimate estimate_of(const double *values, size_t count) {
    g_autofree double *known = g_new(double, count);
    Estimate estimate = {.mean = NAN,
                         .sd = NAN,
                         .median = NAN,
                         .low = NAN,
                         .high = NAN,
                         .quartiles = {NAN, NAN},
                         .least = NAN};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[estimate.n++] = values[i];
    if (estimate.n == 0)
        return estimate;
    estimate.mean = gsl_stats_mean(known, 1, estimate.n);
    if (estimate.n > 1) {
        estimate.sd = gsl_stats_sd_m(known, 1, estimate.n, estimate.mean);
        double half =
            gsl_cdf_tdist_Qinv(0.025, (double)estimate.n - 1) * estimate.sd / sqrt((double)estimate.n);
        estimate.low = estimate.mean - half;
        estimate.high = estimate.mean + half;
    }
    gsl_sort(known, 1, estimate.n);
    estimate.least = known[0];
    estimate.median = gsl_stats_median_from_sorted_data(known, 1, estimate.n);
    estimate.quartiles[0] = gsl_stats_quantile_from_sorted_data(known, 1, estimate.n, 0.25);
    estimate.quartiles[1] = gsl_stats_quantile_from_sorted_data(known, 1, estimate.n, 0.75);
    return estimate;
}

static Estimate estimate_of_logs(const double *values, size_t count) {
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        if (values[i] <= 0)
            return estimate_of(NULL, 0);
        logs[i] = log(values[i]);
    }
    return estimate_of(logs, count);
}

// GSL lacks the noncentral t, so this is its normal approximation.
double contrast_detectable(const Contrast *contrast, size_t tests) {
    double df = contrast->df, critical = gsl_cdf_tdist_Qinv(0.025 / (double)tests, df);
    return exp(contrast->error * (critical * (1 - 1 / (4 * df)) +
                                  gsl_cdf_ugaussian_Qinv(0.2) * sqrt(1 + critical * critical / (2 * df))));
}

Contrast contrast_of_logs(double difference, double error, double df) {
    Contrast contrast = {exp(difference), NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    if (!(error > 0 && df > 0))
        return contrast;
    double critical = gsl_cdf_tdist_Qinv(0.025, df);
    contrast.df = df;
    contrast.error = error;
    contrast.t = difference / error;
    contrast.p = 2 * gsl_cdf_tdist_Q(fabs(contrast.t), df);
    contrast.low = exp(difference - critical * error);
    contrast.high = exp(difference + critical * error);
    contrast.detectable = contrast_detectable(&contrast, 1);
    return contrast;
}

Contrast contrast_inverted(Contrast contrast) {
    Contrast inverse = contrast;
    inverse.ratio = 1 / contrast.ratio;
    inverse.low = 1 / contrast.high;
    inverse.high = 1 / contrast.low;
    inverse.t = -contrast.t;
    return inverse;
}

Contrast paired_contrast_of(const double *a, const double *b, size_t count) {
    g_autofree double *ratios = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        ratios[i] = a[i] <= 0 ? 0 : b[i] / a[i];
    Estimate logs = estimate_of_logs(ratios, count);
    return contrast_of_logs(logs.mean, logs.sd < NO_SPREAD ? NAN : logs.sd / sqrt((double)logs.n),
                            (double)logs.n - 1);
}

Contrast contrast_of(const double *a, size_t a_count, const double *b, size_t b_count) {
    Estimate first = estimate_of_logs(a, a_count), second = estimate_of_logs(b, b_count);
    if (first.n < 2 || second.n < 2 || fmax(first.sd, second.sd) < NO_SPREAD)
        return contrast_of_logs(second.mean - first.mean, NAN, NAN);
    double u = first.sd * first.sd / (double)first.n, v = second.sd * second.sd / (double)second.n;
    return contrast_of_logs(second.mean - first.mean, sqrt(u + v),
                            (u + v) * (u + v) /
                                (u * u / (double)(first.n - 1) + v * v / (double)(second.n - 1)));
}

Contrast geometric_mean_of(const Contrast *contrasts, size_t count) {
    double sum = 0, variance = 0, weights = 0;
    for (size_t i = 0; i < count; i++) {
        sum += log(contrasts[i].ratio);
        variance += pow(contrasts[i].error, 2);
        weights += pow(contrasts[i].error, 4) / contrasts[i].df;
    }
    return contrast_of_logs(sum / (double)count, sqrt(variance) / (double)count,
                            variance * variance / weights);
}

void holm_adjust(const double *p, size_t count, double *adjusted) {
    g_autofree double *keys = g_new(double, count);
    g_autofree size_t *order = g_new(size_t, count);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++) {
        keys[i] = isnan(p[i]) ? INFINITY : p[i];
        tests += isnan(p[i]) ? 0 : 1;
        adjusted[i] = NAN;
    }
    gsl_sort_index(order, keys, 1, count);
    double highest = 0;
    for (size_t rank = 0; rank < tests; rank++) {
        highest = fmax(highest, fmin(1, p[order[rank]] * (double)(tests - rank)));
        adjusted[order[rank]] = highest;
    }
}

static size_t runs_needed(double sd) {
    double half_width = log(1.01);
    // The normal quantile gives a floor, so the search takes only a few steps.
    size_t runs = (size_t)fmax(2, fmin(pow(1.959 * sd / half_width, 2), 1e7));
    while (runs < 10000000 &&
           gsl_cdf_tdist_Qinv(0.025, (double)runs - 1) * sd / sqrt((double)runs) > half_width)
        runs++;
    return runs;
}

double estimate_precision(const Estimate *estimate) {
    return estimate->high == estimate->mean ? 0 : (estimate->high - estimate->mean) / fabs(estimate->mean);
}

bool runs_may_stop(const double *values, size_t count, double precision) {
    enum { FEWEST = 3, FURTHER = 5 };
    Estimate all = estimate_of(values, count);
    for (size_t first = FEWEST; estimate_precision(&all) <= precision && first + FURTHER <= count; first++) {
        Estimate then = estimate_of(values, first);
        if (estimate_precision(&then) <= precision)
            return true;
    }
    return false;
}

bool limit_may_stop(double distance, double error, double df) {
    enum { FEWEST_DF = 3 };
    // Each look is one more chance of a false pass, so the bar rises with their number.
    double alpha = 0.002 / sqrt(fmax(1, df / 10));
    return df >= FEWEST_DF && fabs(distance) > gsl_cdf_tdist_Qinv(alpha, df) * error;
}

size_t runs_to_clear(double distance, double error, size_t runs) {
    // 1.96 standard errors for the interval, and 0.84 more to get there four times in five.
    double needed = (double)runs * pow(2.8 * error / distance, 2) + 2;
    return needed < 1e6 ? MAX((size_t)ceil(needed), runs + 1) : 0;
}

void runs_for_one_percent(const double *values, size_t count, size_t *likely, size_t *sure) {
    Estimate logs = estimate_of_logs(values, count);
    *likely = *sure = 0;
    if (logs.n < 2)
        return;
    double df = (double)logs.n - 1;
    *likely = runs_needed(logs.sd);
    *sure = runs_needed(logs.sd * sqrt(df / gsl_cdf_chisq_Pinv(0.1, df)));
}

double drift_of(const double *const *groups, const size_t *counts, size_t group_count, double *p) {
    double across = 0, along = 0, spread = 0, df = -1, steps = -1;
    for (size_t g = 0; g < group_count; g++) {
        g_autofree double *places = g_new(double, counts[g]);
        g_autofree double *logs = g_new(double, counts[g]);
        size_t n = 0;
        for (size_t i = 0; i < counts[g]; i++) {
            if (!(groups[g][i] > 0))
                continue;
            places[n] = (double)i;
            logs[n++] = log(groups[g][i]);
        }
        steps += n ? places[n - 1] - places[0] + 1 : 0;
        if (n < 2)
            continue;
        across += gsl_stats_covariance(places, 1, logs, 1, n) * (double)(n - 1);
        along += gsl_stats_tss(places, 1, n);
        spread += gsl_stats_tss(logs, 1, n);
        df += (double)n - 1;
    }
    *p = NAN;
    if (df < 2)
        return NAN;
    double slope = across / along, error = sqrt(fmax(spread - slope * across, 0) / df / along);
    *p = 2 * gsl_cdf_tdist_Q(fabs(slope) / fmax(error, NO_SPREAD), df);
    return exp(slope * steps);
}
