#include "cli/present/findings.h"

#include "cli/present/change.h"
#include "ingest/base/text.h"

static const Cell *build_at(const History *history, size_t index) {
    return history->cells->pdata[index];
}

static const char *level_at(const Trend *trend, const History *history, size_t index) {
    return levels_get(build_at(history, index)->levels, trend->along->name);
}

// By the name that people know a build by, if another factor gives one.
static const char *name_at(const Trend *trend, const History *history, size_t index) {
    FOR_EACH (Factor, twin, trend->twins)
        if (!twin->numeric && trend->along->numeric)
            return levels_get(build_at(history, index)->levels, twin->name);
    return level_at(trend, history, index);
}

static const Measure *measure_of(const Trend *trend, const History *history) {
    return pivot_metric(trend->pivot, history->metric);
}

static const char *metric_label(const Trend *trend, const History *history) {
    return query_label(trend->pivot->results->query, measure_of(trend, history)->name);
}

static size_t cell_of(const Trend *trend, const Step *step) {
    guint cell = 0;
    g_ptr_array_find(trend->pivot->results->cells, build_at(step->history, step->build), &cell);
    return cell;
}

static void lay_out_answer(Document *document, const Trend *trend) {
    size_t changes = trend->changes->len, builds = trend->along->levels->len;
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    FOR_EACH (History, history, trend->histories) {
        char *name = (char *)metric_label(trend, history);
        if ((!changes || history->plateaus->len > 1) && !g_ptr_array_find(metrics, name, NULL))
            g_ptr_array_add(metrics, name);
    }
    g_autofree char *names = text_join_briefly(metrics);
    if (!changes) {
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "No lasting change in %s, over %zu build%s.", names,
                     builds, plural(builds));
        return;
    }
    const Step *step = &g_array_index(trend->changes, Step, trend->largest);
    const char *unit = measure_of(trend, step->history)->unit;
    document_add(document, ELEMENT_NOTE, TONE_ANSWER,
                 "%zu lasting change%s in %s, over %zu builds. %s at %s, where %s %s from %s to %s%s%s.",
                 changes, plural(changes), names, builds, changes > 1 ? "The largest is" : "It is",
                 build_at(step->history, step->build)->title, metric_label(trend, step->history),
                 step->after > step->before ? "rises" : "falls", quantity(step->before, unit).text,
                 quantity(step->after, unit).text, isnan(step->change.ratio) ? "" : ", or by ",
                 isnan(step->change.ratio) ? "" : quantity_change(step->change.ratio).text);
    document_point_to(document, cell_of(trend, step));
}

static void remark_on_blips(Document *document, const Trend *trend) {
    for (size_t i = 0; i < trend->recent->len; i++) {
        const Step *step = &g_array_index(trend->recent, Step, i);
        const char *unit = measure_of(trend, step->history)->unit;
        document_add(document, ELEMENT_ITEM, TONE_ALERT,
                     "Since %s, %s has been different: it is %s, and was %s. It takes %d builds to tell "
                     "whether that lasts.",
                     build_at(step->history, step->build)->title, metric_label(trend, step->history),
                     quantity(step->after, unit).text, quantity(step->before, unit).text, HISTORY_LASTING);
    }
    FOR_EACH (History, history, trend->histories) {
        g_autoptr(GPtrArray) passed = g_ptr_array_new();
        for (size_t i = 0, unsettled = history_unsettled(history); i < unsettled; i++)
            if (history->blips[i])
                g_ptr_array_add(passed, build_at(history, i)->title);
        g_autofree char *list = text_join_briefly(passed);
        if (passed->len)
            document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                         "These builds are ignored as blips, since their change in %s does not last: %s.",
                         metric_label(trend, history), list);
    }
}

static void begin_row(Table *table, const Trend *trend, const Step *step) {
    const Measure *measure = measure_of(trend, step->history);
    table_text(table, measure->name);
    table_text(table, build_at(step->history, step->build)->title);
    table_own_entry(table, cell_of(trend, step));
    table_text(table, base_unit(measure->unit));
    table_quantity(table, step->before, measure->unit);
    table_quantity(table, step->after, measure->unit);
}

