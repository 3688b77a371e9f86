#include "stats/math/segments.h"

#include "stats/math/spread.h"

#include <gsl/gsl_filter.h>
#include <gsl/gsl_statistics_double.h>

#define MOST_BINS 1000
#define SHORTEST 5
#define SMEARED 10
#define LEAST_STEP 0.05
// A plain step is this share of the higher level, and this many times the noise of the quieter side.
#define PLAIN_STEP 0.3
#define PLAIN_OVER_NOISE 10

typedef struct {
    int count;
    double raw[MOST_BINS], smooth[MOST_BINS];
    double sums[MOST_BINS + 1]; // running, of `smooth`
    int cuts[MOST_BINS + 1];    // from 0 to `count`
    int segments;
} Binned;

// A gap takes the level before it, so that it is no change.
static bool rebin(const Curve *curve, Binned *binned) {
    double length = (double)(curve->edges[curve->count] - curve->edges[0]), last = NAN;
    for (int i = 0; i < binned->count; i++)
        binned->raw[i] = curve_mean(curve, curve->edges[0] + llround(length * i / binned->count),
                                    curve->edges[0] + llround(length * (i + 1) / binned->count), NULL);
    for (int i = 0; i < binned->count && isnan(last); i++)
        last = binned->raw[i];
    for (int i = 0; i < binned->count; i++)
        binned->raw[i] = last = isnan(binned->raw[i]) ? last : binned->raw[i];
    if (isnan(last))
        return false;
    gsl_vector_view raw = gsl_vector_view_array(binned->raw, (size_t)binned->count),
                    smooth = gsl_vector_view_array(binned->smooth, (size_t)binned->count);
    gsl_filter_median_workspace *workspace = gsl_filter_median_alloc(5);
    gsl_filter_median(GSL_FILTER_END_PADVALUE, &raw.vector, &smooth.vector, workspace);
    gsl_filter_median_free(workspace);
    for (int i = 0; i < binned->count; i++)
        binned->sums[i + 1] = binned->sums[i] + binned->smooth[i];
    return true;
}

static double mean_between(const Binned *binned, int from, int to) {
    return (binned->sums[to] - binned->sums[from]) / (to - from);
}

static double segment_mean(const Binned *binned, int segment) {
    return mean_between(binned, binned->cuts[segment], binned->cuts[segment + 1]);
}

// The variance that a mean of many such values acts as if they had.
static double long_run_variance(const double *residuals, size_t count) {
    if (count < 3)
        return 0;
    double correlation = fmin(fmax(gsl_stats_lag1_autocorrelation(residuals, 1, count), 0), 0.98);
    return gsl_stats_variance_with_fixed_mean(residuals, 1, count, 0) * (1 + correlation) / (1 - correlation);
}

static double residual_variance(const Binned *binned) {
    double residuals[MOST_BINS] = {0}, blocks[MOST_BINS / 4] = {0};
    for (int segment = 0; segment < binned->segments; segment++)
        for (int i = binned->cuts[segment]; i < binned->cuts[segment + 1]; i++)
            residuals[i] = binned->smooth[i] - segment_mean(binned, segment);
    for (int i = 0; i < binned->count / 4 * 4; i++)
        blocks[i / 4] += residuals[i] / 4;
    return fmax(long_run_variance(residuals, (size_t)binned->count),
                4 * long_run_variance(blocks, (size_t)binned->count / 4));
}

static void remove_cut(Binned *binned, int cut) {
    memmove(&binned->cuts[cut], &binned->cuts[cut + 1],
            (size_t)(binned->segments-- - cut) * sizeof *binned->cuts);
}

// A short segment on the way from one level to the next is a smeared edge. Returns whether it found one.
static bool dissolve_smeared(Binned *binned) {
    int shortest = 0, length = SMEARED;
    for (int s = 1; s + 1 < binned->segments; s++) {
        double mean = segment_mean(binned, s);
        if (binned->cuts[s + 1] - binned->cuts[s] >= length ||
            (mean - segment_mean(binned, s - 1)) * (segment_mean(binned, s + 1) - mean) <= 0)
            continue;
        shortest = s;
        length = binned->cuts[s + 1] - binned->cuts[s];
    }
    if (!shortest)
        return false;
    double before = segment_mean(binned, shortest - 1), after = segment_mean(binned, shortest + 1);
    binned->cuts[shortest] +=
        (int)lround(length * (after - segment_mean(binned, shortest)) / (after - before));
    remove_cut(binned, shortest + 1);
    return true;
}

static bool merge_closest(Binned *binned) {
    int closest = 0;
    double least = LEAST_STEP * fabs(mean_between(binned, 0, binned->count));
    for (int cut = 1; cut < binned->segments; cut++) {
        double step = fabs(segment_mean(binned, cut) - segment_mean(binned, cut - 1));
        if (step > least)
            continue;
        closest = cut;
        least = step;
    }
    if (closest)
        remove_cut(binned, closest);
    return closest > 0;
}

static void segment(Binned *binned, int shortest_at_end) {
    double steps[MOST_BINS];
    for (int i = 1; i < binned->count; i++)
        steps[i - 1] = fabs(binned->smooth[i] - binned->smooth[i - 1]);
    double variance = fmax(pow(1.4826 * median_of(steps, (size_t)binned->count - 1), 2) / 2,
                           pow(0.001 * mean_between(binned, 0, binned->count), 2));
    for (int round = 0; round < 20; round++) {
        binned->segments =
            pelt(binned->smooth, binned->count,
                 (PeltRules){4 * variance * log(binned->count), SHORTEST, shortest_at_end}, binned->cuts);
        double seen = residual_variance(binned);
        if (!(seen > 1.01 * variance))
            break;
        variance = seen;
    }
    while (dissolve_smeared(binned))
        continue;
    while (merge_closest(binned))
        continue;
}

