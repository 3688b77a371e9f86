#include "cli/present/trend.h"

#include "ingest/base/text.h"

static const Plateau *plateau_at(const History *history, size_t index) {
    return &g_array_index(history->plateaus, Plateau, index);
}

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

static double last_level(const History *history) {
    return plateau_at(history, history->plateaus->len - 1)->level;
}

static void remark_on_blips(Document *document, const Trend *trend, const History *history) {
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    size_t unsettled = history_unsettled(history);
    const Measure *measure = pivot_metric(trend->pivot, history->metric);
    for (size_t i = 0; i < unsettled; i++)
        if (history->blips[i])
            g_ptr_array_add(passed, build_at(history, i)->title);
    g_autofree char *list = text_join_briefly(passed);
    if (unsettled < history->cells->len)
        document_add(document, ELEMENT_ITEM, TONE_ALERT,
                     "Since %s, %s has been different: it is %s, and was %s. It takes %d builds to tell "
                     "whether that lasts.",
                     build_at(history, unsettled)->title, measure->name,
                     quantity(history->values[unsettled], measure->unit).text,
                     quantity(last_level(history), measure->unit).text, HISTORY_LASTING);
    if (passed->len)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "These builds are ignored as blips, since their change in %s does not last: %s.",
                     measure->name, list);
}

static void lay_out_recent(Document *document, const Trend *trend) {
    static const Column columns[] = {
        {"metric"},    {"newest builds, from"},      {"unit", false, FOR_PROGRAMS}, {"before", true},
        {"now", true}, {"change", true, FOR_PEOPLE}, {"ratio", true, FOR_PROGRAMS}, {0}};
    Table *table = document_table(document, "recent", columns);
    FOR_EACH (History, history, trend->histories) {
        size_t unsettled = history_unsettled(history);
        if (unsettled == history->cells->len)
            continue;
        const Measure *measure = pivot_metric(trend->pivot, history->metric);
        double ratio = history->values[unsettled] / last_level(history);
        table_text(table, measure->name);
        table_text(table, build_at(history, unsettled)->title);
        table_text(table, base_unit(measure->unit));
        table_quantity(table, last_level(history), measure->unit);
        table_quantity(table, history->values[unsettled], measure->unit);
        table_number(table, ratio, quantity_change(ratio));
        table_number(table, ratio, (Phrase){""});
    }
    table->audience = table_rows(table) ? FOR_ALL : FOR_PROGRAMS;
}

static void add_rows(Table *table, const Trend *trend, const History *history) {
    const Measure *measure = pivot_metric(trend->pivot, history->metric);
    for (size_t i = 1; i < history->plateaus->len; i++) {
        const Plateau *plateau = plateau_at(history, i);
        const Contrast *change = &plateau->change;
        table_text(table, measure->name);
        table_text(table, build_at(history, plateau->from)->title);
        guint cell = 0;
        g_ptr_array_find(trend->pivot->results->cells, build_at(history, plateau->from), &cell);
        table_own_entry(table, cell);
        table_text(table, base_unit(measure->unit));
        table_quantity(table, plateau[-1].level, measure->unit);
        table_quantity(table, plateau->level, measure->unit);
        table_number(table, change->ratio, quantity_change(change->ratio));
        table_number(table, change->ratio, (Phrase){""});
        table_range(
            table, change->low, change->high,
            phrase("%s to %s", quantity_change(change->low).text, quantity_change(change->high).text));
        table_count(table, plateau->to - plateau->from);
        const char *first = name_at(trend, history, plateau->earliest),
                   *last = name_at(trend, history, plateau->latest);
        g_autofree char *suspects = first == last ? g_strdup(first) : g_strconcat(first, " to ", last, NULL);
        table_text(table, suspects);
        table_text(table, level_at(trend, history, plateau->earliest));
        table_text(table, level_at(trend, history, plateau->latest));
    }
}

