#include "stats/experiment/trend.h"

#include "ingest/base/quantity.h"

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
                     "%s drifts along %s, so a change may be only a piece of a slope, and a sudden one may "
                     "be missed; the largest single step is %s, at %s",
                     pivot_metric(trend->pivot, history->metric)->name, trend->along->name,
                     quantity_change(step).text, steepest->title);
}

static void add_history(Trend *trend, GPtrArray *cells, size_t metric) {
    History history = {metric, g_ptr_array_ref(cells), g_new0(double, cells->len), g_new(bool, cells->len)};
    size_t usable = 0;
    for (size_t i = 0; i < cells->len; i++) {
        history.values[i] = cell_estimate(cells->pdata[i], pivot_metric(trend->pivot, metric)->name).mean;
        usable += history.values[i] > 0;
    }
    history.plateaus = find_plateaus(history.values, cells->len, history.blips);
    note_drift(trend, &history);
    if (usable < (size_t)2 * HISTORY_LASTING)
        warnings_add(
            trend->pivot->warnings, WARN_TOO_FEW_RUNS,
            "%s is above 0 at only %zu level%s of %s, and it takes %d to show a lasting change; use compare",
            pivot_metric(trend->pivot, metric)->name, usable, plural(usable), trend->along->name,
            2 * HISTORY_LASTING);
    g_ptr_array_add(trend->histories, g_memdup2(&history, sizeof history));
}

static void add_histories(Trend *trend, const Results *results) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH (Cell, cell, results->cells) {
        if (!levels_get(cell->levels, trend->along->name)) {
            warnings_add(trend->pivot->warnings, WARN_MISSING_CELL,
                         "runs without a level of %s have no place in the history, and are left out",
                         trend->along->name);
            continue;
        }
        char *key = cell_key(cell, results->factors, trend->along);
        GPtrArray *cells = g_hash_table_lookup(by_key, key);
        if (!cells)
            g_ptr_array_add(series, cells = g_ptr_array_new());
        g_hash_table_insert(by_key, key, cells);
        g_ptr_array_add(cells, cell);
    }
    for (size_t metric = 0; metric < trend->pivot->featured; metric++)
        FOR_EACH (GPtrArray, cells, series)
            add_history(trend, cells, metric);
}

Trend *trend_new(Results *results, const char *factor, GError **error) {
    Factor *along =
        factor ? results_factor(results, "--x", factor, error) : results_next_varying(results, NULL);
    if (!along)
        return factor
                   ? NULL
                   : FAIL_NULL(
                         error,
                         "no factor tells the builds apart; name one in a pattern, as in 'ci/{build}.csv'");
    bool ordered =
        (along->numeric && !factor_may_be_versions(along)) || results_order_by_start(results, along);
    Pivot *pivot = pivot_new(results, &(PivotPlan){results->factors}, error);
    if (!pivot)
        return NULL;
    if (!ordered)
        warnings_add(
            pivot->warnings, WARN_ASSUMED_ORDER,
            "the levels of %s are names or versions, and not all runs have a start, so they are taken in "
            "the order of their names or of --where",
            along->name);
    Trend trend = {along, pivot, g_ptr_array_new_with_free_func(history_free)};
    add_histories(&trend, results);
    return g_memdup2(&trend, sizeof trend);
}

void trend_free(Trend *trend) {
    g_ptr_array_unref(trend->histories);
    pivot_free(trend->pivot);
    g_free(trend);
}
