#include "cli/present/comparison.h"

#include "stats/experiment/gate.h"

const char *obstacle_clause(const Change *change) {
    static const char *const clauses[] = {"", "a run's value is 0 or less", "it takes at least 2 runs a side",
                                          "the runs do not vary"};
    return clauses[change_obstacle(change)];
}

static void describe(Document *document, ElementKind kind, const char *group, const char *baseline,
                     const Change *change) {
    const Contrast *contrast = &change->contrast;
    Tone tone = kind == ELEMENT_NOTE ? TONE_ANSWER : TONE_PLAIN;
    g_autofree char *subject =
        kind == ELEMENT_NOTE ? g_strdup_printf("%s against %s: %s", group, baseline, change->baseline->name)
                             : g_strdup(change->baseline->name);
    Phrase estimate = quantity_change(contrast->ratio),
           interval =
               phrase("%s to %s", quantity_change(contrast->low).text, quantity_change(contrast->high).text);
    if (isnan(contrast->ratio))
        document_add(document, kind, tone, "%s has no ratio, since %s.", subject, obstacle_clause(change));
    else if (!change_is_tested(change))
        document_add(document, kind, tone, "%s is %s, but that cannot be tested: %s.", subject, estimate.text,
                     obstacle_clause(change));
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

void lay_out_comparison_answer(Document *document, const Comparison *comparison) {
    const Cell *baseline = comparison->groups->pdata[0];
    for (size_t i = 1; i < comparison->groups->len; i++) {
        const Cell *group = comparison->groups->pdata[i];
        const GArray *changes = comparison->changes->pdata[i - 1];
        const Change *lead = changes->len ? &g_array_index(changes, Change, 0) : NULL,
                     *duration = comparison_find(comparison, i, "duration");
        if (lead)
            describe(document, ELEMENT_NOTE, group->title, baseline->title, lead);
        else
            document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s and %s have no metric in common.",
                         group->title, baseline->title);
        if (duration && duration != lead)
            describe(document, ELEMENT_ITEM, group->title, baseline->title, duration);
        describe_blocks(document, baseline, group);
    }
}

static const char *outcome(const Change *change) {
    if (!change_is_tested(change))
        return "untested";
    return !change_is_significant(change) ? "not shown" : change->contrast.ratio > 1 ? "higher" : "lower";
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
                quantity_range(estimate->low, estimate->high, aggregate->unit));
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
    document_add(document, ELEMENT_NOTE, TONE_PLAIN,
                 "A change is a ratio of geometric means. p is Welch's on the logarithms of the runs' "
                 "values, with Holm's correction across metrics; the intervals are not adjusted.");
}

static json_t *json_of_changes(const GArray *changes) {
    json_t *metrics = json_object();
    for (size_t i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        const Contrast *contrast = &change->contrast;
        json_object_set_new(
            metrics, change->baseline->name,
            json_pack("{so so so so so so}", "ratio", json_of_number(contrast->ratio), "ci95",
                      json_of_range(contrast->low, contrast->high), "p", json_of_number(contrast->p),
                      "p_adjusted", json_of_number(change->p_adjusted), "significant",
                      change_is_tested(change) ? json_boolean(change_is_significant(change)) : json_null(),
                      "detectable", json_of_number(contrast->detectable)));
    }
    return metrics;
}

json_t *json_of_comparison(const Comparison *comparison) {
    json_t *groups = json_array(), *comparisons = json_array();
    for (size_t i = 0; i < comparison->groups->len; i++) {
        const Cell *group = comparison->groups->pdata[i];
        json_array_append_new(groups, json_pack("{so so}", "name", json_of_text(group->name), "metrics",
                                                json_of_aggregates(group)));
        if (i)
            json_array_append_new(comparisons,
                                  json_pack("{so so}", "group", json_of_text(group->name), "metrics",
                                            json_of_changes(comparison->changes->pdata[i - 1])));
    }
    return json_pack("{so so so}", "baseline", json_of_text(((Cell *)comparison->groups->pdata[0])->name),
                     "groups", groups, "comparisons", comparisons);
}
