#include "cli/present/comparison.h"

#include "cli/present/consensus.h"
#include "stats/experiment/pairs.h"

const char *obstacle_clause(const Change *change) {
    static const char *const clauses[] = {"", "a run's value is 0 or less", "it takes at least 2 runs a side",
                                          "the runs do not vary", "the runs do not pair up"};
    return clauses[change_obstacle(change)];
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
        document_add(document, kind, tone,
                     "%s: a change is not shown (%s, 95%% interval %s). The least that these runs could have "
                     "seen is about %s.",
                     subject, estimate.text, interval.text, quantity(contrast->detectable - 1, "%").text);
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

static void describe_without_odd(Document *document, const Comparison *comparison, size_t group,
                                 const Change *change) {
    const Change *without = change ? comparison_without_odd(comparison, group, change) : NULL;
    if (without && change_is_tested(without) && !g_str_equal(outcome(without), outcome(change)))
        describe(document, ELEMENT_ITEM, "Without the odd runs, ", without);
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

static void lay_out_group_answer(Document *document, const Comparison *comparison, size_t index) {
    const Cell *baseline = comparison->groups->pdata[0], *group = comparison->groups->pdata[index];
    const GArray *changes = comparison->changes->pdata[index - 1];
    if (changes->len == 0) {
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s and %s have no metric in common.", group->title,
                     baseline->title);
        return;
    }
    const Change *lead = &g_array_index(changes, Change, 0),
                 *duration = comparison_find(comparison, index, "duration");
    // Traffic alone is neither good nor bad, so unless the user chose otherwise, a change in time decides.
    bool decides = duration && change_is_significant(duration) && !group->cropped && !baseline->cropped &&
                   (duration == lead || comparison->query->names->len == 0);
    const Change *first = decides ? duration : lead, *second = decides ? lead : duration;
    g_autofree char *opening =
        decides ? g_strdup_printf("%s is %s than %s: ", group->title,
                                  duration->contrast.ratio < 1 ? "faster" : "slower", baseline->title)
                : g_strdup_printf("%s against %s: ", group->title, baseline->title);
    describe(document, ELEMENT_NOTE, opening, first);
    describe_without_odd(document, comparison, index, first);
    if (second && second != first) {
        describe(document, ELEMENT_ITEM, "", second);
        describe_without_odd(document, comparison, index, second);
    }
    describe_blocks(document, baseline, group);
    describe_bottlenecks(document, baseline, group);
}

void lay_out_comparison_answer(Document *document, const Comparison *comparison) {
    for (size_t i = 1; i < comparison->groups->len; i++)
        lay_out_group_answer(document, comparison, i);
}

// `change` is NULL for the baseline.
static void add_row(Table *table, const char *group, const Aggregate *aggregate, const Change *change) {
    Contrast contrast = change ? change->contrast : contrast_of(NULL, 0, NULL, 0);
    const Estimate *estimate = &aggregate->estimate;
    double p = change ? change->p_adjusted : NAN;
    table_text(table, change ? "" : aggregate->name);
    table_text(table, aggregate->name);
    table_text(table, group);
    table_text(table, base_unit(aggregate->unit));
    table_count(table, estimate->n);
    table_quantity(table, estimate->mean, aggregate->unit);
    table_range(table, estimate->low, estimate->high,
                quantity_range(estimate_floor(estimate), estimate->high, aggregate->unit));
    table_number(table, contrast.ratio, quantity_change(contrast.ratio));
    table_number(table, contrast.ratio, (Phrase){""});
    table_range(table, contrast.low, contrast.high,
                phrase("%s to %s", quantity_change(contrast.low).text, quantity_change(contrast.high).text));
    table_number(table, p, p < 0.001 ? (Phrase){"<0.001"} : phrase("%.3f", p));
    table_text(table, change ? outcome(change) : "");
}

void lay_out_comparison(Document *document, const Comparison *comparison) {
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
    Cell *baseline = comparison->groups->pdata[0];
    Table *table = document_table(document, "changes", columns);
    g_autoptr(GPtrArray) aggregates = g_ptr_array_new();
    g_ptr_array_extend(aggregates, baseline->aggregates, NULL, NULL);
    const Change *duration = comparison_find(comparison, 1, "duration");
    if (duration && !duration->context)
        g_ptr_array_remove(aggregates, (Aggregate *)duration->baseline);
    if (duration)
        g_ptr_array_insert(aggregates,
                           g_str_equal(baseline->lead, "duration") ? 0 : (int)MIN(aggregates->len, 1),
                           (Aggregate *)duration->baseline);
    FOR_EACH (Aggregate, aggregate, aggregates) {
        add_row(table, baseline->title, aggregate, NULL);
        for (size_t i = 1; i < comparison->groups->len; i++) {
            const Change *change = comparison_find(comparison, i, aggregate->name);
            if (change)
                add_row(table, ((Cell *)comparison->groups->pdata[i])->title, change->other, change);
        }
    }
    document_add(
        document, ELEMENT_NOTE, TONE_PLAIN,
        "A change is a ratio of geometric means. p is %s on the logarithms of the runs' values, "
        "with Holm's correction across metrics%s; the intervals are not adjusted.",
        cells_are_paired(baseline, comparison->groups->pdata[1], comparison->query) ? "a paired t test's"
                                                                                    : "Welch's",
        comparison->query->gated && comparison->query->gated->len ? " (for gated ones, across those alone)"
                                                                  : "");
}

static json_t *json_of_change(const Change *change) {
    const Contrast *contrast = &change->contrast;
    return json_pack("{so so so so so so}", "ratio", json_of_number(contrast->ratio), "ci95",
                     json_of_range(contrast->low, contrast->high), "p", json_of_number(contrast->p),
                     "p_adjusted", json_of_number(change->p_adjusted), "significant",
                     change_is_tested(change) ? json_boolean(change_is_significant(change)) : json_null(),
                     "detectable", json_of_number(contrast->detectable));
}

static json_t *json_of_changes(const Comparison *comparison, size_t group) {
    const GArray *changes = comparison->changes->pdata[group - 1];
    json_t *metrics = json_object();
    for (size_t i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i),
                     *without = comparison_without_odd(comparison, group, change);
        json_t *entry = json_of_change(change);
        if (without)
            json_object_set_new(entry, "without_odd", json_of_change(without));
        json_object_set_new(metrics, change->baseline->name, entry);
    }
    return metrics;
}

json_t *json_of_comparison(const Comparison *comparison) {
    json_t *groups = json_array(), *comparisons = json_array();
    for (size_t i = 0; i < comparison->groups->len; i++) {
        const Cell *group = comparison->groups->pdata[i];
        json_array_append_new(groups,
                              json_pack("{so so so}", "name", json_of_text(group->name), "verdict",
                                        json_of_consensus(group, i ? comparison->groups->pdata[0] : NULL),
                                        "metrics", json_of_aggregates(group)));
        if (i)
            json_array_append_new(comparisons, json_pack("{so so}", "group", json_of_text(group->name),
                                                         "metrics", json_of_changes(comparison, i)));
    }
    return json_pack("{so so so}", "baseline", json_of_text(((Cell *)comparison->groups->pdata[0])->name),
                     "groups", groups, "comparisons", comparisons);
}
