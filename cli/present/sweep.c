#include "cli/present/findings.h"

#include "ingest/base/text.h"

static const char *remark_on(const Sweep *sweep, const SweepPoint *point) {
    if (point == sweep->knee && !sweep_only_worsens(sweep))
        return "saturates here";
    if (point != sweep->trough)
        return "";
    if (sweep_fall_is_untested(sweep))
        return aggregate_is_time(sweep->judged) ? "may rise" : "may fall";
    return aggregate_is_time(sweep->judged) ? "rises" : "falls";
}

static void add_point(Table *table, const Sweeps *sweeps, const Sweep *sweep, const SweepPoint *point) {
    const Query *query = sweep->results->query;
    const char *judged = sweep->judged ? sweep->judged->name : "";
    const char *unit = sweep->judged ? sweep->judged->unit : "1";
    bool has_own_column = !text_is_one_of(judged, "duration|bandwidth|utilisation|bus_utilisation") &&
                          !(sweep->reads_only && sweep->follows_traffic);
    const Estimate *value = &point->value;
    FOR_EACH (Factor, factor, sweeps->others)
        table_text(table, levels_get(point->cell->levels, factor->name));
    table_number(table, point->x, phrase("%s", query_label(query, point->level)));
    table_own_entry(table, point->index);
    table_count(table, cell_kept(point->cell));
    table_quantity(table, point->seconds, "s");
    Contrast none = contrast_of(NULL, 0, NULL, 0);
    Contrast speedup = sweep_has_speedup(sweep) ? point->speedup : none;
    Contrast efficiency = sweep_has_speedup(sweep) && sweep->counts_workers ? point->efficiency : none;
    table_number(table, speedup.ratio, phrase("%.2f×", speedup.ratio));
    table_number(table, speedup.low, phrase("%.2f to %.2f", speedup.low, speedup.high));
    table_quantity(table, efficiency.ratio, "%");
    table_number(table, efficiency.low,
                 phrase("%.0f to %.0f%%", 100 * efficiency.low, 100 * efficiency.high));
    table_quantity(table, point->bandwidth.mean, "B/s");
    table_quantity(table, point->utilisation, "%");
    table_quantity(table, point->bus, "%");
    table_quantity(table, has_own_column ? value->mean : NAN, unit);
    table_text(table, judged);
    table_quantity(table, value->mean, unit);
    table_range(table, value->low, value->high, quantity_range(estimate_floor(value), value->high, unit));
    table_text(table, remark_on(sweep, point));
    double ends[] = {speedup.low, speedup.high, efficiency.low, efficiency.high};
    for (size_t end = 0; end < G_N_ELEMENTS(ends); end++)
        table_quantity(table, ends[end], "1");
}

void lay_out_sweeps(Document *document, const Sweeps *sweeps) {
    const Sweep *sweep = sweeps->lines->pdata[0];
    const char *judged = sweep->judged ? sweep->judged->name : "";
    const Column figures[] = {{sweep->factor, true, FOR_ALL},
                              {"n", true, FOR_ALL},
                              {"duration", true, FOR_ALL},
                              {"speed-up", true, FOR_ALL},
                              {"95% interval", true, FOR_PEOPLE},
                              {"efficiency", true, FOR_ALL},
                              {"95% interval", true, FOR_PEOPLE},
                              {"bandwidth", true, FOR_ALL},
                              {"utilisation", true, FOR_ALL},
                              {"bus_utilisation", true, FOR_ALL},
                              {judged, true, FOR_PEOPLE},
                              {"metric", false, FOR_PROGRAMS},
                              {"value", true, FOR_PROGRAMS},
                              {"95% interval", true, FOR_PEOPLE},
                              {"ci95_low", true, FOR_PROGRAMS},
                              {"ci95_high", true, FOR_PROGRAMS},
                              {"remark", false, FOR_PEOPLE},
                              {"speedup_low", true, FOR_PROGRAMS},
                              {"speedup_high", true, FOR_PROGRAMS},
                              {"efficiency_low", true, FOR_PROGRAMS},
                              {"efficiency_high", true, FOR_PROGRAMS}};
    g_autoptr(GArray) columns = g_array_new(true, false, sizeof(Column));
    FOR_EACH (Factor, factor, sweeps->others)
        g_array_append_val(columns, ((Column){factor->name}));
    g_array_append_vals(columns, figures, G_N_ELEMENTS(figures));
    Table *table = document_table(document, "points", &g_array_index(columns, Column, 0));
    FOR_EACH (Sweep, line, sweeps->lines)
        for (size_t i = 0; i < line->points->len; i++)
            add_point(table, sweeps, line, sweep_point(line, i));
    if (!isnan(sweep_last(sweep)->value.low))
        table_set_key(table, phrase("The last interval is that of %s.", judged).text);
    if (sweep->peak.rate > 0 && sweep->results->query->level_peaks->len == 0)
        document_add(document, ELEMENT_NOTE, TONE_PLAIN, "The peak is %s: %s.",
                     quantity(sweep->peak.rate, "B/s").text, sweep->peak.source);
}

