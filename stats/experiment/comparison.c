#include "stats/experiment/comparison.h"

// Student's t for two degrees of freedom, the fewest that two blocks can have.
#define BLOCK_ERRORS 4.3

static bool has_traffic(const Cell *cell) {
    FOR_EACH (Aggregate, aggregate, cell->aggregates)
        if (g_str_has_prefix(aggregate->name, "bandwidth") || g_str_equal(aggregate->name, "utilisation"))
            return true;
    return false;
}

Pivot *pivot_of_groups(const Results *results, const char *baseline, GError **error) {
    Factor *along = NULL;
    const char *level = NULL;
    if (baseline && !results_baseline(results, baseline, &along, &level, error))
        return NULL;
    if (!results_along(results, "--baseline", along ? along->name : NULL, &along, error))
        return NULL;
    Cell *reference = results->cells->pdata[0];
    FOR_EACH (Cell, cell, results->cells)
        if (along && level && g_strcmp0(levels_get(cell->levels, along->name), level) == 0)
            reference = cell;
    g_autoptr(GPtrArray) keys = array_of(along);
    g_autoptr(GPtrArray) references = array_of(reference);
    PivotPlan plan = {.keys = keys, .along = along, .references = references};
    // Less traffic may be good or bad, and only the duration tells which.
    if (has_traffic(reference))
        plan.also = "duration";
    g_autoptr(Pivot) pivot = pivot_new(results, &plan, error);
    for (size_t c = 0; pivot && c < results->cells->len; c++) {
        const Cell *cell = pivot_cell(pivot, c);
        // This preset shows the duration wherever there is one.
        if (cell->cropped && pivot_find_metric(pivot, "duration") < pivot->listed)
            warnings_add(pivot->warnings, WARN_CROPPED, CROPPED_DURATION);
        if (pivot->metrics->len && pivot_change(pivot, c, 0)->unpaired)
            return FAIL_NULL(
                error, "--paired: %s has %u runs and %s %u; give both the same number, or leave --paired out",
                reference->title, reference->rows->len, cell->title, cell->rows->len);
    }
    return g_steal_pointer(&pivot);
}

size_t pivot_group(const Pivot *pivot, size_t place) {
    if (place == 0)
        return pivot->reference;
    return place <= pivot->reference ? place - 1 : place;
}

GPtrArray *compared_metrics(const Pivot *pivot) {
    Cell *baseline = pivot_cell(pivot, pivot->reference);
    GPtrArray *aggregates = g_ptr_array_new();
    g_ptr_array_extend(aggregates, baseline->aggregates, NULL, NULL);
    for (size_t m = pivot->shown; m < pivot->metrics->len; m++) {
        const Aggregate *aggregate = pivot_change(pivot, pivot->reference, m)->other;
        if (aggregate && (m < pivot->listed || query_needs(pivot->results->query, aggregate->name)))
            g_ptr_array_add(aggregates, (Aggregate *)aggregate);
    }
    Aggregate *duration = (Aggregate *)cell_aggregate(baseline, "duration");
    if (duration && aggregates->len > 1 && duration != aggregates->pdata[0] &&
        g_ptr_array_remove(aggregates, duration))
        g_ptr_array_insert(aggregates, 1, duration);
    return aggregates;
}

// A -r block prints the mean length of its runs with its standard error, though nothing else about them.
static double errors_between_blocks(const Cell *baseline, const Cell *group) {
    if (baseline->rows->len > 1 || group->rows->len > 1)
        return NAN;
    const Row *one = cell_row(baseline, 0), *other = cell_row(group, 0);
    return fabs(other->seconds - one->seconds) / hypot(one->elapsed_error, other->elapsed_error);
}

Comparison comparison_of(const Pivot *pivot, size_t group) {
    Comparison found = {.baseline = pivot_cell(pivot, pivot->reference), .group = pivot_cell(pivot, group)};
    g_autoptr(GPtrArray) metrics = compared_metrics(pivot);
    const Change *primary = NULL, *duration = NULL;
    FOR_EACH (Aggregate, aggregate, metrics) {
        const Change *change = pivot_find_change(pivot, group, aggregate->name);
        if (!primary)
            primary = change;
        if (g_str_equal(aggregate->name, "duration"))
            duration = change;
    }
    // Traffic alone is neither good nor bad, so unless the user chose otherwise, a change in time decides.
    bool whole = !found.group->cropped && !found.baseline->cropped;
    bool may_decide = duration == primary || pivot->results->query->names->len == 0;
    found.time_decides = duration && change_is_significant(duration) && whole && may_decide;
    found.first = found.time_decides ? duration : primary;
    if (duration != primary)
        found.second = found.time_decides ? primary : duration;
    found.shortfall = found.group->shortfall;
    shortfall_join(&found.shortfall, &found.baseline->shortfall);
    found.block_errors = errors_between_blocks(found.baseline, found.group);
    found.blocks_differ = found.block_errors > BLOCK_ERRORS;
    return found;
}
