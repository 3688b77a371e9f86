#include "stats/experiment/comparison.h"

static void add_change(GArray *changes, Repeats *baseline, Repeats *group, const char *metric, bool context) {
    Change change = {repeats_aggregate(baseline, metric), repeats_aggregate(group, metric), .p_adjusted = NAN,
                     .context = context};
    if (!change.baseline || !change.other)
        return;
    change.contrast = contrast_of(change.baseline->values, baseline->analyses->len, change.other->values,
                                  group->analyses->len);
    if (context)
        change.p_adjusted = change.contrast.p;
    g_array_append_val(changes, change);
}

static GArray *compare_pair(Repeats *baseline, Repeats *group, Warnings *warnings) {
    GArray *changes = g_array_new(false, false, sizeof(Change));
    bool has_duration = false, has_traffic = false;
    FOR_EACH (Aggregate, aggregate, baseline->aggregates) {
        if (!repeats_aggregate(group, aggregate->name))
            warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lacks it",
                         aggregate->name, group->name);
        add_change(changes, baseline, group, aggregate->name, false);
        has_duration |= g_str_equal(aggregate->name, "duration");
        has_traffic |=
            g_str_has_prefix(aggregate->name, "bandwidth") || g_str_equal(aggregate->name, "utilisation");
    }
    FOR_EACH (Aggregate, aggregate, group->aggregates)
        if (!repeats_aggregate(baseline, aggregate->name))
            warnings_add(warnings, WARN_MISSING_METRIC, "%s is not compared, since %s lacks it",
                         aggregate->name, baseline->name);
    g_autofree double *p = g_new(double, changes->len);
    g_autofree double *adjusted = g_new(double, changes->len);
    for (size_t i = 0; i < changes->len; i++)
        p[i] = g_array_index(changes, Change, i).contrast.p;
    if (changes->len)
        holm_adjust(p, changes->len, adjusted);
    for (size_t i = 0; i < changes->len; i++)
        g_array_index(changes, Change, i).p_adjusted = adjusted[i];
    // Less traffic may be good or bad, and only the duration tells which.
    if (has_traffic && !has_duration)
        add_change(changes, baseline, group, "duration", true);
    return changes;
}

Comparison *comparison_new(GPtrArray *groups) {
    Comparison *comparison = g_new(Comparison, 1);
    *comparison =
        (Comparison){groups, g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), warnings_new()};
    for (size_t i = 1; i < groups->len; i++)
        g_ptr_array_add(comparison->changes,
                        compare_pair(groups->pdata[0], groups->pdata[i], comparison->warnings));
    FOR_EACH (Repeats, group, groups) {
        warnings_gather(comparison->warnings, group->warnings, group->name);
        if (group->cropped)
            warnings_add(comparison->warnings, WARN_CROPPED,
                         "duration is the length of the part that is kept, not of the whole run; compare "
                         "without cropping to see whether the program got faster");
        repeats_note_odd(group, group->name, comparison->warnings);
    }
    return comparison;
}

void comparison_free(Comparison *comparison) {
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

const char *change_obstacle(const Change *change) {
    if (isnan(change->contrast.ratio))
        return "a run's value is 0 or less";
    return change->baseline->estimate.n < 2 || change->other->estimate.n < 2
               ? "it takes at least 2 runs a side"
               : "the runs do not vary";
}
