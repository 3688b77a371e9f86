#include "stats/experiment/trend.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

static void history_free(void *data) {
    History *history = data;
    g_ptr_array_unref(history->cells);
    g_array_unref(history->plateaus);
    g_free(history->values);
    g_free(history->blips);
    g_free(history);
}

static void note_drift(Trend *trend, const History *history) {
    const Cell *steepest = NULL;
    double step = 1;
    for (size_t i = 1; i < history->cells->len; i++) {
        double ratio = history->values[i] / history->values[i - 1];
        if (!isfinite(log(ratio)) || fabs(log(ratio)) <= fabs(log(step)))
            continue;
        steepest = history->cells->pdata[i];
        step = ratio;
    }
    if (steepest && history_drifts(history->values, history->blips, history->plateaus))
        warnings_add(trend->pivot->warnings, WARN_DRIFT,
                     "%s drifts along %s, so a reported change may be only a part of that drift, and a "
                     "sudden change may be missed; the largest single step is %s, at %s",
                     pivot_metric(trend->pivot, history->metric)->name, trend->along->name,
                     quantity_change(step).text, steepest->title);
}

double *builds_values(const GPtrArray *builds, const char *metric) {
    double *values = g_new0(double, builds->len);
    for (size_t i = 0; i < builds->len; i++)
        values[i] = cell_estimate(builds->pdata[i], metric).mean;
    return values;
}

size_t history_unsettled(const History *history) {
    size_t first = history->cells->len;
    while (first > 0 && history->blips[first - 1])
        first--;
    return first;
}

static double size_of(const Step *step) {
    return isnan(step->change.ratio) ? INFINITY : fabs(log(step->change.ratio));
}

static void add_steps(Trend *trend, const History *history) {
    for (size_t i = 1; i < history->plateaus->len; i++) {
        const Plateau *plateau = &g_array_index(history->plateaus, Plateau, i);
        Step step = {.history = history,
                     .build = plateau->from,
                     .lasted = plateau->to - plateau->from,
                     .before = plateau[-1].level,
                     .after = plateau->level,
                     .change = plateau->change,
                     .earliest = plateau->earliest,
                     .latest = plateau->latest};
        g_array_append_val(trend->changes, step);
        const Step *largest = &g_array_index(trend->changes, Step, trend->largest);
        if (largest->history->metric == history->metric && size_of(&step) > size_of(largest))
            trend->largest = trend->changes->len - 1;
    }
    size_t unsettled = history_unsettled(history);
    if (unsettled == history->cells->len)
        return;
    Step recent = {.history = history,
                   .build = unsettled,
                   .lasted = history->cells->len - unsettled,
                   .before = g_array_index(history->plateaus, Plateau, history->plateaus->len - 1).level,
                   .after = history->values[unsettled]};
    recent.change = contrast_of_logs(NAN, NAN, NAN);
    recent.change.ratio = recent.after / recent.before;
    g_array_append_val(trend->recent, recent);
}

static void add_history(Trend *trend, GPtrArray *cells, size_t metric) {
    History history = {.metric = metric,
                       .cells = g_ptr_array_ref(cells),
                       .values = builds_values(cells, pivot_metric(trend->pivot, metric)->name),
                       .blips = g_new(bool, cells->len)};
    size_t usable = 0;
    for (size_t i = 0; i < cells->len; i++)
        usable += history.values[i] >= 0;
    history.plateaus = find_plateaus(history.values, cells->len, history.blips);
    note_drift(trend, &history);
    if (usable < (size_t)2 * HISTORY_LASTING)
        warnings_add(
            trend->pivot->warnings, WARN_TOO_FEW_RUNS,
            "%s is measured at only %zu level%s of %s, and it takes %d to show a lasting change; use compare",
            pivot_metric(trend->pivot, metric)->name, usable, plural(usable), trend->along->name,
            2 * HISTORY_LASTING);
    g_ptr_array_add(trend->histories, g_memdup2(&history, sizeof history));
    add_steps(trend, trend->histories->pdata[trend->histories->len - 1]);
}