void lay_out_trend(Document *document, const Trend *trend) {
    static const Column columns[] = {{"metric"},
                                     {"from"},
                                     {"unit", false, FOR_PROGRAMS},
                                     {"before", true},
                                     {"after", true},
                                     {"change", true, FOR_PEOPLE},
                                     {"ratio", true, FOR_PROGRAMS},
                                     {"95% interval", true, FOR_PEOPLE},
                                     {"ratio_low", true, FOR_PROGRAMS},
                                     {"ratio_high", true, FOR_PROGRAMS},
                                     {"lasted", true},
                                     {"suspects", false, FOR_PEOPLE},
                                     {"first_suspect", false, FOR_PROGRAMS},
                                     {"last_suspect", false, FOR_PROGRAMS},
                                     {0}};
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    size_t changes = 0, levels = trend->along->levels->len;
    FOR_EACH (History, history, trend->histories)
        changes += MAX(history->plateaus->len, 1) - 1;
    FOR_EACH (History, history, trend->histories) {
        char *name = (char *)pivot_metric(trend->pivot, history->metric)->name;
        if ((!changes || history->plateaus->len > 1) && !g_ptr_array_find(metrics, name, NULL))
            g_ptr_array_add(metrics, name);
    }
    g_autofree char *names = text_join_briefly(metrics);
    Phrase count =
        changes ? phrase("%zu lasting change%s", changes, plural(changes)) : (Phrase){"No lasting change"};
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s in %s, over %zu build%s.", count.text, names,
                 levels, plural(levels));
    FOR_EACH (History, history, trend->histories)
        remark_on_blips(document, trend, history);
    Table *table = document_table(document, "changes", columns);
    table->audience = changes ? FOR_ALL : FOR_PROGRAMS;
    FOR_EACH (History, history, trend->histories)
        add_rows(table, trend, history);
    if (changes)
        table_set_key(
            table,
            "Each build counts once, by the mean of its runs. With 95% confidence, the change came with one "
            "of the suspect builds. The interval of its size assumes that the named build is the right one.");
    lay_out_recent(document, trend);
}

static json_t *json_of_step(const Trend *trend, const History *history, size_t build, double before,
                            double after) {
    return json_pack("{so so so so}", "levels", json_of_levels(build_at(history, build)->levels), "metric",
                     json_of_text(pivot_metric(trend->pivot, history->metric)->name), "before",
                     json_of_number(before), "after", json_of_number(after));
}

static json_t *json_of_change(const Trend *trend, const History *history, const Plateau *plateau) {
    json_t *change = json_of_step(trend, history, plateau->from, plateau[-1].level, plateau->level);
    json_object_set_new(change, "ratio", json_of_number(plateau->change.ratio));
    json_object_set_new(change, "ci95", json_of_range(plateau->change.low, plateau->change.high));
    json_object_set_new(change, "suspects",
                        json_pack("[o o]", json_of_text(level_at(trend, history, plateau->earliest)),
                                  json_of_text(level_at(trend, history, plateau->latest))));
    return change;
}

json_t *json_of_trend(const Trend *trend) {
    json_t *changes = json_array(), *blips = json_array(), *recent = json_array();
    FOR_EACH (History, history, trend->histories) {
        const char *metric = pivot_metric(trend->pivot, history->metric)->name;
        for (size_t i = 1; i < history->plateaus->len; i++)
            json_array_append_new(changes, json_of_change(trend, history, plateau_at(history, i)));
        for (size_t i = 0; i < history->cells->len; i++)
            if (history->blips[i])
                json_array_append_new(blips, json_pack("{so so}", "levels",
                                                       json_of_levels(build_at(history, i)->levels), "metric",
                                                       json_of_text(metric)));
        size_t unsettled = history_unsettled(history);
        if (unsettled == history->cells->len)
            continue;
        json_t *step =
            json_of_step(trend, history, unsettled, last_level(history), history->values[unsettled]);
        json_object_set_new(step, "ratio", json_of_number(history->values[unsettled] / last_level(history)));
        json_array_append_new(recent, step);
    }
    return json_pack("{so so so}", "changes", changes, "blips", blips, "recent", recent);
}
