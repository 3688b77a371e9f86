#include "stats/experiment/comparison.h"

static void add_change(GArray *changes, Cell *baseline, Cell *group, const char *metric, bool context) {
    Change change = change_between(baseline, group, metric);
    change.context = context;
    if (change.baseline && change.other)
        g_array_append_val(changes, change);
}

static GArray *compare_pair(Cell *baseline, Cell *group, Warnings *warnings) {
    GArray *changes = g_array_new(false, false, sizeof(Change));
    bool has_duration = false, has_traffic = false;
    FOR_EACH (Aggregate, aggregate, baseline->aggregates) {
        if (!cell_aggregate(group, aggregate->name))
            warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lacks it",
                         aggregate->name, group->title);
        add_change(changes, baseline, group, aggregate->name, false);
        has_duration |= g_str_equal(aggregate->name, "duration");
        has_traffic |=
            g_str_has_prefix(aggregate->name, "bandwidth") || g_str_equal(aggregate->name, "utilisation");
    }
    FOR_EACH (Aggregate, aggregate, group->aggregates)
        if (!cell_aggregate(baseline, aggregate->name))
            warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lacks it",
                         aggregate->name, baseline->title);
    g_autoptr(GPtrArray) family = g_ptr_array_new();
    for (size_t i = 0; i < changes->len; i++)
        g_ptr_array_add(family, &g_array_index(changes, Change, i));
    changes_adjust(family);
    // Less traffic may be good or bad, and only the duration tells which.
    if (has_traffic && !has_duration)
        add_change(changes, baseline, group, "duration", true);
    return changes;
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
    Comparison *comparison = g_new(Comparison, 1);
    *comparison = (Comparison){factor, groups, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                               warnings_new()};
    for (size_t i = 1; i < groups->len; i++)
        g_ptr_array_add(comparison->changes,
                        compare_pair(groups->pdata[0], groups->pdata[i], comparison->warnings));
    FOR_EACH (Cell, group, groups) {
        warnings_gather(comparison->warnings, group->warnings, group->title);
        if (group->cropped)
            warnings_add(comparison->warnings, WARN_CROPPED,
                         "duration is the length of the part that is kept, not of the whole run; compare "
                         "without cropping to see whether the program got faster");
        cell_note_odd(group, group->title, comparison->warnings);
    }
    return comparison;
}

void comparison_free(Comparison *comparison) {
    g_ptr_array_unref(comparison->groups);
    g_ptr_array_unref(comparison->changes);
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
