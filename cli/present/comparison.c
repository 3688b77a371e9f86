#include "cli/present/comparison.h"

#include "cli/present/consensus.h"

// With more, a sentence for each would bury the table.
#define MOST_GROUPS_TOLD 8

const char *obstacle_clause(const Change *change) {
    static const char *const clauses[] = {"", "a run's value is 0 or less", "it takes at least 2 runs a side",
                                          "the runs do not vary", "the runs do not pair up"};
    return clauses[change_obstacle(change)];
}

static void describe_unclear(Document *document, ElementKind kind, const char *opening,
                             const Change *change) {
    const Contrast *contrast = &change->contrast;
    g_autofree char *reach =
        contrast->detectable > 2
            ? g_strdup("These runs are too few or too noisy to show even a doubling.")
            : g_strdup_printf("A change would have to be about %s or more for these runs to show it.",
                              quantity(contrast->detectable - 1, "%").text);
    document_add(document, kind, kind == ELEMENT_NOTE ? TONE_ANSWER : TONE_PLAIN,
                 "%s%s shows no clear change (%s, 95%% interval %s to %s). %s", opening,
                 change->baseline->name, quantity_change(contrast->ratio).text,
                 quantity_change(contrast->low).text, quantity_change(contrast->high).text, reach);
}

static void describe(Document *document, ElementKind kind, const char *opening, const Change *change) {
    const Contrast *contrast = &change->contrast;
    Tone tone = kind == ELEMENT_NOTE ? TONE_ANSWER : TONE_PLAIN;
    g_autofree char *subject = g_strconcat(opening, change->baseline->name, NULL);
    Phrase estimate = quantity_change(contrast->ratio),
           interval =
               phrase("%s to %s", quantity_change(contrast->low).text, quantity_change(contrast->high).text);
    if (isnan(contrast->ratio))
        document_add(document, kind, tone, "%s has no ratio, since %s.", subject, obstacle_clause(change));
    else if (!change_is_tested(change))
        document_add(document, kind, tone, "%s is %s, but that cannot be tested: %s.", subject, estimate.text,
                     obstacle_clause(change));
    else if (change->exact)
        document_add(document, kind, tone, "%s %s%s, taken as exact.", subject,
                     change_is_significant(change) ? "changes by " : "is the same",
                     change_is_significant(change) ? estimate.text : "");
    else if (change_is_significant(change))
        document_add(document, kind, tone, "%s changes by %s (95%% interval %s).", subject, estimate.text,
                     interval.text);
    else
        describe_unclear(document, kind, opening, change);
}

// A -r block prints the mean length of its runs with its standard error, though nothing else about them.
static void describe_blocks(Document *document, const Cell *baseline, const Cell *group) {
    const Row *one = cell_row(baseline, 0), *other = cell_row(group, 0);
    if (baseline->rows->len > 1 || group->rows->len > 1 || isnan(one->elapsed_error + other->elapsed_error))
        return;
    double errors = fabs(other->seconds - one->seconds) / hypot(one->elapsed_error, other->elapsed_error);
    document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                 "Both are perf stat -r blocks. Their mean lengths, %s ± %s and %s ± %s, lie %.1f standard "
                 "errors apart, which %s. Nothing can be concluded about their counts.",
                 quantity(one->seconds, "s").text, quantity(one->elapsed_error, "s").text,
                 quantity(other->seconds, "s").text, quantity(other->elapsed_error, "s").text, errors,
                 errors > 4.3 ? "points to a real difference"
                              : "is too little to show a difference for sure");
}

static const char *outcome(const Change *change) {
    if (!change_is_tested(change))
        return "untested";
    if (change->exact && !change_is_significant(change))
        return "same";
    return !change_is_significant(change) ? "not shown" : change->contrast.ratio > 1 ? "higher" : "lower";
}

static void describe_without_odd(Document *document, const Pivot *pivot, const Change *change) {
    const Change *without = pivot_without_odd(pivot, change);
    if (without && change_is_tested(without) && !g_str_equal(outcome(without), outcome(change)))
        describe(document, ELEMENT_ITEM, "Without the odd runs, ", without);
}

