#include "stats/math/outliers.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>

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

static void judge(const double *values, size_t count, double alpha, OutlierStatus *statuses,
                  const double *others) {
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        // A run of zero among others is as odd as can be.
        logs[i] = log(fmax(values[i], 1e-300));
        statuses[i] =
            fabs(values[i] - others[i]) > NOTABLE * fabs(others[i]) ? OUTLIER_SUSPECTED : OUTLIER_NO;
    }
    size_t most = count < 7 ? 1 : count < 12 ? 2 : count / 4, candidates = 0;
    g_autofree EsdStep *steps = g_new(EsdStep, most);
    size_t done = esd_steps(logs, count, most, steps);
    for (size_t step = 0; step < done; step++)
        if (steps[step].deviate > esd_critical(count - step, step ? alpha / 4 : alpha))
            candidates = step + 1;
    for (size_t step = 0; step < candidates; step++) {
        size_t i = steps[step].index;
        if (fabs(values[i] - others[i]) > FLOOR * fabs(others[i]))
            statuses[i] = OUTLIER_YES;
    }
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