static json_t *json_of_x(const SweepPoint *point) {
    if (!point)
        return json_null();
    bool whole = point->x == floor(point->x) && fabs(point->x) < 1e15;
    return whole ? json_integer((json_int_t)point->x) : json_real(point->x);
}

static json_t *json_of_point(const SweepPoint *point) {
    return json_pack("{so so sI so so so so so so so so so so}", "x", json_of_x(point), "level",
                     json_of_text(point->level), "n", (json_int_t)cell_kept(point->cell), "duration_s",
                     json_of_number(point->seconds), "speedup", json_of_number(point->speedup.ratio),
                     "speedup_ci95", json_of_range(point->speedup.low, point->speedup.high), "efficiency",
                     json_of_number(point->efficiency.ratio), "efficiency_ci95",
                     json_of_range(point->efficiency.low, point->efficiency.high), "bandwidth",
                     json_of_number(point->bandwidth.mean), "utilisation", json_of_number(point->utilisation),
                     "bus_utilisation", json_of_number(point->bus), "value",
                     json_of_number(point->value.mean), "ci95",
                     json_of_range(point->value.low, point->value.high));
}

static json_t *json_of_sweep(const Sweep *sweep) {
    json_t *points = json_array();
    for (size_t i = 0; i < sweep->points->len; i++)
        json_array_append_new(points, json_of_point(sweep_point(sweep, i)));
    g_autoptr(GPtrArray) sentences = sweep_answer(sweep);
    json_t *fall = sweep->top ? json_pack("{sb so so so}", "tested", !sweep_fall_is_untested(sweep), "from",
                                          json_of_x(sweep->top), "to", json_of_x(sweep->trough), "ratio",
                                          json_of_number(sweep->fall))
                              : json_null();
    return json_pack("{so so so so so so sb so so}", "factor", json_of_text(sweep->factor), "metric",
                     json_of_text(sweep->judged ? sweep->judged->name : NULL), "speedup_from",
                     json_of_text(sweep->speed ? sweep->speed->name : "duration"), "points", points,
                     "saturates_at", json_of_x(sweep->knee), "fall", fall, "fixed_time", sweep->fixed_time,
                     "peak", json_of_peak(&sweep->peak), "answer", json_of_sentences(sentences));
}

json_t *json_of_sweeps(const Sweeps *sweeps) {
    if (sweeps->others->len == 0)
        return json_of_sweep(sweeps->lines->pdata[0]);
    json_t *lines = json_array();
    FOR_EACH (Sweep, sweep, sweeps->lines) {
        json_t *levels = json_object(), *line = json_pack("{so}", "levels", levels);
        FOR_EACH (Factor, factor, sweeps->others)
            json_object_set_new(levels, factor->name,
                                json_of_text(levels_get(sweep_last(sweep)->cell->levels, factor->name)));
        json_object_update_new(line, json_of_sweep(sweep));
        json_array_append_new(lines, line);
    }
    return json_pack("{so so}", "factor", json_of_text(((Sweep *)sweeps->lines->pdata[0])->factor), "lines",
                     lines);
}