// The metrics to compare: the baseline's own, and those that are there for context or for a gate. The
// duration stands beside the first.
static GPtrArray *metrics_of(const Pivot *pivot) {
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

static void lay_out_group_answer(Document *document, const Pivot *pivot, const GPtrArray *metrics,
                                 size_t index) {
    const Cell *baseline = pivot_cell(pivot, pivot->reference), *group = pivot_cell(pivot, index);
    const Change *primary = NULL, *duration = NULL;
    FOR_EACH (Aggregate, aggregate, metrics) {
        const Change *change = pivot_find_change(pivot, index, aggregate->name);
        primary = primary ? primary : change;
        duration = g_str_equal(aggregate->name, "duration") ? change : duration;
    }
    if (!primary) {
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s and %s have no metric in common.", group->title,
                     baseline->title);
        return;
    }
    // Traffic alone is neither good nor bad, so unless the user chose otherwise, a change in time decides.
    bool decides = duration && change_is_significant(duration) && !group->cropped && !baseline->cropped &&
                   (duration == primary || pivot->results->query->names->len == 0);
    const Change *first = decides ? duration : primary, *second = decides ? primary : duration;
    g_autoptr(GString) opening = g_string_new("");
    Shortfall shortfall = group->shortfall;
    shortfall_join(&shortfall, &baseline->shortfall);
    g_autofree char *lost = shortfall_describe(&shortfall);
    if (*lost)
        g_string_printf(opening, "%s against %s, where %s: ", group->title, baseline->title, lost);
    else if (decides)
        g_string_printf(opening, "%s is %s than %s: ", group->title,
                        duration->contrast.ratio < 1 ? "faster" : "slower", baseline->title);
    else
        g_string_printf(opening, "%s against %s: ", group->title, baseline->title);
    describe(document, ELEMENT_NOTE, opening->str, first);
    document_point_to(document, index);
    describe_without_odd(document, pivot, first);
    if (second && second != first) {
        describe(document, ELEMENT_ITEM, "", second);
        describe_without_odd(document, pivot, second);
    }
    describe_blocks(document, baseline, group);
    describe_bottlenecks(document, baseline, group);
}

void lay_out_comparison_answer(Document *document, const Pivot *pivot) {
    g_autoptr(GPtrArray) metrics = metrics_of(pivot);
    size_t others = pivot_cell_count(pivot) - 1;
    for (size_t place = 1; place <= MIN(others, MOST_GROUPS_TOLD); place++)
        lay_out_group_answer(document, pivot, metrics, pivot_group(pivot, place));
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
    table_number(table, contrast.ratio, quantity_change(contrast.ratio));
    table_number(table, contrast.ratio, (Phrase){""});
    table_range(table, contrast.low, contrast.high,
                phrase("%s to %s", quantity_change(contrast.low).text, quantity_change(contrast.high).text));
    table_number(table, p, p < 0.001 ? (Phrase){"<0.001"} : phrase("%.3f", p));
    table_text(table, change ? outcome(change) : "");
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
                                     {"change", true, FOR_PEOPLE},
                                     {"ratio", true, FOR_PROGRAMS},
                                     {"its 95% interval", true, FOR_PEOPLE},
                                     {"ratio_low", true, FOR_PROGRAMS},
                                     {"ratio_high", true, FOR_PROGRAMS},
                                     {"p", true, FOR_ALL},
                                     {"result", false, FOR_ALL},
                                     {0}};
    Table *table = document_table(document, "changes", columns);
    g_autoptr(GPtrArray) metrics = metrics_of(pivot);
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
    const Contrast *contrast = &change->contrast;
    return json_pack("{so so so so so so}", "ratio", json_of_number(contrast->ratio), "ci95",
                     json_of_range(contrast->low, contrast->high), "p", json_of_number(contrast->p),
                     "p_adjusted", json_of_number(change->p_adjusted), "significant",
                     change_is_tested(change) ? json_boolean(change_is_significant(change)) : json_null(),
                     "detectable", json_of_number(contrast->detectable));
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
    g_autoptr(GPtrArray) metrics = metrics_of(pivot);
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
