#include "stats/math/history.h"

#include "stats/math/pelt.h"
#include "stats/math/spread.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>

#define ALPHA 0.05
#define BLIP_DEVIATIONS 3.5
// Of logarithms; less is rounding.
#define LEAST_SD 1e-7

// The builds that count, with the logarithms of their values.
typedef struct {
    int count, segments;
    double *logs;
    size_t *builds;
    int *cuts;
} Builds;

// From the steps between neighbours, which a few changes hardly move.
static double robust_sd(const Builds *history) {
    g_autofree double *steps = g_new(double, (size_t)history->count);
    for (int i = 1; i < history->count; i++)
        steps[i - 1] = fabs(history->logs[i] - history->logs[i - 1]);
    return fmax(1.4826 * median_of(steps, (size_t)history->count - 1) / G_SQRT2, LEAST_SD);
}

// A blip lies far from the median of the five builds around it, which follows a lasting step.
static void remove_blips(Builds *history, bool *blips) {
    double limit = BLIP_DEVIATIONS * robust_sd(history);
    g_autofree double *logs = g_memdup2(history->logs, (size_t)history->count * sizeof *logs);
    int kept = 0;
    for (int i = 0; i < history->count; i++) {
        int from = CLAMP(i - 2, 0, history->count - 5);
        blips[history->builds[i]] = fabs(logs[i] - median_of(logs + from, 5)) > limit;
        if (blips[history->builds[i]])
            continue;
        history->logs[kept] = logs[i];
        history->builds[kept++] = history->builds[i];
    }
    history->count = kept;
}

static size_t length_of(const Builds *history, int segment) {
    return (size_t)(history->cuts[segment + 1] - history->cuts[segment]);
}

static double mean_of(const Builds *history, int segment) {
    return gsl_stats_mean(history->logs + history->cuts[segment], 1, length_of(history, segment));
}

// Drops the weakest cut, unless it stands out among all the places where one could have been.
static bool drop_weakest(Builds *history) {
    double squares = 0, df = history->count - history->segments, least = INFINITY;
    int weakest = 0;
    for (int s = 0; s < history->segments; s++)
        squares += gsl_stats_tss(history->logs + history->cuts[s], 1, length_of(history, s));
    double sd = fmax(sqrt(squares / df), LEAST_SD);
    for (int s = 1; s < history->segments; s++) {
        double t = fabs(mean_of(history, s) - mean_of(history, s - 1)) / sd /
                   sqrt(1 / (double)length_of(history, s) + 1 / (double)length_of(history, s - 1));
        weakest = t < least ? s : weakest;
        least = fmin(least, t);
    }
    if (weakest == 0 || 2 * gsl_cdf_tdist_Q(least, df) * history->count < ALPHA)
        return false;
    memmove(&history->cuts[weakest], &history->cuts[weakest + 1],
            (size_t)(history->segments-- - weakest) * sizeof(int));
    return true;
}

static GArray *list_plateaus(const Builds *history, size_t count) {
    GArray *plateaus = g_array_new(false, false, sizeof(Plateau));
    g_autofree double *values = g_new(double, (size_t)history->count);
    for (int i = 0; i < history->count; i++)
        values[i] = exp(history->logs[i]);
    for (int s = 0; s < history->segments; s++) {
        const int *cuts = &history->cuts[s];
        Plateau plateau = {s ? history->builds[cuts[0]] : 0,
                           s + 1 < history->segments ? history->builds[cuts[1]] : count,
                           exp(mean_of(history, s)),
                           s ? contrast_of(values + cuts[-1], length_of(history, s - 1), values + cuts[0],
                                           length_of(history, s))
                             : contrast_of(NULL, 0, NULL, 0)};
        g_array_append_val(plateaus, plateau);
    }
    return plateaus;
}

GArray *find_plateaus(const double *values, size_t count, bool *blips) {
    g_autofree double *logs = g_new(double, count);
    g_autofree size_t *builds = g_new(size_t, count);
    g_autofree int *cuts = g_new0(int, count + 2);
    Builds history = {0, 0, logs, builds, cuts};
    for (size_t i = 0; i < count; i++) {
        blips[i] = false;
        if (!(values[i] > 0))
            continue;
        logs[history.count] = log(values[i]);
        builds[history.count++] = i;
    }
    if (history.count >= 2 * HISTORY_LASTING)
        remove_blips(&history, blips);
    history.segments = history.count > 0;
    cuts[1] = history.count;
    if (history.count >= 2 * HISTORY_LASTING) {
        double penalty = 3 * pow(robust_sd(&history), 2) * log(history.count);
        history.segments =
            pelt(logs, history.count, (PeltRules){penalty, HISTORY_LASTING + 1, HISTORY_LASTING}, cuts);
        while (drop_weakest(&history))
            continue;
    }
    return list_plateaus(&history, count);
}

bool history_drifts(const double *values, const bool *blips, const GArray *plateaus) {
    g_autoptr(GArray) residuals = g_array_new(false, false, sizeof(double));
    double net_rises = 0;
    for (size_t p = 0; p < plateaus->len; p++) {
        const Plateau *plateau = &g_array_index(plateaus, Plateau, p);
        double before = NAN;
        for (size_t i = plateau->from; i < plateau->to; i++) {
            if (blips[i] || !(values[i] > 0))
                continue;
            double residual = log(values[i] / plateau->level);
            g_array_append_val(residuals, residual);
            net_rises += (residual > before) - (residual < before);
            before = residual;
        }
    }
    const double *all = (void *)residuals->data;
    double count = residuals->len;
    // Without a drift, the lag-1 correlation has a variance of 1 / n, and rises less falls one of (n + 1)
    // / 3.
    return count > 1 && gsl_stats_sd(all, 1, residuals->len) > LEAST_SD &&
           (gsl_stats_lag1_autocorrelation(all, 1, residuals->len) > fmax(0.3, 2.5 / sqrt(count)) ||
            fabs(net_rises) > 3 * sqrt((count + 1) / 3));
}
