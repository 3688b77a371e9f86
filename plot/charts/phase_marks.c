#include "plot/charts/phase_marks.h"

#include "plot/layout/marks.h"

// The fullest of its names that fits above the phase.
static void name_phase(Scene *scene, const Panel *panel, const Metric *metric, double peak,
                       const Phase *phase) {
    double left = panel_x(panel, fmax(to_seconds(phase->start), panel->x.low)),
           right = panel_x(panel, fmin(to_seconds(phase->end), panel->x.high));
    if (right <= left)
        return;
    double mean = metric_mean(metric, phase->start, phase->end), share = mean / peak;
    Phrase level = quantity(mean, metric->unit);
    bool idle = phase->verdict.kind == VERDICT_IDLE && !phase->name,
         of_peak = share > 0 && g_str_equal(metric->unit, "B/s");
    g_autofree char *full = phase->name ? g_strdup_printf("%s, %s", phase->name, level.text)
                            : of_peak   ? g_strdup_printf("%s, %.0f%% of peak", level.text, 100 * share)
                                        : g_strdup(level.text);
    const char *choices[] = {idle ? "idle" : full, idle ? "idle" : phase->name ? phase->name : level.text};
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

GArray *visible_idleness(Analysis *analysis, const Axis *time) {
    GArray *stretches = find_idle_stretches(analysis);
    guint kept = 0;
    for (guint i = 0; i < stretches->len; i++) {
        Episode stretch = g_array_index(stretches, Episode, i);
        if (to_seconds(stretch.end - stretch.start) > (time->high - time->low) / 100)
            g_array_index(stretches, Episode, kept++) = stretch;
    }
    return g_array_set_size(stretches, kept);
}

void mute_stretches(Figure *figure, const GArray *stretches, bool behind) {
    for (size_t i = 0; i < stretches->len; i++) {
        const Episode *stretch = &g_array_index(stretches, Episode, i);
        FOR_EACH (Panel, panel, figure->panels)
            draw_span(figure, panel, to_seconds(stretch->start), to_seconds(stretch->end),
                      ink_fill(PALE_GREY, behind ? 1 : 0.55));
    }
}

void draw_phase_edge(Figure *figure, const Panel *panel, double seconds) {
    double x = panel_x(panel, seconds), bottom = panel->area.y + panel->area.height,
           top = panel->headroom > 0 ? panel_y(panel, panel->headroom_over) : panel->area.y;
    if (x > panel->area.x && x < panel->area.x + panel->area.width)
        scene_line(figure->scene, (Point){x, top}, (Point){x, bottom}, ink_line(0x404040, 0.5, DASH_DOTTED));
}

void draw_phases(Figure *figure, const GArray *phases, const Panel *named, const Metric *metric,
                 double peak) {
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        FOR_EACH (Panel, panel, figure->panels)
            if (i)
                draw_phase_edge(figure, panel, to_seconds(phase->start));
        name_phase(figure->scene, named, metric, peak, phase);
    }
}
