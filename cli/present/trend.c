#include "cli/present/trend.h"

#include "ingest/base/text.h"

static const Plateau *plateau_at(const History *history, size_t index) {
    return &g_array_index(history->plateaus, Plateau, index);
}

static const Cell *build_at(const History *history, size_t index) {
    return history->cells->pdata[index];
}

static void remark_on_blips(Document *document, const Trend *trend, const History *history) {
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    size_t settled = history->cells->len;
    const char *name = pivot_metric(trend->pivot, history->metric)->name;
    while (settled > 0 && history->blips[settled - 1])
        settled--;
    for (size_t i = 0; i < settled; i++)
        if (history->blips[i])
            g_ptr_array_add(passed, build_at(history, i)->title);
    g_autofree char *list = text_join_briefly(passed);
    if (passed->len)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "Passed over as blips in %s: %s.", name, list);
    if (settled < history->cells->len)
        document_add(
            document, ELEMENT_ITEM, TONE_PLAIN,
            "Since %s, %s stands apart by %s; it takes %d levels to tell whether that lasts.",
            build_at(history, settled)->title, name,
            quantity_change(history->values[settled] / plateau_at(history, history->plateaus->len - 1)->level)
                .text,
            HISTORY_LASTING);
}

static void add_rows(Table *table, const Trend *trend, const History *history) {
    const Measure *measure = pivot_metric(trend->pivot, history->metric);
    for (size_t i = 1; i < history->plateaus->len; i++) {
        const Plateau *plateau = plateau_at(history, i);
        const Contrast *change = &plateau->change;
        table_text(table, measure->name);
        table_text(table, build_at(history, plateau->from)->title);
        table_text(table, base_unit(measure->unit));
        table_quantity(table, plateau[-1].level, measure->unit);
        table_quantity(table, plateau->level, measure->unit);
        table_number(table, change->ratio, quantity_change(change->ratio));
        table_number(table, change->ratio, (Phrase){""});
        table_range(
            table, change->low, change->high,
            phrase("%s to %s", quantity_change(change->low).text, quantity_change(change->high).text));
        table_count(table, plateau->to - plateau->from);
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
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, "Over %zu level%s of %s, %s %s shown in %s.", levels,
                 plural(levels), trend->along->name,
                 changes ? phrase("%zu lasting change%s", changes, plural(changes)).text
                         : "no lasting change",
                 changes > 1 ? "are" : "is", names);
    FOR_EACH (History, history, trend->histories)
        remark_on_blips(document, trend, history);
    Table *table = document_table(document, "changes", columns);
    table->audience = changes ? FOR_ALL : FOR_PROGRAMS;
    FOR_EACH (History, history, trend->histories)
        add_rows(table, trend, history);
    if (changes)
        document_add(
            document, ELEMENT_NOTE, TONE_PLAIN,
            "Each level of %s counts once, by its mean. An interval takes the change's place as known.",
            trend->along->name);
}

json_t *json_of_trend(const Trend *trend) {
    json_t *changes = json_array(), *blips = json_array();
    FOR_EACH (History, history, trend->histories) {
        const char *metric = pivot_metric(trend->pivot, history->metric)->name;
        for (size_t i = 1; i < history->plateaus->len; i++) {
            const Plateau *plateau = plateau_at(history, i);
            json_array_append_new(changes, json_pack("{so so so so so so}", "levels",
                                                     json_of_levels(build_at(history, plateau->from)->levels),
                                                     "metric", json_of_text(metric), "ratio",
                                                     json_of_number(plateau->change.ratio), "ci95",
                                                     json_of_range(plateau->change.low, plateau->change.high),
                                                     "before", json_of_number(plateau[-1].level), "after",
                                                     json_of_number(plateau->level)));
        }
        for (size_t i = 0; i < history->cells->len; i++)
            if (history->blips[i])
                json_array_append_new(blips, json_pack("{so so}", "levels",
                                                       json_of_levels(build_at(history, i)->levels), "metric",
                                                       json_of_text(metric)));
    }
    return json_pack("{so so}", "changes", changes, "blips", blips);
}
