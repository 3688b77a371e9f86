#include "cli/present/explorer.h"

#include "cli/present/json.h"
#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"
#include "plot/layout/marks.h"
#include "plot/mapping/samples.h"
#include "stats/math/spread.h"
#include "stats/run/analysis.h"

#define MOST_PANELS_SHOWN 6
// Values in all lines of a chart together; it keeps the page to a megabyte or two.
#define TIMELINE_VALUES 150000
#define HEAT_VALUES 50000
#define RECORDING_VALUES 400000
#define MOST_SERIES_HELD 2000
#define LEAST_VALUES 40

static json_t *json_of_run(const Cell *cell, size_t index, size_t group, bool clock) {
    const Run *run = cell_analysis(cell, index)->run;
    const Oddness *oddness = &cell->oddness[index];
    json_t *entry =
        json_pack("{so sI sb so}", "name", json_of_text(cell->rows->len > 1 ? run->name : run_title(run)),
                  "group", (json_int_t)group, "odd", is_odd(oddness), "id", json_of_text(run->name));
    if (oddness->shape.found)
        json_object_set_new(entry, "window",
                            json_pack("[ff]", to_seconds(warp_to_run(&oddness->warp, oddness->shape.from)),
                                      to_seconds(warp_to_run(&oddness->warp, oddness->shape.to))));
    // In seconds since 1970 on the run's own wall clock, apart so that no digit is lost.
    if (run_shows_clock(run, clock) && !run_skips_time(run))
        json_object_set_new(entry, "clock",
                            json_pack("[If]",
                                      (json_int_t)run->start / SECOND + zone_offset_at(run->zone, run->start),
                                      to_seconds(run->start % SECOND)));
    return entry;
}

static json_t *json_of_frame(const Study *study, bool clock) {
    json_t *groups = json_array(), *runs = json_array();
    FOR_EACH (Cell, cell, study->results->cells) {
        for (size_t i = 0; i < cell->rows->len; i++)
            json_array_append_new(runs, json_of_run(cell, i, json_array_size(groups), clock));
        json_array_append_new(groups, json_pack("{so so}", "name", json_of_text(cell->title), "levels",
                                                json_of_levels(cell->levels)));
    }
    return json_pack("{so so s[] s[]}", "groups", groups, "runs", runs, "phases", "highlights");
}

static void add_line(json_t *lines, const Metric *metric, const char *label, size_t run, double divisor,
                     size_t most) {
    if (!metric || !metric->timed || metric->per_run)
        return;
    json_t *line = json_of_steps(metric_curve(metric), divisor, most, NULL);
    json_object_set_new(line, "run", json_integer((json_int_t)run));
    if (label)
        json_object_update_new(
            line, json_pack("{so so}", "label", json_of_text(label), "metric", json_of_text(metric->name)));
    json_array_append_new(lines, line);
}

// Alone, a run has room for its reads and writes too.
static json_t *json_of_panel(const Study *study, const Metric *model, size_t most) {
    Analysis *first = study->analyses->pdata[0];
    Prefix prefix = quantity_prefix(spread_of_stream(metric_stream(model)).p95, model->unit);
    json_t *lines = json_array();
    bool alone = study->analyses->len == 1;
    size_t run = 0;
    FOR_EACH (Cell, cell, study->results->cells)
        FOR_EACH (Row, row, cell->rows)
            add_line(lines, analysis_metric(row->analysis, model->name), alone ? model->label : NULL, run++,
                     prefix.divisor, most);
    if (alone && g_str_equal(model->name, "bandwidth") && first->query->names->len == 0) {
        add_line(lines, analysis_metric(first, "bandwidth.read"), "Read", 0, prefix.divisor, most);
        add_line(lines, analysis_metric(first, "bandwidth.write"), "Write", 0, prefix.divisor, most);
    }
    json_t *panel =
        json_pack("{so so so so}", "title", json_of_text(model->label), "unit",
                  json_of_text(prefix.unit.text), "metric", json_of_text(model->name), "lines", lines);
    if (text_is_one_of(model->name, "bandwidth|bandwidth.read") && first->peak.rate > 0 &&
        study->plan.query.level_peaks->len == 0)
        json_object_set_new(panel, "guide",
                            json_pack("{sf so}", "value", first->peak.rate / prefix.divisor, "label",
                                      json_of_text(peak_label(&first->peak).text)));
    return panel;
}

static void add_highlight(json_t *data, const char *label, Nanos from, Nanos to) {
    json_array_append_new(json_object_get(data, "highlights"),
                          json_pack("{so sf sf}", "label", json_of_text(label), "from", to_seconds(from),
                                    "to", to_seconds(to)));
}

