#include "cli/present/change.h"

Phrase change_range(double low, double high) {
    return phrase("%s to %s", quantity_change(low).text, quantity_change(high).text);
}

Phrase change_with_interval(const Contrast *contrast) {
    Phrase size = quantity_change(contrast->ratio);
    if (!(contrast->high > contrast->low))
        return size;
    return phrase("%s (95%% interval %s)", size.text, change_range(contrast->low, contrast->high).text);
}

const char *obstacle_clause(const Change *change) {
    static const char *const clauses[] = {"", "a run's value is 0 or less", "it takes at least 2 runs a side",
                                          "the runs do not vary", "the runs do not pair up"};
    return clauses[change_obstacle(change)];
}

static void describe_unclear(GString *text, const Contrast *contrast) {
    g_string_append_printf(text, " shows no clear change (%s, 95%% interval %s). ",
                           quantity_change(contrast->ratio).text,
                           change_range(contrast->low, contrast->high).text);
    if (contrast->detectable > 2)
        g_string_append(text, "These runs are too few or too noisy to show even a doubling.");
    else
        g_string_append_printf(text, "A change would have to be about %s or more for these runs to show it.",
                               quantity(contrast->detectable - 1, "%").text);
}

char *change_sentence(const char *opening, const Change *change) {
    const Contrast *contrast = &change->contrast;
    GString *text = g_string_new(opening);
    g_string_append(text, change->baseline->title);
    if (isnan(contrast->ratio))
        g_string_append_printf(text, " has no ratio, since %s.", obstacle_clause(change));
    else if (!change_is_tested(change))
        g_string_append_printf(text, " is %s, but that cannot be tested: %s.",
                               quantity_change(contrast->ratio).text, obstacle_clause(change));
    else if (change_is_significant(change))
        g_string_append_printf(text, " changes by %s%s.", change_with_interval(contrast).text,
                               change->exact ? ", taken as exact" : "");
    else if (change->exact)
        g_string_append(text, " is the same, taken as exact.");
    else
        describe_unclear(text, contrast);
    return g_string_free(text, false);
}

const char *change_outcome(const Change *change) {
    if (!change_is_tested(change))
        return "untested";
    if (!change_is_significant(change))
        return change->exact ? "same" : "not shown";
    return change->contrast.ratio > 1 ? "higher" : "lower";
}

void table_change(Table *table, const Contrast *contrast) {
    table_number(table, contrast->ratio, quantity_change(contrast->ratio));
    table_number(table, contrast->ratio, (Phrase){""});
    table_range(table, contrast->low, contrast->high, change_range(contrast->low, contrast->high));
}

void json_add_ratio(json_t *object, const Contrast *contrast, const char *interval) {
    json_object_set_new(object, "ratio", json_of_number(contrast->ratio));
    json_object_set_new(object, interval, json_of_range(contrast->low, contrast->high));
}

void json_add_change(json_t *object, const Change *change, const char *interval) {
    json_add_ratio(object, &change->contrast, interval);
    json_object_set_new(object, "p", json_of_number(change->contrast.p));
    json_object_set_new(object, "p_adjusted", json_of_number(change->p_adjusted));
    json_object_set_new(object, "significant",
                        change_is_tested(change) ? json_boolean(change_is_significant(change)) : json_null());
    json_object_set_new(object, "detectable", json_of_number(change->contrast.detectable));
}
