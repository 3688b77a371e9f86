#include "stats/experiment/comparison.h"

#include "ingest/base/quantity.h"
#include "stats/experiment/anomalies.h"
#include "stats/experiment/pairs.h"

static void add_change(GArray *changes, Change change, bool context) {
    change.context = context;
    if (change.baseline && change.other)
        g_array_append_val(changes, change);
}

// Metrics that are only shown must not dilute a gate, so the gated ones are a family of their own.
static void adjust(GArray *changes, const Query *query) {
    for (int gated = 0; gated < 2; gated++) {
        g_autoptr(GPtrArray) family = g_ptr_array_new();
        for (size_t i = 0; i < changes->len; i++) {
            Change *change = &g_array_index(changes, Change, i);
            if (gated ? query_gates(query, change->baseline->name) : !change->context)
                g_ptr_array_add(family, change);
        }
        changes_adjust(family);
    }
}

static GArray *compare_pair(Cell *baseline, Cell *group, const Query *query, Warnings *warnings) {
    GArray *changes = g_array_new(false, false, sizeof(Change));
    bool has_duration = false, has_traffic = false;
    FOR_EACH (Aggregate, aggregate, baseline->aggregates) {
        if (!cell_aggregate(group, aggregate->name))
            warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lacks it",
                         aggregate->name, group->title);
        add_change(changes, change_between(baseline, group, aggregate->name, query), false);
        has_duration |= g_str_equal(aggregate->name, "duration");
        has_traffic |=
            g_str_has_prefix(aggregate->name, "bandwidth") || g_str_equal(aggregate->name, "utilisation");
    }
    FOR_EACH (Aggregate, aggregate, group->aggregates)
        if (!cell_aggregate(baseline, aggregate->name))
            warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lacks it",
                         aggregate->name, baseline->title);
    // Less traffic may be good or bad, and only the duration tells which.
    if (has_traffic && !has_duration)
        add_change(changes, change_between(baseline, group, "duration", query), true);
    adjust(changes, query);
    return changes;
}

static GArray *compare_without_odd(Cell *baseline, Cell *group, const GArray *changes, const Query *query) {
    GArray *without = g_array_new(false, false, sizeof(Change));
    bool any_in = (baseline->odd_count && !baseline->drops_odd) || (group->odd_count && !group->drops_odd);
    for (size_t i = 0; any_in && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        add_change(without, change_without_odd(baseline, group, change->baseline->name, query),
                   change->context);
    }
    adjust(without, query);
    return without;
}

static void note_drift(Cell *baseline, Cell *group, Warnings *warnings) {
    const char *metrics[] = {"duration", baseline->lead};
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        Drift drift = drift_across(baseline, group, metrics[i]);
        if (isnan(drift.ratio))
            continue;
        warnings_add(warnings, WARN_DRIFT,
                     "%s drifts by %s over the runs of %s and %s (p = %.2g), and %s, so the drift may pass "
                     "for a change; interleave the runs",
                     metrics[i], quantity_change(drift.ratio).text, baseline->title, group->title, drift.p,
                     drift.in_turn ? "all of one ran before all of the other"
                                   : "no clock shows that they took turns");
        return;
    }
}

static bool add_group(Comparison *comparison, Cell *group, GError **error) {
    Cell *baseline = comparison->groups->pdata[0];
    const Query *query = comparison->query;
    if (cells_are_paired(baseline, group, query) && !pairs_check(baseline, group, comparison->warnings))
        return FAIL(error,
                    "--paired: %s has %u runs and %s %u; give both the same number, or leave --paired out",
                    baseline->title, baseline->rows->len, group->title, group->rows->len);
    GArray *changes = compare_pair(baseline, group, query, comparison->warnings);
    g_ptr_array_add(comparison->changes, changes);
    g_ptr_array_add(comparison->without_odd, compare_without_odd(baseline, group, changes, query));
    note_drift(baseline, group, comparison->warnings);
    for (size_t i = 0; query->exact && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change->exact == aggregate_is_timed(change->other) && !isnan(change->contrast.ratio))
            warnings_add(
                comparison->warnings, WARN_NOT_EXACT,
                change->exact
                    ? "%s is taken as exact, though a time or a rate varies from run to run"
                    : "%s varies from run to run, so --exact does not hold for it, and it is tested as usual",
                change->other->name);
    }
    return true;
}

Comparison *comparison_new(const Results *results, const char *baseline, GError **error) {
    Factor *factor = NULL;
    const char *level = NULL;
    if ((baseline && !results_baseline(results, baseline, &factor, &level, error)) ||
        !results_along(results, "--baseline", factor ? factor->name : NULL, &factor, error))
        return NULL;
    GPtrArray *groups = g_ptr_array_new();
    FOR_EACH (Cell, cell, results->cells)
        g_ptr_array_insert(
            groups, level && g_strcmp0(levels_get(cell->levels, factor->name), level) == 0 ? 0 : -1, cell);
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){factor,
                               groups,
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                               results->query,
                               warnings_new()};
    for (size_t i = 1; i < groups->len; i++)
        if (!add_group(comparison, groups->pdata[i], error))
            return NULL;
    FOR_EACH (Cell, group, groups) {
        warnings_gather(comparison->warnings, group->warnings, group->title);
        if (group->cropped)
            warnings_add(comparison->warnings, WARN_CROPPED,
                         "duration is the length of the part that is kept, not of the whole run; compare "
                         "without cropping to see whether the program got faster");
        cell_note_odd(group, group->title, comparison->warnings);
    }
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison) {
    g_ptr_array_unref(comparison->groups);
    g_ptr_array_unref(comparison->changes);
    g_ptr_array_unref(comparison->without_odd);
    g_ptr_array_unref(comparison->warnings);
    g_free(comparison);
}

const Change *comparison_find(const Comparison *comparison, size_t group, const char *metric) {
    const GArray *changes = comparison->changes->pdata[group - 1];
    for (size_t i = 0; i < changes->len; i++)
        if (g_str_equal(g_array_index(changes, Change, i).baseline->name, metric))
            return &g_array_index(changes, Change, i);
    return NULL;
}

const Change *comparison_without_odd(const Comparison *comparison, size_t group, const Change *change) {
    const GArray *changes = comparison->changes->pdata[group - 1],
                 *without = comparison->without_odd->pdata[group - 1];
    return without->len ? &g_array_index(without, Change, change - &g_array_index(changes, Change, 0)) : NULL;
}