// The places that the verdict speaks of.
static void add_phases(json_t *data, const Summary *summary, const Metric *primary) {
    for (size_t i = 0; summary->phases->len <= 200 && i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        Phrase level = quantity(metric_mean(primary, phase->start, phase->end), primary->unit);
        g_autofree char *label = phase->verdict.kind == VERDICT_IDLE && !phase->name ? g_strdup("idle")
                                 : phase->name ? g_strconcat(phase->name, ", ", level.text, NULL)
                                               : g_strdup(level.text);
        if (summary->phases->len > 1 || phase->name)
            json_array_append_new(json_object_get(data, "phases"),
                                  json_pack("{so ss sf sf}", "label", json_of_text(label), "verdict",
                                            verdict_name(phase->verdict.kind), "from",
                                            to_seconds(phase->start), "to", to_seconds(phase->end)));
        if (summary->phases->len > 1 && verdict_blames_memory(phase->verdict.kind) &&
            json_array_size(json_object_get(data, "highlights")) < 3)
            add_highlight(data,
                          phrase("%s, %s", verdict_name(phase->verdict.kind),
                                 run_span(summary->analysis->run, phase->start, phase->end).text)
                              .text,
                          phase->start, phase->end);
    }
    size_t top = spread_highest(metric_curve(primary));
    add_highlight(data, "the highest sample", primary->edges[top], primary->edges[top + 1]);
}

// Cells may have been measured in different ways, so each one's first metric comes before anyone's further
// ones.
static GPtrArray *choose_metrics(const Study *study) {
    GPtrArray *metrics = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (int further = 0; further < 2; further++) {
        FOR_EACH (Cell, cell, study->results->cells) {
            g_autoptr(GPtrArray) own = timeline_metrics(cell_analysis(cell, 0));
            for (size_t i = 0; i < (further ? own->len : MIN(own->len, 1)); i++) {
                Metric *metric = own->pdata[i];
                bool is_part = i > 0 && study->plan.query.by && strchr(metric->name, '@');
                bool has_samples = metric->timed && !metric->per_run && metric->samples > 1;
                if (has_samples && !is_part && metrics->len < MOST_PANELS_SHOWN &&
                    g_hash_table_add(listed, metric->name))
                    g_ptr_array_add(metrics, metric);
            }
        }
    }
    return metrics;
}

json_t *explorer_timeline(Study *study, bool clock) {
    g_autoptr(GPtrArray) metrics = choose_metrics(study);
    if (metrics->len == 0)
        return NULL;
    const Metric *primary = metrics->pdata[0];
    json_t *data = json_of_frame(study, clock), *panels = json_array();
    size_t lines = study->analyses->len == 1 ? metrics->len + 2 : metrics->len * study->analyses->len;
    FOR_EACH (Metric, metric, metrics)
        json_array_append_new(panels,
                              json_of_panel(study, metric, MAX(TIMELINE_VALUES / lines, LEAST_VALUES)));
    json_object_set_new(data, "panels", panels);
    if (study->plan.query.names->len)
        json_object_set_new(data, "named", json_of_sentences(study->plan.query.names));
    if (study->analyses->len == 1)
        add_phases(data, study_summaries(study)->pdata[0], primary);
    return data;
}

static bool tells_of(const Incident *incident, const char *name) {
    g_autoptr(GPtrArray) story = incident_story(incident);
    FOR_EACH (Mover, mover, story)
        if (g_str_equal(mover->signal->metric->name, name))
            return true;
    return false;
}

// A series keeps its detail around the incidents that it explains.
static json_t *json_of_signal(const Signal *signal, const Metric *metric, const GPtrArray *incidents,
                              size_t most) {
    g_autoptr(GArray) fine = g_array_new(false, false, sizeof(Span));
    FOR_EACH (Incident, incident, incidents) {
        Nanos margin = MAX(incident->to - incident->from, 30 * sequence_step(&signal->sequence));
        if (tells_of(incident, metric->name))
            g_array_append_val(fine, ((Span){incident->from - margin, incident->to + margin}));
    }
    // Not kept in the metric, since there may be hundreds.
    g_autofree double *values = metric_samples(metric);
    Curve curve = {metric->edges, values, metric->samples};
    Prefix prefix = quantity_prefix(spread_of(&curve).max, metric->unit);
    json_t *line = json_of_steps(&curve, prefix.divisor, most, fine);
    g_autofree char *source = g_path_get_basename(metric_track(metric)->path);
    json_object_update_new(line,
                           json_pack("{si so so so}", "run", 0, "label", json_of_text(metric->name), "metric",
                                     json_of_text(metric->name), "source", json_of_text(source)));
    return json_pack("{so so so s[o] sf sb}", "title", json_of_text(metric->name), "unit",
                     json_of_text(prefix.unit.text), "metric", json_of_text(metric->name), "lines", line,
                     "least", signal->floors.least / prefix.divisor, "raw", signal->kind == SIGNAL_RAW);
}