static void add_histories(Trend *trend, const Results *results) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) others = g_ptr_array_new();
    FOR_EACH (Factor, factor, results->factors)
        if (!g_ptr_array_find(trend->twins, factor, NULL))
            g_ptr_array_add(others, factor);
    FOR_EACH (Cell, cell, results->cells) {
        if (!levels_get(cell->levels, trend->along->name)) {
            warnings_add(trend->pivot->warnings, WARN_MISSING_CELL,
                         "runs without a level of %s have no place in the history, and are left out",
                         trend->along->name);
            continue;
        }
        char *key = cell_key(cell, others, trend->along);
        GPtrArray *cells = g_hash_table_lookup(by_key, key);
        if (!cells)
            g_ptr_array_add(trend->series, cells = g_ptr_array_new());
        g_hash_table_insert(by_key, key, cells);
        g_ptr_array_add(cells, cell);
    }
    for (size_t metric = 0; metric < trend->pivot->featured; metric++)
        FOR_EACH (GPtrArray, cells, trend->series)
            add_history(trend, cells, metric);
}

static bool has_own_order(const Factor *factor) {
    return factor->listed || (factor->numeric && !factor_may_be_versions(factor));
}

// A job that is run again gets a later start, so the clocks come last. Returns whether anything gave an
// order.
static bool order_builds(Results *results, Factor *along, const GPtrArray *twins) {
    if (has_own_order(along))
        return true;
    FOR_EACH (Factor, twin, twins) {
        if (!has_own_order(twin))
            continue;
        factor_sort_like(along, twin, results->cells);
        return true;
    }
    return factor_sort_by_start(along, results->rows);
}

static int compare_builds(const void *a, const void *b, void *along) {
    size_t left = cell_rank(*(Cell *const *)a, along), right = cell_rank(*(Cell *const *)b, along);
    return (left > right) - (left < right);
}

Trend *trend_new(Results *results, const char *factor, GError **error) {
    Factor *along =
        factor ? results_factor(results, "--x", factor, error) : results_next_varying(results, NULL);
    if (!along && !factor)
        return FAIL_NULL(error,
                         "no factor tells the builds apart; name one in a pattern, as in 'ci/{build}.csv'");
    if (!along)
        return NULL;
    g_autoptr(Trend) trend = g_new(Trend, 1);
    *trend = (Trend){.along = along,
                     .twins = g_ptr_array_new(),
                     .changes = g_array_new(false, false, sizeof(Step)),
                     .recent = g_array_new(false, false, sizeof(Step)),
                     .series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                     .histories = g_ptr_array_new_with_free_func(history_free)};
    FOR_EACH (Factor, other, results->factors)
        if (other->varies && factors_are_twins(along, other, results->cells))
            g_ptr_array_add(trend->twins, other);
    bool ordered = order_builds(results, along, trend->twins);
    results_sort_cells(results);
    // The sort is stable, so each history keeps its place among the others.
    if (trend->twins->len)
        g_ptr_array_sort_with_data(results->cells, compare_builds, along);
    if (!(trend->pivot = pivot_of_cells(results, error)))
        return NULL;
    if (!ordered)
        warnings_add(
            trend->pivot->warnings, WARN_ASSUMED_ORDER,
            "the levels of %s are names or versions, and not all runs have a start, so they are taken in "
            "the order of their names; list them in order with --where, or add a factor that numbers them",
            along->name);
    add_histories(trend, results);
    return g_steal_pointer(&trend);
}

const Factor *likely_history(const Results *results) {
    FOR_EACH (Factor, factor, results->factors)
        if (factor->levels->len >= 2 * HISTORY_LASTING &&
            text_is_one_of(factor->name, "build|commit|revision|rev|sha|date|day|nightly|version|release"))
            return factor;
    return NULL;
}

// A level that no run has can be placed only by its number.
static bool is_before_newest(const Factor *factor, const Loss *loss) {
    const char *level = levels_get(loss->levels, factor->name);
    const char *newest = factor->levels->pdata[factor->levels->len - 1];
    if (!level)
        return false;
    if (g_hash_table_contains(factor->ranks, level))
        return !g_str_equal(level, newest);
    return has_own_order(factor) && factor_number(factor, level) < factor_number(factor, newest);
}

const Loss *trend_lost_newest(const Trend *trend) {
    FOR_EACH (Loss, loss, trend->pivot->results->lost) {
        bool earlier = is_before_newest(trend->along, loss);
        FOR_EACH (Factor, twin, trend->twins)
            earlier |= has_own_order(twin) && is_before_newest(twin, loss);
        if (!earlier)
            return loss;
    }
    return NULL;
}

void trend_free(Trend *trend) {
    g_array_unref(trend->changes);
    g_array_unref(trend->recent);
    g_ptr_array_unref(trend->histories);
    g_ptr_array_unref(trend->series);
    g_ptr_array_unref(trend->twins);
    g_clear_pointer(&trend->pivot, pivot_free);
    g_free(trend);
}
