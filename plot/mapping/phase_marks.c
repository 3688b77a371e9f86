#include "plot/mapping/samples.h"

#include "plot/layout/marks.h"
#include "stats/time/phases.h"

// The fullest of its names that fits above the phase.
static void name_phase(Scene *scene, const Trace *trace, double peak, const Phase *phase) {
    const Panel *panel = trace->panel;
    const Metric *metric = trace->metric;
    double left = panel_x(panel, fmax(samples_place(trace, phase->start), panel->x.low));
    double right = panel_x(panel, fmin(samples_place(trace, phase->end - 1), panel->x.high));
    if (right <= left)
        return;
    double mean = metric_mean(metric, phase->start, phase->end), share = mean / peak;
    Phrase level = quantity(mean, metric->unit);
    // A number without a unit must say what it is.
    if (g_str_equal(metric->unit, "1"))
        level = phrase("%.50s %.25s", metric->label, level.text);
    const char *brief = phase->name ? phase->name : level.text;
    g_autofree char *full = NULL;
    if (phase->name)
        full = g_strdup_printf("%s, %s", phase->name, level.text);
    else if (phase->verdict.kind == VERDICT_IDLE)
        brief = "idle";
    else if (share > 0 && g_str_equal(metric->unit, "B/s"))
        full = g_strdup_printf("%s, %.0f%% of peak", level.text, 100 * share);
    const char *choices[] = {full ? full : brief, brief};
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && (!isnan(mean) || phase->name); i++) {
        if (scene_text_width(scene, choices[i]) + 2 * scene->pen > right - left)
            continue;
        scene_text(scene, choices[i], (left + right) / 2, panel->area.y - 1.3 * scene->line, 0.5);
        double rule = panel->area.y - 0.25 * scene->line;
        scene_line(scene, (Point){left + scene->pen, rule}, (Point){right - scene->pen, rule},
                   ink_line(MID_GREY, 0.5, DASH_SOLID));
        return;
    }
    if (phase->name)
        warnings_add(scene->warnings, WARN_FIGURE_ROOM,
                     "some marks are too short for their names to fit above them; use --wide, or crop with "
                     "--from and --to");
}

GArray *shade_idleness(Plot *plot, const Trace *trace) {
    g_autoptr(GArray) idle = find_idle_stretches(trace->analysis);
    GArray *stretches = points_new();
    for (guint i = 0; i < idle->len; i++) {
        const Episode *episode = &g_array_index(idle, Episode, i);
        Point stretch = {samples_place(trace, episode->start), samples_place(trace, episode->end - 1)};
        if (stretch.y - stretch.x <= (trace->panel->x.high - trace->panel->x.low) / 100)
            continue;
        plot_shade(plot, NO_PLACE, stretch, ink_fill(PALE_GREY, 1), "Cores idle");
        g_array_append_val(stretches, stretch);
    }
    return stretches;
}

void shade_windows(Plot *plot) {
    const GPtrArray *named = plot->study->plan.window.named;
    for (size_t i = 0; named && named->len && i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        g_autoptr(GArray) spans = run_spans(trace->analysis->run);
        bool is_first = i == 0 || trace->facet != plot_trace(plot, i - 1)->facet;
        for (guint w = 0; is_first && w < spans->len; w++) {
            Span span = g_array_index(spans, Span, w);
            plot_shade(plot, trace->facet,
                       (Point){samples_place(trace, span.start), samples_place(trace, span.end - 1)},
                       ink_fill(ORANGE, 0.25), NULL);
        }
    }
}

void veil_stretches(Figure *figure, const GArray *stretches) {
    for (size_t i = 0; i < stretches->len; i++) {
        Point stretch = g_array_index(stretches, Point, i);
        FOR_EACH (Panel, panel, figure->panels)
            draw_span(figure, panel, stretch.x, stretch.y, ink_fill(PALE_GREY, 0.55));
    }
}

void draw_phase_edge(const Trace *trace, const Panel *panel, Figure *figure, Nanos time) {
    double x = panel_x(panel, samples_place(trace, time)), bottom = panel->area.y + panel->area.height;
    double top = panel->headroom > 0 ? panel_y(panel, panel->headroom_over) : panel->area.y;
    if (x > panel->area.x && x < panel->area.x + panel->area.width)
        scene_line(figure->scene, (Point){x, top}, (Point){x, bottom}, ink_line(0x404040, 0.5, DASH_DOTTED));
}

void draw_phases(Figure *figure, const GArray *phases, const Trace *trace, double peak) {
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        FOR_EACH (Panel, panel, figure->panels)
            if (i)
                draw_phase_edge(trace, panel, figure, phase->start);
        name_phase(figure->scene, trace, peak, phase);
    }
}