// One of each name: those that explain an incident, then those that bwlens knows, then the rest.
static GPtrArray *choose_signals(const PostMortem *post_mortem, const GPtrArray *incidents) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    FOR_EACH (Incident, incident, incidents) {
        g_autoptr(GPtrArray) story = incident_story(incident);
        FOR_EACH (Mover, mover, story)
            g_ptr_array_add(all, (void *)mover->signal);
    }
    for (SignalKind kind = SIGNAL_OWN; kind <= SIGNAL_LINES; kind++)
        FOR_EACH (Signal, signal, post_mortem->signals)
            if (signal->kind == kind &&
                (kind != SIGNAL_LINES || g_str_equal(signal->metric->name, EVENT_LINES)))
                g_ptr_array_add(all, signal);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *chosen = g_ptr_array_new();
    FOR_EACH (Signal, signal, all)
        if (chosen->len < MOST_SERIES_HELD && g_hash_table_add(names, signal->metric->name))
            g_ptr_array_add(chosen, signal);
    return chosen;
}

static json_t *json_of_names(const Incident *incident) {
    g_autoptr(GPtrArray) story = incident_story(incident);
    json_t *names = json_array();
    FOR_EACH (Mover, mover, story)
        json_array_append_new(names, json_of_text(mover->signal->metric->name));
    return names;
}

json_t *explorer_recording(Study *study, const PostMortem *post_mortem) {
    Analysis *analysis = study->analyses->pdata[0];
    g_autoptr(GPtrArray) incidents =
        array_slice(post_mortem->incidents, 0, MIN(post_mortem->incidents->len, MOST_INCIDENTS_EXPLORED));
    g_autoptr(GPtrArray) signals = choose_signals(post_mortem, incidents);
    json_t *data = json_of_frame(study, true), *panels = json_array(),
           *highlights = json_object_get(data, "highlights");
    FOR_EACH (Signal, signal, signals) {
        // Of several tools that give it, the one that the command under the figure would draw.
        const Metric *metric = analysis_metric(analysis, signal->metric->name);
        json_array_append_new(panels,
                              json_of_signal(signal, metric && metric_track(metric) ? metric : signal->metric,
                                             incidents, MAX(RECORDING_VALUES / signals->len, LEAST_VALUES)));
    }
    FOR_EACH (Incident, incident, incidents) {
        add_highlight(data,
                      incident->name ? incident->name
                                     : run_span(analysis->run, incident->from, incident->to).text,
                      incident->from, incident->to);
        json_object_set_new(json_array_get(highlights, json_array_size(highlights) - 1), "series",
                            json_of_names(incident));
    }
    json_t *shown = incidents->len ? json_of_names(incidents->pdata[0]) : json_array();
    if (json_array_size(shown) == 0) {
        g_autoptr(GPtrArray) usual = timeline_metrics(analysis);
        FOR_EACH (Metric, metric, usual)
            json_array_append_new(shown, json_of_text(metric->name));
    }
    json_object_update_new(data, json_pack("{so so}", "panels", panels, "shown", shown));
    return data;
}

json_t *explorer_heat_map(Study *study, const GPtrArray *parts, bool clock) {
    const Metric *first = parts->pdata[0];
    const char *scope = NULL;
    g_autofree char *title = quantity_of_part(first);
    g_autofree char *name = metric_name_split(first->name, &scope);
    Prefix prefix = quantity_prefix(spread_of_stream(metric_stream(first)).max, first->unit);
    json_t *data = json_of_frame(study, clock), *lines = json_array();
    FOR_EACH (Metric, part, parts)
        add_line(lines, part, part->scope, 0, prefix.divisor, MAX(HEAT_VALUES / parts->len, LEAST_VALUES));
    json_object_set_new(data, "panels",
                        json_pack("[{so so so so sb}]", "title", json_of_text(title), "unit",
                                  json_of_text(prefix.unit.text), "metric", json_of_text(name), "lines",
                                  lines, "heat", true));
    return data;
}
