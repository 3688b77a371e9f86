#include "stats/math/segments.h"

#include "stats/math/spread.h"

#include <gsl/gsl_filter.h>
#include <gsl/gsl_statistics_double.h>

#define MOST_BINS 1000
#define SHORTEST 5
#define SMEARED 10
#define LEAST_STEP 0.05

typedef struct {
    int count;
    double raw[MOST_BINS], smooth[MOST_BINS];
    double sums[MOST_BINS + 1], squares[MOST_BINS + 1]; // running, of `smooth`
    int cuts[MOST_BINS + 1];                            // from 0 to `count`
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
    for (int i = 0; i < binned->count; i++) {
        binned->sums[i + 1] = binned->sums[i] + binned->smooth[i];
        binned->squares[i + 1] = binned->squares[i] + binned->smooth[i] * binned->smooth[i];
    }
    return true;
}

static double mean_between(const Binned *binned, int from, int to) {
    return (binned->sums[to] - binned->sums[from]) / (to - from);
}

static double segment_mean(const Binned *binned, int segment) {
    return mean_between(binned, binned->cuts[segment], binned->cuts[segment + 1]);
}

static double cost(const Binned *binned, int from, int to) {
    return binned->squares[to] - binned->squares[from] -
           mean_between(binned, from, to) * (binned->sums[to] - binned->sums[from]);
}

static void pelt(Binned *binned, double penalty) {
    double best[MOST_BINS + 1];
    int previous[MOST_BINS + 1] = {0}, candidates[MOST_BINS + 1] = {0}, doomed_at[MOST_BINS + 1] = {0},
                             live = 1;
    best[0] = -penalty;
    for (int end = SHORTEST; end <= binned->count; end++) {
        if (end >= 2 * SHORTEST)
            candidates[live++] = end - SHORTEST;
        double totals[MOST_BINS + 1];
        best[end] = INFINITY;
        for (int c = 0; c < live; c++) {
            totals[c] = best[candidates[c]] + cost(binned, candidates[c], end);
            if (totals[c] + penalty >= best[end])
                continue;
            best[end] = totals[c] + penalty;
            previous[end] = candidates[c];
        }
        // The cut that beats a candidate can itself be used only SHORTEST bins later.
        int kept = 0;
        for (int c = 0; c < live; c++) {
            int start = candidates[c];
            if (!doomed_at[start] && totals[c] > best[end])
                doomed_at[start] = end;
            if (!doomed_at[start] || end + 1 < doomed_at[start] + SHORTEST)
                candidates[kept++] = start;
        }
        live = kept;
    }
    binned->segments = 0;
    for (int end = binned->count; end > 0; end = previous[end])
        binned->segments++;
    for (int end = binned->count, i = binned->segments; i >= 0; end = previous[end], i--)
        binned->cuts[i] = end;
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

static void segment(Binned *binned) {
    double steps[MOST_BINS];
    for (int i = 1; i < binned->count; i++)
        steps[i - 1] = fabs(binned->smooth[i] - binned->smooth[i - 1]);
    double variance = fmax(pow(1.4826 * median_of(steps, (size_t)binned->count - 1), 2) / 2,
                           pow(0.001 * mean_between(binned, 0, binned->count), 2));
    for (int round = 0; round < 20; round++) {
        pelt(binned, 4 * variance * log(binned->count));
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

GArray *find_changes(const Curve *curve) {
    GArray *changes = g_array_new(false, false, sizeof(Nanos));
    g_autofree Binned *binned = g_new0(Binned, 1);
    binned->count = (int)MIN(curve->count, MOST_BINS);
    if (binned->count < 2 * SHORTEST || !rebin(curve, binned))
        return changes;
    segment(binned);
    Nanos begin = curve->edges[0], end = curve->edges[curve->count], last = begin;
    for (int cut = 1; cut < binned->segments; cut++) {
        Nanos time = begin + llround((double)(end - begin) * binned->cuts[cut] / binned->count);
        const Nanos *around = curve->edges + curve_index(curve, time);
        time = time - around[0] <= around[1] - time ? around[0] : around[1];
        if (time > last && time < end)
            g_array_append_val(changes, time);
        last = time;
    }
    return changes;
}
