#include "cli/present/findings.h"

#include "cli/present/verdict.h"
#include "ingest/base/text.h"

static const char *odd_clause(const Cell *cell) {
    if (cell->drops_odd)
        return ", odd runs left out";
    return cell->odd_count ? ", odd runs included" : "";
}

static Phrase quartiles_of(const Aggregate *aggregate) {
    return quantity_range(aggregate->estimate.quartiles[0], aggregate->estimate.quartiles[1],
                          aggregate->unit);
}

static void lay_out_figure(Document *document, const Cell *cell, const Repeats *repeats, bool median) {
    const Aggregate *primary = repeats->primary;
    if (!primary)
        return;
    const Estimate *estimate = &primary->estimate;
    size_t likely = repeats->runs_likely, sure = repeats->runs_sure;
    if (median && estimate->n > 1) {
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "The median of %s is %s (quartiles %s; n = %zu%s).",
                     primary->title, quantity(estimate->median, primary->unit).text,
                     quartiles_of(primary).text, estimate->n, odd_clause(cell));
        return;
    }
    if (estimate->n < 2) {
        document_add(document, ELEMENT_NOTE, TONE_ANSWER,
                     "%s is %s in one run, which gives no interval; collect five or more.", primary->title,
                     quantity(estimate->mean, primary->unit).text);
        return;
    }
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s is %s (95%% interval %s; n = %zu%s).",
                 primary->title, quantity(estimate->mean, primary->unit).text,
                 quantity_range(estimate_floor(estimate), estimate->high, primary->unit).text, estimate->n,
                 odd_clause(cell));
    if (estimate->sd == 0)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "Every run gives the same value, so the interval has no width; the log may be too "
                     "coarse to show their spread.");
    else if (likely > estimate->n)
        document_add(
            document, ELEMENT_ITEM, TONE_PLAIN,
            "An interval of ±1%% takes about %zu runs. With %zu runs, the chance of reaching it is 90%%.",
            likely, sure);
    else if (likely)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "That is within ±1%%, so no more runs are needed for it.");
}

void lay_out_runs_answer(Document *document, const Cell *cell, bool median) {
    size_t count = cell->rows->len;
    Repeats repeats = repeats_of(cell);
    lay_out_figure(document, cell, &repeats, median);
    if (count < 3)
        document_add(document, ELEMENT_NOTE, TONE_ANSWER,
                     "It takes at least 3 runs to find an odd one, and there %s.",
                     count == 1 ? "is 1" : "are 2");
    else if (cell->odd_count == 0)
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "None of the %zu runs is odd.", count);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GArray) reasons = anomalies_of(cell, i);
        if (reasons->len)
            document_add(document, ELEMENT_NOTE, TONE_ALERT, "Run %zu, %s, is odd.", i + 1,
                         cell_row(cell, i)->name);
        for (size_t r = 0; r < reasons->len; r++) {
            g_autofree char *sentence = anomaly_sentence(&g_array_index(reasons, Anomaly, r));
            document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", sentence);
        }
    }
    g_autoptr(GPtrArray) remarks = remarks_on(cell, &repeats);
    if (cell->odd_count && !cell->drops_odd)
        SAY(remarks, "--drop-odd gives the figures without the odd run%s.", plural(cell->odd_count));
    if (remarks->len && cell->odd_count)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Also:");
    document_items(document, remarks);
}

static void lay_out_aggregates(Document *document, const Cell *cell, bool median) {
    Audience of_mean = median ? FOR_PROGRAMS : FOR_ALL;
    Column columns[] = {{"metric", false, FOR_ALL},
                        {"scope", false, FOR_ALL},
                        {"unit", false, FOR_PROGRAMS},
                        {"n", true, FOR_ALL},
                        {"mean", true, of_mean},
                        {"sd", true, of_mean},
                        {"median", true, FOR_ALL},
                        {median ? "quartiles" : "95% interval", true, FOR_PEOPLE},
                        {"ci95_low", true, FOR_PROGRAMS},
                        {"ci95_high", true, FOR_PROGRAMS},
                        {median ? "quartile_low" : NULL, true, FOR_PROGRAMS},
                        {"quartile_high", true, FOR_PROGRAMS},
                        {0}};
    Table *table = document_table(document, "metrics", columns);
    FOR_EACH (Aggregate, aggregate, cell->aggregates) {
        const Estimate *estimate = &aggregate->estimate;
        table_text(table, aggregate->name);
        table_text(table, aggregate->scope);
        table_text(table, base_unit(aggregate->unit));
        table_count(table, estimate->n);
        table_quantity(table, estimate->mean, aggregate->unit);
        table_number(table, estimate->sd, quantity_like(estimate->sd, estimate->mean, aggregate->unit));
        table_quantity(table, estimate->median, aggregate->unit);
        Phrase interval = quantity_range(estimate_floor(estimate), estimate->high, aggregate->unit);
        table_range(table, estimate->low, estimate->high, median ? quartiles_of(aggregate) : interval);
        for (size_t i = 0; median && i < 2; i++)
            table_quantity(table, estimate->quartiles[i], aggregate->unit);
    }
}