// Whether `other` has a plain step between two long phases where `binned` has no cut.
static bool shows_hidden_step(const Binned *binned, const Binned *other) {
    for (int cut = 1; cut < other->segments; cut++) {
        const int *at = &other->cuts[cut];
        bool known = false;
        for (int own = 1; own < binned->segments; own++)
            known |= abs(binned->cuts[own] - *at) < SHORTEST;
        if (known || MIN(at[0] - at[-1], at[1] - at[0]) < SMEARED - 2)
            continue;
        double before = segment_mean(other, cut - 1), after = segment_mean(other, cut),
               noise = fmax(gsl_stats_sd(other->smooth + at[-1], 1, (size_t)(at[0] - at[-1])),
                            gsl_stats_sd(other->smooth + at[0], 1, (size_t)(at[1] - at[0])));
        if (fabs(after - before) > fmax(2 * LEAST_STEP * fmin(fabs(before), fabs(after)), 5 * noise))
            return true;
    }
    return false;
}

// A set-up or tail too brief for a phase passes for noise, and so can hide a clean step. It then gets a
// phase.
static void segment_past_stubs(Binned *binned) {
    g_autofree Binned *other = g_memdup2(binned, sizeof *binned);
    segment(binned, SHORTEST);
    if (binned->count > SEGMENTS_SURE_FROM)
        return;
    segment(other, 1);
    bool has_stub = other->cuts[1] < SHORTEST || other->count - other->cuts[other->segments - 1] < SHORTEST;
    if (has_stub && shows_hidden_step(binned, other))
        *binned = *other;
}

static bool is_plain_step(const Binned *binned, int quiet, int other) {
    if (MIN(quiet, other) < 0 || quiet + SMEARED > binned->count || other + SHORTEST > binned->count)
        return false;
    double level = mean_between(binned, quiet, quiet + SMEARED), next = binned->smooth[other + SHORTEST / 2];
    double size = fmax(fmax(fabs(level), fabs(next)), fabs(mean_between(binned, 0, binned->count)) / 2);
    return fabs(next - level) > PLAIN_STEP * size &&
           fabs(next - level) > PLAIN_OVER_NOISE * gsl_stats_sd(binned->smooth + quiet, 1, SMEARED);
}

static bool has_cut_near(const Binned *binned, int place) {
    for (int cut = 0; cut <= binned->segments; cut++)
        if (abs(binned->cuts[cut] - place) < SHORTEST)
            return true;
    return false;
}

static void add_cut(Binned *binned, int place) {
    int cut = ++binned->segments;
    for (; binned->cuts[cut - 1] > place; cut--)
        binned->cuts[cut] = binned->cuts[cut - 1];
    binned->cuts[cut] = place;
}

// Dips and ramps elsewhere pass for noise, and can hide even a step between two flat stretches. So the edge
// of any flat stretch is held against the noise of that stretch alone. The bin at an edge may be of both
// levels.
static void add_plain_steps(Binned *binned) {
    int best = 0;
    double steepest = 0;
    for (int i = SHORTEST; i <= binned->count; i++) {
        if (is_plain_step(binned, i - 1 - SMEARED, i) || is_plain_step(binned, i + 1, i - SHORTEST)) {
            double jump = fabs(binned->smooth[i] - binned->smooth[i - 1]);
            best = jump > steepest ? i : best;
            steepest = fmax(steepest, jump);
            continue;
        }
        if (best && !has_cut_near(binned, best))
            add_cut(binned, best);
        best = 0;
        steepest = 0;
    }
}

// A bin may hold many samples. Of the edges near the cut, this is the one that parts its two levels best.
static Nanos time_of_cut(const Curve *curve, const Binned *binned, int cut) {
    double bin = (double)(curve->edges[curve->count] - curve->edges[0]) / binned->count;
    Nanos time = curve->edges[0] + llround(bin * binned->cuts[cut]);
    if (curve->count <= MOST_BINS) {
        const Nanos *around = curve->edges + curve_index(curve, time);
        return time - around[0] <= around[1] - time ? around[0] : around[1];
    }
    double before = segment_mean(binned, cut - 1), after = segment_mean(binned, cut), sum = 0, least = 0;
    size_t best = curve_index(curve, time - llround(2 * bin)),
           end = curve_index(curve, time + llround(2 * bin));
    for (size_t i = best; i < end; i++) {
        if (!isnan(curve->values[i]))
            sum += (curve->values[i] - (before + after) / 2) * (after - before);
        if (sum < least)
            best = i + 1;
        least = fmin(least, sum);
    }
    return curve->edges[best];
}

GArray *find_changes(const Curve *curve) {
    GArray *changes = g_array_new(false, false, sizeof(Nanos));
    g_autofree Binned *binned = g_new0(Binned, 1);
    binned->count = (int)MIN(curve->count, MOST_BINS);
    if (binned->count < 2 * SHORTEST || !rebin(curve, binned))
        return changes;
    segment_past_stubs(binned);
    add_plain_steps(binned);
    // A bin's mean of a few requests is so noisy that some stretch is flat by chance.
    while (curve->counts_each && merge_closest(binned))
        continue;
    Nanos end = curve->edges[curve->count], last = curve->edges[0];
    for (int cut = 1; cut < binned->segments; cut++) {
        Nanos time = time_of_cut(curve, binned, cut);
        if (time > last && time < end)
            g_array_append_val(changes, time);
        last = time;
    }
    return changes;
}
