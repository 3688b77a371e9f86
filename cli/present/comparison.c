#include "cli/present/findings.h"

#include "cli/present/change.h"
#include "cli/present/verdict.h"

// With more, a sentence for each would bury the table.
#define MOST_GROUPS_TOLD 8

static void describe(Document *document, const Pivot *pivot, const char *opening, const Change *change,
                     size_t cell) {
    g_autofree char *sentence = change_sentence(opening, change);
    document_add(document, *opening ? ELEMENT_NOTE : ELEMENT_ITEM, *opening ? TONE_ANSWER : TONE_PLAIN, "%s",
                 sentence);
    if (*opening)
        document_point_to(document, cell);
    const Change *without = pivot_without_odd(pivot, change);
    if (!without || !change_is_tested(without) ||
        g_str_equal(change_outcome(without), change_outcome(change)))
        return;
    g_autofree char *otherwise = change_sentence("Without the odd runs, ", without);
    document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", otherwise);
}

static void describe_blocks(Document *document, const Comparison *comparison) {
    const Row *one = cell_row(comparison->baseline, 0), *other = cell_row(comparison->group, 0);
    document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                 "Both are perf stat -r blocks. Their mean lengths, %s ± %s and %s ± %s, lie %.1f standard "
                 "errors apart, which %s. Nothing can be concluded about their counts.",
                 quantity(one->seconds, "s").text, quantity(one->elapsed_error, "s").text,
                 quantity(other->seconds, "s").text, quantity(other->elapsed_error, "s").text,
                 comparison->block_errors,
                 comparison->blocks_differ ? "points to a real difference"
                                           : "is too little to show a difference for sure");
}

static void describe_bottlenecks(Document *document, const Cell *baseline, const Cell *group) {
    g_autofree char *move = move_sentence(baseline, group);
    Phrase before = consensus_label(baseline), after = consensus_label(group);
    const char *key = strchr(before.text, '?') || strchr(after.text, '?') ? " The ? marks a guess." : "";
    if (move)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", move);
    else if (*before.text && g_str_equal(before.text, after.text))
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "The bottleneck is '%s' in both.%s", before.text,
                     key);
    else if (*before.text || *after.text)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "The bottleneck is '%s' in %s, and '%s' in %s.%s",
                     *before.text ? before.text : "unknown", baseline->title,
                     *after.text ? after.text : "unknown", group->title, key);
}

static char *opening_of(const Comparison *comparison) {
    const char *group = comparison->group->title, *baseline = comparison->baseline->title;
    g_autofree char *lost = shortfall_describe(&comparison->shortfall);
    if (*lost)
        return g_strdup_printf("%s against %s, where %s: ", group, baseline, lost);
    if (comparison->time_decides)
        return g_strdup_printf("%s is %s than %s: ", group,
                               comparison->first->contrast.ratio < 1 ? "faster" : "slower", baseline);
    return g_strdup_printf("%s against %s: ", group, baseline);
}

static void lay_out_group_answer(Document *document, const Pivot *pivot, size_t index) {
    Comparison comparison = comparison_of(pivot, index);
    if (!comparison.first) {
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s and %s have no metric in common.",
                     comparison.group->title, comparison.baseline->title);
        return;
    }
    g_autofree char *opening = opening_of(&comparison);
    describe(document, pivot, opening, comparison.first, index);
    if (comparison.second)
        describe(document, pivot, "", comparison.second, index);
    if (!isnan(comparison.block_errors))
        describe_blocks(document, &comparison);
    describe_bottlenecks(document, comparison.baseline, comparison.group);
}

void lay_out_comparison_answer(Document *document, const Pivot *pivot) {
    size_t others = pivot_cell_count(pivot) - 1;
    for (size_t place = 1; place <= MIN(others, MOST_GROUPS_TOLD); place++)
        lay_out_group_answer(document, pivot, pivot_group(pivot, place));
    if (others > MOST_GROUPS_TOLD)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "The table has all %zu groups.", others + 1);
}

// `change` is NULL for the baseline.
static void add_row(Table *table, const Pivot *pivot, size_t cell, const Aggregate *aggregate,
                    const Change *change) {
    Contrast contrast = change ? change->contrast : contrast_of(NULL, 0, NULL, 0);
    const Estimate *estimate = &aggregate->estimate;
    double p = change ? change->p_adjusted : NAN;
    table_text(table, change ? "" : aggregate->name);
    table_text(table, aggregate->name);
    table_text(table, pivot_cell(pivot, cell)->title);
    table_text(table, base_unit(aggregate->unit));
    table_count(table, estimate->n);
    table_quantity(table, estimate->mean, aggregate->unit);
    table_own_entry(table, cell);
    table_range(table, estimate->low, estimate->high,
                quantity_range(estimate_floor(estimate), estimate->high, aggregate->unit));
    table_change(table, &contrast);
    table_number(table, p, p < 0.001 ? (Phrase){"<0.001"} : phrase("%.3f", p));
    table_text(table, change ? change_outcome(change) : "");
}

