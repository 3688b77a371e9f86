// One incident: a panel for each series that explains it, in order of onset.
#include "plot/charts/registry.h"

#include "ingest/model/wall_clock.h"
#include "plot/mapping/samples.h"

#define LEAST_MARGIN_SAMPLES 20

// The incident with enough before and after it to show what is usual.
static Span span_around(const Incident *incident, const GPtrArray *story) {
    const Run *run = incident->analysis->run;
    Nanos from = incident->from, margin = incident->to - incident->from;
    FOR_EACH (Mover, mover, story) {
        from = MIN(from, mover->onset);
        margin = MAX(margin, LEAST_MARGIN_SAMPLES * sequence_step(&mover->signal->sequence));
    }
    return (Span){MAX(from - margin, run_begin(run)), MIN(incident->to + margin, run_end(run))};
}

static void add_tiers(Plot *plot, const Incident *incident, GPtrArray *story, Span shown) {
    const Style *style = &plot->figure->style;
    for (guint i = 0; i < story->len; i++) {
        const Metric *metric = ((Mover *)story->pdata[i])->signal->metric;
        if (is_hidden(style, incident->analysis->query, NULL, metric->name)) {
            g_ptr_array_remove_index(story, i--);
            continue;
        }
        Axis y = axis_from_zero(metric->name, metric->unit, false);
        y.unit_only = true;
        Trace *trace = samples_add(plot, incident->analysis, metric, plot_add_tier(plot, y, 0.3));
        if (!trace || style->xlim)
            continue;
        // What lies out of sight must not set the scale.
        Curve *curve = &trace->curve;
        size_t first = curve_index(curve, shown.start), end = curve_index(curve, shown.end - 1) + 1;
        *curve = (Curve){curve->edges + first, curve->values + first, end - first};
    }
}

static void mark_message(Plot *plot, const Message *message) {
    const Trace *first = plot_trace(plot, 0);
    g_autofree char *text = g_utf8_substring(message->signal->metric->name, 0,
                                             MIN(g_utf8_strlen(message->signal->metric->name, -1), 36));
    bool is_cut = strlen(text) < strlen(message->signal->metric->name);
    Guide guide = {.quantity = first->panel->x.quantity,
                   .value = samples_place(first, message->first),
                   .label = figure_text(plot->figure, "First “%s%s”", text, is_cut ? "…" : ""),
                   .ink = ink_line(BLUE, 0.75, DASH_DASHED),
                   .in_legend = true,
                   .vertical = true};
    g_array_append_val(plot->figure->guides, guide);
    legend_add(plot->figure->legend, SWATCH_LINE, guide.ink, guide.label);
}

static void write_caption(Figure *figure, const Incident *incident) {
    const Run *run = incident->analysis->run;
    g_string_printf(figure->caption, "The series that moved %s%s, %s%s%.10s (shaded), in order of onset.",
                    incident->name ? "in " : "in the incident", incident->name ? incident->name : "",
                    run_span(run, incident->from, incident->to).text,
                    run_has_date(run) && run_seconds(run) < to_seconds(DAY) ? " on " : "",
                    run_seconds(run) < to_seconds(DAY) ? run_stamp(run, incident->from).text : "");
    if (incident->messages->len) {
        const Signal *signal = g_array_index(incident->messages, Message, 0).signal;
        g_string_append_printf(figure->caption,
                               " The dashed line marks the first line like \"%s\" in that time.",
                               signal->metric->name);
    }
}

static bool draw_incident(Study *study, G_GNUC_UNUSED const Mapping *mapping, Drawing *drawing,
                          GError **error) {
    const PostMortem *post_mortem = study_post_mortem(study, error);
    if (!post_mortem)
        return false;
    const Incident *incident = post_mortem->incidents->len ? post_mortem->incidents->pdata[0] : NULL;
    g_autoptr(GPtrArray) story = incident ? incident_story(incident) : g_ptr_array_new();
    if (!incident || story->len == 0)
        return FAIL(error, "%s, so there is nothing to draw; 'plot timeline' draws any series",
                    incident ? "no series moved in that stretch" : "these logs have no incident");
    g_auto(Plot) plot = plot_new(study, drawing);
    Span shown = span_around(incident, story);
    add_tiers(&plot, incident, story, shown);
    if (!samples_add_panels(&plot, error))
        return false;
    for (guint i = 0; i < plot.traces->len; i++) {
        const Trace *trace = plot_trace(&plot, i);
        const char *name = query_label(incident->analysis->query, trace->metric->name);
        trace->panel->title = figure_text(plot.figure, "%s (%s)", name, mover_source(story->pdata[i]));
        if (plot.figure->style.xlim)
            continue;
        trace->panel->x.low = trace->panel->x.least = samples_place(trace, shown.start);
        trace->panel->x.high = trace->panel->x.most = samples_place(trace, shown.end - 1);
    }
    const Trace *first = plot_trace(&plot, 0);
    plot_shade(&plot, NO_PLACE,
               (Point){samples_place(first, incident->from), samples_place(first, incident->to - 1)},
               ink_fill(ORANGE, 0.25), incident->name ? incident->name : "Incident");
    if (incident->messages->len)
        mark_message(&plot, &g_array_index(incident->messages, Message, 0));
    write_caption(plot.figure, incident);
    return plot_draw(&plot, error);
}

const Chart incidents_chart = {.name = "incidents", .view = VIEW_RECORDINGS, .draw = draw_incident};
