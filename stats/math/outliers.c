#include "stats/math/outliers.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "stats/math/spread.h"

#define FEW 7
// A value this far from the others is tested on its own side only.
#define FAR 0.15
#define FLOOR 0.05
#define NOTABLE 0.10

size_t esd_steps(const double *values, size_t count, size_t steps, EsdStep *out) {
    // The farthest value is always an end of the sorted rest, so running sums make each step constant time.
    g_autofree size_t *order = g_new(size_t, count);
    gsl_sort_index(order, values, 1, count);
    double centre = values[order[count / 2]];
    long double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i] - centre;
        squares += (long double)(values[i] - centre) * (values[i] - centre);
    }
    size_t low = 0, high = count - 1, done = 0;
    for (; done < steps && high - low >= 2 && values[order[high]] > values[order[low]]; done++) {
        long double left = (long double)(high - low + 1), mean = sum / left;
        double sd = (double)sqrtl((squares - sum * mean) / (left - 1));
        double below = (double)(mean - (values[order[low]] - centre)),
               above = (double)(values[order[high]] - centre - mean);
        // Of two that are equally far, the earlier run goes first.
        bool upper = fabs(above - below) < 1e-12 * above ? order[high] < order[low] : above > below;
        size_t index = upper ? order[high--] : order[low++];
        out[done] = (EsdStep){index, fmax(above, below) / sd};
        sum -= values[index] - centre;
        squares -= (long double)(values[index] - centre) * (values[index] - centre);
    }
    return done;
}

double esd_critical(size_t remaining, double alpha) {
    double m = (double)remaining, t = gsl_cdf_tdist_Qinv(alpha / (2 * m), m - 2);
    return (m - 1) * t / sqrt(m * (m - 2 + t * t));
}

static void medians_of_others(const double *values, size_t count, double *medians) {
    g_autofree size_t *order = g_new(size_t, count);
    gsl_sort_index(order, values, 1, count);
    for (size_t rank = 0; rank < count; rank++) {
        size_t low = (count - 2) / 2, high = (count - 1) / 2;
        medians[order[rank]] =
            (values[order[low + (low >= rank)]] + values[order[high + (high >= rank)]]) / 2;
    }
}

// Two odd values among five or six hide each other from the test. So the two farthest from the median are set
// aside, and the nearer of them is tested against the rest.
static void judge_pair(const double *logs, size_t count, double alpha, OutlierStatus *statuses) {
    size_t order[FEW];
    gsl_sort_index(order, logs, 1, count);
    for (int upper = 0; upper < 2; upper++) {
        double rest[FEW] = {0};
        size_t farther = order[upper ? count - 1 : 0], nearer = order[upper ? count - 2 : 1];
        for (size_t i = 0; i < count - 2; i++)
            rest[i] = logs[order[upper ? i : i + 2]];
        double distance = fabs(expm1(logs[nearer] - median_of(rest, count - 2)));
        rest[count - 2] = logs[nearer];
        EsdStep step;
        if (distance > FAR && esd_steps(rest, count - 1, 1, &step) && step.index == count - 2 &&
            step.deviate > esd_critical(count - 1, 2 * alpha)) {
            for (size_t i = 0; i < count; i++)
                statuses[i] = i == farther || i == nearer ? OUTLIER_YES : OUTLIER_NO;
        }
    }
}

static void judge(const double *values, size_t count, double alpha, OutlierStatus *statuses,
                  const double *others) {
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        // A run of zero among others is as odd as can be.
        logs[i] = log(fmax(values[i], 1e-300));
        statuses[i] =
            fabs(values[i] - others[i]) > NOTABLE * fabs(others[i]) ? OUTLIER_SUSPECTED : OUTLIER_NO;
    }
    size_t most = count < FEW ? 1 : count < 12 ? 2 : count / 4, candidates = 0;
    g_autofree EsdStep *steps = g_new(EsdStep, most);
    size_t done = esd_steps(logs, count, most, steps);
    for (size_t step = 0; step < done; step++) {
        size_t i = steps[step].index;
        bool far = count < FEW && fabs(values[i] - others[i]) > FAR * fabs(others[i]);
        if (steps[step].deviate > esd_critical(count - step, step ? alpha / 4 : far ? 2 * alpha : alpha))
            candidates = step + 1;
    }
    for (size_t step = 0; step < candidates; step++) {
        size_t i = steps[step].index;
        if (fabs(values[i] - others[i]) > FLOOR * fabs(others[i]))
            statuses[i] = OUTLIER_YES;
    }
    if (count >= 5 && count < FEW)
        judge_pair(logs, count, alpha, statuses);
}

void find_outliers(const double *values, size_t count, double alpha, OutlierStatus *statuses,
                   double *others) {
    g_autofree double *known = g_new(double, count);
    g_autofree double *medians = g_new(double, count);
    g_autofree OutlierStatus *found = g_new0(OutlierStatus, count);
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            known[n++] = values[i];
    if (n >= 3) {
        medians_of_others(known, n, medians);
        judge(known, n, alpha, found, medians);
    }
    for (size_t i = 0, next = 0; i < count; i++) {
        bool judged = n >= 3 && !isnan(values[i]);
        statuses[i] = judged ? found[next] : OUTLIER_NO;
        others[i] = judged ? medians[next++] : NAN;
    }
}

Modes find_modes(const double *values, size_t count) {
    g_autofree double *logs = g_new(double, count);
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (values[i] > 0)
            logs[n++] = log(values[i]);
    gsl_sort(logs, 1, n);
    // The widest gap that leaves a third of the values, and two, on each side.
    size_t least = MAX((n + 2) / 3, 2), cut = least;
    if (n < 2 * least)
        return (Modes){0};
    for (size_t i = least; i <= n - least; i++)
        cut = logs[i] - logs[i - 1] > logs[cut] - logs[cut - 1] ? i : cut;
    double low = gsl_stats_mean(logs, 1, cut), high = gsl_stats_mean(logs + cut, 1, n - cut),
           sd = sqrt((gsl_stats_tss(logs, 1, cut) + gsl_stats_tss(logs + cut, 1, n - cut)) / (double)(n - 2));
    // Any sample has two halves some 3 standard deviations apart, and a small one often more.
    bool apart = high - low > log1p(FLOOR) && high - low > (4 + 24 / (double)(n - 2)) * sd;
    return apart ? (Modes){{cut, n - cut}, {exp(low), exp(high)}} : (Modes){0};
}
