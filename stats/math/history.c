#include "stats/math/history.h"

#include "stats/math/segments.h"
#include "stats/math/spread.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#define ALPHA 0.05
#define BLIP_DEVIATIONS 3.5
// Of logarithms; less is rounding.
#define LEAST_SD 1e-7

// Twice the drop in log-likelihood within which the true place of a cut lies 95% of the time (Siegmund,
// 1988).
#define PLACE_DEVIANCE 7.35
// Blips that are more common than this are part of the noise.
#define RARE_BLIPS 0.05

// The builds that count, with the logarithms of their values.
typedef struct {
    int count, segments;
    double *logs;
    size_t *builds;
    int *cuts;
    double offset; // added to each value first, so that 0 has a logarithm
    double *all;   // per build, blips too; NAN for one that does not count
    size_t length;
    double lowest, highest; // of `logs`
} Builds;

static void builds_clear(Builds *history) {
    g_free(history->logs);
    g_free(history->builds);
    g_free(history->cuts);
    g_free(history->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Builds, builds_clear)

// From the steps between neighbours, which a few changes hardly move.
static double robust_sd(const Builds *history) {
    size_t count = (size_t)history->count - 1;
    g_autofree double *steps = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        steps[i] = fabs(history->logs[i + 1] - history->logs[i]);
    gsl_sort(steps, 1, count);
    double sd = 1.4826 * gsl_stats_median_from_sorted_data(steps, 1, count) / G_SQRT2;
    // Where most steps are 0, as with rounded times, the larger ones show the noise.
    if (sd < LEAST_SD)
        sd = gsl_stats_quantile_from_sorted_data(steps, 1, count, 0.8) / 1.2816 / G_SQRT2;
    return fmax(sd, LEAST_SD);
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

static size_t first_build(const Builds *history, int segment) {
    if (segment == 0)
        return 0;
    return segment < history->segments ? history->builds[history->cuts[segment]] : history->length;
}

// Without its blips, a history seems steadier than it is. So they are put back, though no farther out than
// the builds that were kept, lest one wild build hide every step.
static Estimate with_blips(const Builds *history, int segment) {
    size_t from = first_build(history, segment), count = first_build(history, segment + 1) - from;
    g_autofree double *logs = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        logs[i] = isnan(history->all[from + i])
                      ? NAN
                      : CLAMP(history->all[from + i], history->lowest, history->highest);
    return estimate_of(logs, count);
}

static Estimate without_blips(const Builds *history, int segment) {
    return estimate_of(history->logs + history->cuts[segment], length_of(history, segment));
}

// The highest p of any cut, by t tests with the spread of all segments. `weakest` gets that cut.
static double weakest_cut(const Builds *history, Estimate (*estimate)(const Builds *, int), int *weakest) {
    g_autofree Estimate *segments = g_new(Estimate, (size_t)history->segments);
    double squares = 0, df = 0, least = INFINITY;
    for (int s = 0; s < history->segments; s++) {
        segments[s] = estimate(history, s);
        df += (double)segments[s].n - 1;
        squares += ((double)segments[s].n - 1) * pow(segments[s].sd, 2);
    }
    double sd = fmax(sqrt(squares / df), LEAST_SD);
    for (int s = 1; s < history->segments; s++) {
        double error = sd * sqrt(1 / (double)segments[s].n + 1 / (double)segments[s - 1].n);
        double t = fabs(segments[s].mean - segments[s - 1].mean) / error;
        *weakest = t < least ? s : *weakest;
        least = fmin(least, t);
    }
    return 2 * gsl_cdf_tdist_Q(least, df);
}

static void drop_cut(Builds *history, int cut) {
    memmove(&history->cuts[cut], &history->cuts[cut + 1], (size_t)(history->segments - cut) * sizeof(int));
    history->segments--;
}

// Drops the weakest cut, unless it stands out among all the places where one could have been.
static bool drop_weakest(Builds *history) {
    if (history->segments < 2)
        return false;
    int weakest = 0;
    double bar = ALPHA / history->count;
    // Blips are far from normal, and a stretch between two cuts could have had many lengths as well.
    double stricter = bar / (history->segments > 2 ? 10 : 3);
    if (weakest_cut(history, without_blips, &weakest) < bar &&
        weakest_cut(history, with_blips, &weakest) < stricter)
        return false;
    drop_cut(history, weakest);
    return true;
}

// To reach its least length, a brief stretch takes builds from its neighbours. This gives them back, and
// drops the smaller step of a stretch that is then too brief.
static void return_borrowed_builds(Builds *history) {
    for (int s = 1; s + 1 < history->segments; s++) {
        int *cuts = &history->cuts[s];
        double before = mean_of(history, s - 1), own = mean_of(history, s), after = mean_of(history, s + 1);
        while (cuts[0] + 1 < cuts[1] &&
               fabs(history->logs[cuts[0]] - before) < fabs(history->logs[cuts[0]] - own))
            cuts[0]++;
        while (cuts[0] + 1 < cuts[1] &&
               fabs(history->logs[cuts[1] - 1] - after) < fabs(history->logs[cuts[1] - 1] - own))
            cuts[1]--;
        if (length_of(history, s) >= HISTORY_LASTING)
            continue;
        drop_cut(history, fabs(own - before) < fabs(own - after) ? s : s + 1);
        s--;
    }
}

// A single 0 is a build that broke, but several are a level.
static double offset_for_zeros(const double *values, size_t count) {
    g_autofree double *positive = g_new(double, count);
    size_t zeros = 0;
    for (size_t i = 0; i < count; i++) {
        zeros += values[i] == 0;
        positive[i] = values[i] > 0 ? values[i] : NAN;
    }
    double median = median_of(positive, count);
    if (zeros < HISTORY_LASTING)
        return 0;
    return isnan(median) ? 1 : median;
}

static Builds cut_history(const double *values, size_t count, bool *blips) {
    Builds history = {.logs = g_new(double, count),
                      .builds = g_new(size_t, count),
                      .cuts = g_new0(int, count + 2),
                      .offset = offset_for_zeros(values, count),
                      .all = g_new(double, count),
                      .length = count};
    for (size_t i = 0; i < count; i++) {
        blips[i] = false;
        history.all[i] =
            values[i] >= 0 && values[i] + history.offset > 0 ? log(values[i] + history.offset) : NAN;
        if (isnan(history.all[i]))
            continue;
        history.logs[history.count] = history.all[i];
        history.builds[history.count++] = i;
    }
    if (history.count >= 2 * HISTORY_LASTING)
        remove_blips(&history, blips);
    history.segments = history.count > 0;
    history.cuts[1] = history.count;
    if (history.count < 2 * HISTORY_LASTING)
        return history;
    gsl_stats_minmax(&history.lowest, &history.highest, history.logs, 1, (size_t)history.count);
    double penalty = 3 * pow(robust_sd(&history), 2) * log(history.count);
    PeltRules rules = {
        .penalty = penalty, .shortest = HISTORY_LASTING + 1, .shortest_at_end = HISTORY_LASTING};
    history.segments = pelt(history.logs, history.count, rules, history.cuts);
    return_borrowed_builds(&history);
    while (drop_weakest(&history))
        continue;
    return history;
}

// The places that fit the two levels nearly as well as the cut does. A blip or a missing build before one of
// them may have been the first as well.
static void find_suspects(const Builds *history, int segment, Plateau *plateau) {
    const int *cuts = &history->cuts[segment];
    Estimate before = without_blips(history, segment - 1), after = without_blips(history, segment);
    double allowed = PLACE_DEVIANCE * fmax((pow(before.sd, 2) + pow(after.sd, 2)) / 2, pow(LEAST_SD, 2));
    int first = cuts[0], last = cuts[0];
    double loss = 0;
    for (int i = cuts[0] - 1; i > cuts[-1]; i--) {
        loss += pow(history->logs[i] - after.mean, 2) - pow(history->logs[i] - before.mean, 2);
        first = loss < allowed ? i : first;
    }
    loss = 0;
    for (int i = cuts[0]; i + 1 < cuts[1]; i++) {
        loss += pow(history->logs[i] - before.mean, 2) - pow(history->logs[i] - after.mean, 2);
        last = loss < allowed ? i + 1 : last;
    }
    plateau->earliest = history->builds[first - 1] + 1;
    plateau->latest = history->builds[last];
}

static double level_of(const Builds *history, int segment) {
    double level = exp(mean_of(history, segment)) - history->offset;
    return level > 1e-9 * history->offset ? level : 0;
}

GArray *find_plateaus(const double *values, size_t count, bool *blips) {
    g_auto(Builds) history = cut_history(values, count, blips);
    GArray *plateaus = g_array_new(false, false, sizeof(Plateau));
    g_autofree double *kept = g_new(double, (size_t)history.count);
    for (int i = 0; i < history.count; i++)
        kept[i] = values[history.builds[i]];
    for (int s = 0; s < history.segments; s++) {
        Plateau plateau = {.from = first_build(&history, s),
                           .to = first_build(&history, s + 1),
                           .level = level_of(&history, s),
                           .change = contrast_of(NULL, 0, NULL, 0)};
        if (s > 0) {
            plateau.change = contrast_of(kept + history.cuts[s - 1], length_of(&history, s - 1),
                                         kept + history.cuts[s], length_of(&history, s));
            if (history.offset > 0 && level_of(&history, s - 1) > 0 && isnan(plateau.change.ratio))
                plateau.change.ratio = plateau.level / level_of(&history, s - 1);
            find_suspects(&history, s, &plateau);
        }
        g_array_append_val(plateaus, plateau);
    }
    return plateaus;
}

// Of the builds around their levels. Those after `settled` may be the start of a change, and do not count.
static double spread_of_builds(const Builds *history, const bool *blips, size_t settled, double *df) {
    size_t common = 0;
    for (size_t i = 0; i < settled; i++)
        common += blips[i];
    bool blips_count = (double)common > RARE_BLIPS * (double)settled;
    double squares = 0;
    *df = -history->segments;
    for (int s = 0; s < history->segments; s++) {
        double level = mean_of(history, s);
        for (size_t i = first_build(history, s); i < MIN(first_build(history, s + 1), settled); i++) {
            if (isnan(history->all[i]) || (blips[i] && !blips_count))
                continue;
            squares += pow(history->all[i] - level, 2);
            *df += 1;
        }
    }
    return fmax(sqrt(squares / *df), LEAST_SD);
}

Contrast history_newest(const double *values, size_t count, double *level) {
    g_autofree bool *blips = g_new(bool, count);
    g_auto(Builds) history = cut_history(values, count - 1, blips);
    double newest = values[count - 1], df = NAN;
    *level = history.count < HISTORY_LASTING ? NAN : level_of(&history, history.segments - 1);
    if (!(*level > 0 && newest > 0))
        return contrast_of(NULL, 0, NULL, 0);
    double sd = spread_of_builds(&history, blips, history.builds[history.count - 1] + 1, &df);
    // The offset narrows the logarithms by this much.
    sd *= (*level + history.offset) / *level;
    double builds = (double)length_of(&history, history.segments - 1);
    return contrast_of_logs(log(newest / *level), sd * sqrt(1 + 1 / builds), df);
}

bool history_drifts(const double *values, const bool *blips, const GArray *plateaus) {
    g_autoptr(GArray) residuals = g_array_new(false, false, sizeof(double));
    double net_rises = 0;
    for (size_t p = 0; p < plateaus->len; p++) {
        const Plateau *plateau = &g_array_index(plateaus, Plateau, p);
        double before = NAN;
        for (size_t i = plateau->from; i < plateau->to; i++) {
            if (blips[i] || !(values[i] > 0 && plateau->level > 0))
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
