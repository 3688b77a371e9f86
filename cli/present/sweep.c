#include "cli/present/sweep.h"

#include "cli/present/sweep_answer.h"
#include "ingest/base/text.h"

void lay_out_sweep_answer(Document *document, const Sweep *sweep) {
    g_autoptr(GPtrArray) sentences = sweep_answer(sweep);
    g_autoptr(GString) answer = g_string_new("");
    FOR_EACH (char, sentence, sentences)
        g_string_append_printf(answer, "%s%s", answer->len ? " " : "", sentence);
    document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s", answer->str);
}

void lay_out_sweep(Document *document, const Sweep *sweep) {
    bool own_column =
        sweep->judged &&
        !text_is_one_of(sweep->judged->name, "duration|bandwidth|utilisation|bus_utilisation") &&
        !(sweep->reads_only && sweep->judges_traffic);
    const char *judged = sweep->judged ? sweep->judged->name : "",
               *unit = sweep->judged ? sweep->judged->unit : "1";
    const Column columns[] = {{sweep->factor, true, FOR_ALL},   {"n", true, FOR_ALL},
                              {"duration", true, FOR_ALL},      {"speed-up", true, FOR_ALL},
                              {"efficiency", true, FOR_ALL},    {"bandwidth", true, FOR_ALL},
                              {"utilisation", true, FOR_ALL},   {"bus_utilisation", true, FOR_ALL},
                              {judged, true, FOR_PEOPLE},       {"metric", false, FOR_PROGRAMS},
                              {"value", true, FOR_PROGRAMS},    {"95% interval", true, FOR_PEOPLE},
                              {"ci95_low", true, FOR_PROGRAMS}, {"ci95_high", true, FOR_PROGRAMS},
                              {"remark", false, FOR_PEOPLE},    {0}};
    Table *table = document_table(document, "points", columns);
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        const Estimate *value = &point->value;
        table_number(table, point->x, phrase("%s", query_label(sweep->results->query, point->level)));
        table_count(table, cell_kept(point->cell));
        table_quantity(table, point->seconds, "s");
        table_number(table, sweep_has_speedup(sweep) ? point->speedup.ratio : NAN,
                     phrase("%.2f×", point->speedup.ratio));
        table_quantity(table, sweep_has_speedup(sweep) && sweep->counts_workers ? point->efficiency : NAN,
                       "%");
        table_quantity(table, point->bandwidth.mean, "B/s");
        table_quantity(table, point->utilisation, "%");
        table_quantity(table, point->bus, "%");
        table_quantity(table, own_column ? value->mean : NAN, unit);
        table_text(table, judged);
        table_quantity(table, value->mean, unit);
        table_range(table, value->low, value->high, quantity_range(estimate_floor(value), value->high, unit));
        table_text(table, point == sweep->knee && !sweep_only_worsens(sweep) ? "saturates here"
                          : point != sweep->trough                           ? ""
                          : is_time(sweep->judged)                           ? "rises"
                                                                             : "falls");
    }
    if (!isnan(sweep_last(sweep)->value.low))
        table_set_key(table, phrase("The interval is that of %s.", judged).text);
    if (sweep->peak.rate > 0)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "The peak is %s: %s.",
                     quantity(sweep->peak.rate, "B/s").text, sweep->peak.source);
}

static json_t *json_of_x(const SweepPoint *point) {
    return !point                                                 ? json_null()
           : point->x == floor(point->x) && fabs(point->x) < 1e15 ? json_integer((json_int_t)point->x)
                                                                  : json_real(point->x);
}

static json_t *json_of_point(const SweepPoint *point) {
    return json_pack("{so so sI so so so so so so so so so}", "x", json_of_x(point), "level",
                     json_of_text(point->level), "n", (json_int_t)cell_kept(point->cell), "duration_s",
                     json_of_number(point->seconds), "speedup", json_of_number(point->speedup.ratio),
                     "speedup_ci95", json_of_range(point->speedup.low, point->speedup.high), "efficiency",
                     json_of_number(point->efficiency), "bandwidth", json_of_number(point->bandwidth.mean),
                     "utilisation", json_of_number(point->utilisation), "bus_utilisation",
                     json_of_number(point->bus), "value", json_of_number(point->value.mean), "ci95",
                     json_of_range(point->value.low, point->value.high));
}

json_t *json_of_sweep(const Sweep *sweep) {
    json_t *points = json_array();
    for (size_t i = 0; i < sweep->points->len; i++)
        json_array_append_new(points, json_of_point(sweep_point(sweep, i)));
    g_autoptr(GPtrArray) sentences = sweep_answer(sweep);
    json_t *fall =
        sweep->top ? json_pack("{so so so}", "from", json_of_x(sweep->top), "to", json_of_x(sweep->trough),
                               "ratio", json_of_number(sweep->trough->value.mean / sweep->top->value.mean))
                   : json_null();
    return json_pack("{so so so so so so sb so so}", "factor", json_of_text(sweep->factor), "metric",
                     json_of_text(sweep->judged ? sweep->judged->name : NULL), "speedup_from",
                     json_of_text(sweep->speed ? sweep->speed->name : "duration"), "points", points,
                     "saturates_at", json_of_x(sweep->knee), "fall", fall, "fixed_time", sweep->fixed_time,
                     "peak", json_of_peak(&sweep->peak), "answer", json_of_sentences(sentences));
}