void lay_out_runs(Document *document, const Cell *cell, bool median) {
    static const Column columns[] = {{"#", true, FOR_PEOPLE},
                                     {"run", false, FOR_ALL},
                                     {"metric", false, FOR_PROGRAMS},
                                     {"value", true, FOR_ALL},
                                     {"against the others", true, FOR_PEOPLE},
                                     {"duration", true, FOR_ALL},
                                     {"odd by", false, FOR_ALL},
                                     {0}};
    lay_out_aggregates(document, cell, median);
    document_add(document, ELEMENT_NOTE, TONE_PLAIN, "Each run's %s:", cell->primary);
    Table *table = document_table(document, "runs", columns);
    bool by_duration = g_str_equal(cell->primary, "duration");
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Oddness *run = &cell->oddness[i];
        g_autoptr(GString) kinds = g_string_new(run->level == OUTLIER_YES ? "level" : "");
        if (run->duration == OUTLIER_YES)
            text_list_add(kinds, ", ", "duration");
        if (run->shape.found)
            text_list_add(kinds, ", ", "shape");
        double ratio = ratio_to_others(cell, i, false);
        table_count(table, i + 1);
        table_text(table, cell_row(cell, i)->name);
        table_text(table, cell->primary);
        table_number(table, run->value,
                     by_duration ? quantity_like(run->value, cell->oddness[0].seconds, "s")
                                 : quantity(run->value, cell->primary_unit));
        table_number(table, ratio, quantity_change(ratio));
        table_number(table, by_duration ? NAN : run->seconds,
                     quantity_like(by_duration ? NAN : run->seconds, cell->oddness[0].seconds, "s"));
        table_text(table, kinds->str);
    }
}

json_t *json_of_runs(const Cell *cell) {
    json_t *runs = json_array();
    for (size_t i = 0; i < cell->rows->len; i++) {
        g_autoptr(GArray) reasons = anomalies_of(cell, i);
        json_t *list = json_array();
        for (size_t r = 0; r < reasons->len; r++) {
            static const char *const kinds[] = {"level", "duration", "shape"};
            const Anomaly *reason = &g_array_index(reasons, Anomaly, r);
            g_autofree char *sentence = anomaly_sentence(reason);
            json_array_append_new(list,
                                  json_pack("{ss so so so so so}", "kind", kinds[reason->kind], "from_s",
                                            json_of_number(reason->from), "to_s", json_of_number(reason->to),
                                            "value", json_of_number(reason->value), "usual",
                                            json_of_number(reason->usual), "text", json_of_text(sentence)));
        }
        json_array_append_new(runs,
                              json_pack("{so so so sb so}", "name", json_of_text(cell_row(cell, i)->name),
                                        "value", json_of_number(cell->oddness[i].value), "duration_s",
                                        json_of_number(cell->oddness[i].seconds), "odd",
                                        is_odd(&cell->oddness[i]), "reasons", list));
    }
    Repeats repeats = repeats_of(cell);
    size_t likely = repeats.runs_likely, sure = repeats.runs_sure;
    g_autoptr(GPtrArray) remarks = remarks_on(cell, &repeats);
    return json_pack("{so so so so so so}", "metric", json_of_text(cell->primary), "verdict",
                     json_of_consensus(cell, NULL), "runs", runs, "metrics", json_of_aggregates(cell),
                     "runs_for_1_percent",
                     likely ? json_pack("{sI sI}", "likely", (json_int_t)likely, "sure", (json_int_t)sure)
                            : json_null(),
                     "remarks", json_of_sentences(remarks));
}