static void lay_out_recent(Document *document, const Trend *trend) {
    static const Column columns[] = {
        {"metric"},    {"newest builds, from"},      {"unit", false, FOR_PROGRAMS}, {"before", true},
        {"now", true}, {"change", true, FOR_PEOPLE}, {"ratio", true, FOR_PROGRAMS}, {0}};
    Table *table = document_table(document, "recent", columns);
    table->audience = trend->recent->len ? FOR_ALL : FOR_PROGRAMS;
    for (size_t i = 0; i < trend->recent->len; i++) {
        const Step *step = &g_array_index(trend->recent, Step, i);
        begin_row(table, trend, step);
        table_number(table, step->change.ratio, quantity_change(step->change.ratio));
        table_number(table, step->change.ratio, (Phrase){""});
    }
}

static void add_change(Table *table, const Trend *trend, const Step *step) {
    begin_row(table, trend, step);
    table_change(table, &step->change);
    table_count(table, step->lasted);
    const char *first = name_at(trend, step->history, step->earliest);
    const char *last = name_at(trend, step->history, step->latest);
    g_autofree char *suspects = first == last ? g_strdup(first) : g_strconcat(first, " to ", last, NULL);
    table_text(table, suspects);
    table_text(table, level_at(trend, step->history, step->earliest));
    table_text(table, level_at(trend, step->history, step->latest));
}

void lay_out_trend(Document *document, const Trend *trend) {
    static const Column columns[] = {{"metric"},
                                     {"from"},
                                     {"unit", false, FOR_PROGRAMS},
                                     {"before", true},
                                     {"after", true},
                                     CHANGE_COLUMNS("95% interval"),
                                     {"lasted", true},
                                     {"suspects", false, FOR_PEOPLE},
                                     {"first_suspect", false, FOR_PROGRAMS},
                                     {"last_suspect", false, FOR_PROGRAMS},
                                     {0}};
    lay_out_answer(document, trend);
    remark_on_blips(document, trend);
    Table *table = document_table(document, "changes", columns);
    table->audience = trend->changes->len ? FOR_ALL : FOR_PROGRAMS;
    for (size_t i = 0; i < trend->changes->len; i++)
        add_change(table, trend, &g_array_index(trend->changes, Step, i));
    if (trend->changes->len)
        table_set_key(
            table,
            "Each build counts once, by the mean of its runs. With 95% confidence, the change came with one "
            "of the suspect builds. The interval of its size assumes that the named build is the right one.");
    lay_out_recent(document, trend);
}

static json_t *json_of_build(const Trend *trend, const History *history, size_t build) {
    return json_pack("{so so}", "levels", json_of_levels(build_at(history, build)->levels), "metric",
                     json_of_text(measure_of(trend, history)->name));
}

static json_t *json_of_steps(const Trend *trend, const GArray *steps) {
    json_t *list = json_array();
    for (size_t i = 0; i < steps->len; i++) {
        const Step *step = &g_array_index(steps, Step, i);
        json_t *entry = json_of_build(trend, step->history, step->build);
        json_object_set_new(entry, "before", json_of_number(step->before));
        json_object_set_new(entry, "after", json_of_number(step->after));
        json_add_ratio(entry, &step->change, "ci95");
        if (steps == trend->changes)
            json_object_set_new(entry, "suspects",
                                json_pack("[o o]",
                                          json_of_text(level_at(trend, step->history, step->earliest)),
                                          json_of_text(level_at(trend, step->history, step->latest))));
        json_array_append_new(list, entry);
    }
    return list;
}

json_t *json_of_trend(const Trend *trend) {
    json_t *blips = json_array();
    FOR_EACH (History, history, trend->histories)
        for (size_t i = 0; i < history->cells->len; i++)
            if (history->blips[i])
                json_array_append_new(blips, json_of_build(trend, history, i));
    return json_pack("{so so so}", "changes", json_of_steps(trend, trend->changes), "blips", blips, "recent",
                     json_of_steps(trend, trend->recent));
}