void lay_out_comparison(Document *document, const Pivot *pivot) {
    static const Column columns[] = {{"metric", false, FOR_PEOPLE},
                                     {"metric", false, FOR_PROGRAMS},
                                     {"group", false, FOR_ALL},
                                     {"unit", false, FOR_PROGRAMS},
                                     {"n", true, FOR_ALL},
                                     {"mean", true, FOR_ALL},
                                     {"95% interval", true, FOR_PEOPLE},
                                     {"ci95_low", true, FOR_PROGRAMS},
                                     {"ci95_high", true, FOR_PROGRAMS},
                                     CHANGE_COLUMNS("its 95% interval"),
                                     {"p", true, FOR_ALL},
                                     {"result", false, FOR_ALL},
                                     {0}};
    Table *table = document_table(document, "changes", columns);
    g_autoptr(GPtrArray) metrics = compared_metrics(pivot);
    FOR_EACH (Aggregate, aggregate, metrics) {
        add_row(table, pivot, pivot->reference, aggregate, NULL);
        for (size_t c = 0; c < pivot_cell_count(pivot); c++) {
            const Change *change = pivot_find_change(pivot, c, aggregate->name);
            if (change)
                add_row(table, pivot, c, change->other, change);
        }
    }
    const GPtrArray *gated = pivot->results->query->gated;
    document_add(document, ELEMENT_NOTE, TONE_PLAIN,
                 "A change is a ratio of geometric means. p is %s on the logarithms of the runs' values, "
                 "with Holm's correction over %s%s; the intervals are not adjusted.",
                 pivot_has_pairs(pivot) ? "a paired t test's" : "Welch's",
                 pivot->results->query->names->len > 1 ? "all groups and the metrics named"
                                                       : "a metric's groups",
                 gated && gated->len ? " (for gated ones, across all that the gates test)" : "");
}

static json_t *json_of_change(const Change *change) {
    json_t *object = json_object();
    json_add_change(object, change, "ci95");
    return object;
}

static json_t *json_of_changes(const Pivot *pivot, const GPtrArray *metrics, size_t cell) {
    json_t *changes = json_object();
    FOR_EACH (Aggregate, aggregate, metrics) {
        const Change *change = pivot_find_change(pivot, cell, aggregate->name);
        if (!change)
            continue;
        json_t *entry = json_of_change(change);
        if (pivot_without_odd(pivot, change))
            json_object_set_new(entry, "without_odd", json_of_change(pivot_without_odd(pivot, change)));
        json_object_set_new(changes, aggregate->name, entry);
    }
    return changes;
}

static json_t *json_of_group(const Pivot *pivot, size_t index) {
    Cell *group = pivot_cell(pivot, index);
    json_t *metrics = json_of_aggregates(group);
    for (size_t m = pivot->shown; m < pivot->metrics->len; m++) {
        const Aggregate *gated = pivot_change(pivot, index, m)->other;
        if (gated && query_needs(pivot->results->query, gated->name))
            json_object_set_new(metrics, gated->name, json_of_aggregate(gated));
    }
    json_t *result = json_pack("{so so so}", "name", json_of_text(group->name), "verdict",
                               json_of_consensus(group, pivot->baselines[index]), "metrics", metrics);
    json_add_shortfall(result, &group->shortfall);
    return result;
}

json_t *json_of_comparison(const Pivot *pivot) {
    json_t *groups = json_array(), *comparisons = json_array();
    g_autoptr(GPtrArray) metrics = compared_metrics(pivot);
    for (size_t place = 0; place < pivot_cell_count(pivot); place++) {
        size_t index = pivot_group(pivot, place);
        json_array_append_new(groups, json_of_group(pivot, index));
        if (place)
            json_array_append_new(comparisons,
                                  json_pack("{so so}", "group", json_of_text(pivot_cell(pivot, index)->name),
                                            "metrics", json_of_changes(pivot, metrics, index)));
    }
    return json_pack("{so so so}", "baseline", json_of_text(pivot_cell(pivot, pivot->reference)->name),
                     "groups", groups, "comparisons", comparisons);
}
