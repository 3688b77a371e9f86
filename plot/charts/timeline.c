// Metrics over time, a panel per unit. Also the chart of utilisation.
#include "ingest/base/builtin.h"
#include "ingest/model/names.h"
#include "plot/charts/charts.h"
#include "plot/layout/marks.h"

#define MOST_LINES 12
#define MOST_PHASES 40

typedef struct {
    Panel *panel;
    const Metric *metric;
    double shift; // of its run on the axis
    Ink ink;
} Trace;

typedef struct {
    Figure *figure;
    const Summary *first;
    size_t runs;
    GArray *traces;
    const Metric *read; // stacked under the first trace, if that is an area
    bool area;
    Guide guides[2];
    size_t guide_count;
} Chart;

static size_t traces_in(const Chart *chart, const Panel *panel) {
    size_t count = 0;
    for (size_t i = 0; i < chart->traces->len; i++)
        count += g_array_index(chart->traces, Trace, i).panel == panel;
    return count;
}

static const char *shared_quantity(const char *unit) {
    return g_str_equal(unit, "B/s") ? "Bandwidth"
           : g_str_equal(unit, "W") ? "Power"
           : g_str_equal(unit, "%") ? "Share"
           : g_str_equal(unit, "1") ? "Ratio"
                                    : "Rate";
}

// Runs are told apart by their lines, so with several, each metric needs a panel of its own.
static Panel *panel_for(Chart *chart, const Metric *metric) {
    for (size_t i = 0; i < chart->traces->len; i++) {
        const Trace *trace = &g_array_index(chart->traces, Trace, i);
        if (chart->runs > 1 ? !g_str_equal(trace->metric->name, metric->name)
                            : !g_str_equal(trace->metric->unit, metric->unit))
            continue;
        if (!g_str_has_prefix(metric->name, trace->metric->name))
            trace->panel->y.quantity = shared_quantity(metric->unit);
        return trace->panel;
    }
    Panel *panel = figure_add_panel(chart->figure, chart->figure->panels->len ? 0.42 : 1);
    panel->y = (Axis){.quantity = metric->label, .unit = metric->unit};
    return panel;
}

static bool add_run(Chart *chart, const Summary *summary, bool utilisation, Axis *time, GError **error) {
    Analysis *analysis = summary->analysis;
    const Style *style = &chart->figure->style;
    g_autoptr(GPtrArray) metrics = utilisation ? g_ptr_array_new() : timeline_metrics(analysis);
    if (utilisation) {
        const char *name =
            analysis_metric(analysis, "utilisation") || !analysis_metric(analysis, "bus_utilisation")
                ? "utilisation"
                : "bus_utilisation";
        if (!analysis_require(analysis, name, error))
            return false;
        g_ptr_array_add(metrics, analysis_metric(analysis, name));
        // The verdict judges the busiest socket, which the whole machine's curve would hide.
        Level by = analysis->query->by;
        if (by == LEVEL_SYSTEM && summary->sockets.uneven && chart->runs == 1)
            by = LEVEL_SOCKET;
        if (by != LEVEL_SYSTEM)
            g_ptr_array_extend_and_steal(metrics, analysis_per_scope(analysis, name, by));
    }
    if (!chart_require_curve(analysis, metrics->len ? metrics->pdata[0] : NULL, error) ||
        !chart_time_axis(time, analysis->run, style, error))
        return false;
    FOR_EACH (Metric, metric, metrics) {
        Trace trace = {panel_for(chart, metric),
                       metric,
                       style->clock ? to_seconds(analysis->run->start - time->origin) : 0,
                       {.width = 0}};
        if (traces_in(chart, trace.panel) == MOST_LINES)
            return FAIL(error,
                        "more than %d lines in one panel cannot be told apart; use 'plot runs' for repeats, "
                        "'plot heatmap' for scopes, or LOG#N for one run",
                        MOST_LINES);
        axis_include_curve(&trace.panel->y, &metric->curve);
        g_array_append_val(chart->traces, trace);
    }
    return true;
}

// The axis already names the quantity, so a part of it needs only its scope.
static const char *legend_label(const Trace *trace, const Chart *chart) {
    const Trace *first = &g_array_index(chart->traces, Trace, 0);
    const char *scope = strchr(trace->metric->name, '@');
    size_t length = strlen(first->metric->name);
    bool is_part = scope && trace->metric->name + length == scope &&
                   g_str_has_prefix(trace->metric->name, first->metric->name);
    return is_part ? scope + 1 : trace->metric->label;
}

static void choose_inks(Chart *chart, const GPtrArray *summaries) {
    Figure *figure = chart->figure;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Summary, summary, summaries)
        g_ptr_array_add(runs, summary->analysis->run);
    g_autoptr(GPtrArray) names = names_in_brief(runs);
    size_t next = 0;
    for (size_t i = 0; i < chart->traces->len; i++) {
        Trace *trace = &g_array_index(chart->traces, Trace, i);
        trace->ink = ink_line(BLACK, 1, DASH_SOLID);
        if (chart->runs == 1 && traces_in(chart, trace->panel) > 1)
            legend_add(figure->legend, SWATCH_LINE, trace->ink = ink_for_series(&figure->style, next++),
                       legend_label(trace, chart));
        for (size_t run = 0; chart->runs > 1 && run < chart->runs; run++) {
            Analysis *analysis = ((Summary *)summaries->pdata[run])->analysis;
            if (analysis_metric(analysis, trace->metric->name) == trace->metric)
                legend_add(figure->legend, SWATCH_LINE, trace->ink = ink_for_series(&figure->style, run),
                           names->pdata[run]);
        }
    }
}

// A threshold's black line must show on the fill.
static guint32 area_colour(const Chart *chart) {
    return chart->read                                                             ? ORANGE
           : g_str_equal(g_array_index(chart->traces, Trace, 0).metric->unit, "%") ? SKY
                                                                                   : BLUE;
}

static void plan_first_panel(Chart *chart) {
    Figure *figure = chart->figure;
    Analysis *analysis = chart->first->analysis;
    Trace *trace = &g_array_index(chart->traces, Trace, 0);
    const Metric *metric = trace->metric, *read = analysis_metric(analysis, "bandwidth.read");
    bool is_total = g_str_equal(metric->name, "bandwidth"),
         is_traffic = is_total || g_str_equal(metric->name, "bandwidth.read"),
         is_bus = g_str_equal(metric->name, "bus_utilisation");
    bool is_share = is_bus || g_str_equal(metric->name, "utilisation");
    chart->area = (is_traffic || is_share) && traces_in(chart, trace->panel) == 1;
    if (chart->area && is_total && read && read->curve.edges == metric->curve.edges &&
        analysis_metric(analysis, "bandwidth.write")) {
        chart->read = read;
        legend_add(figure->legend, SWATCH_AREA, ink_fill(BLUE, 1), "Read");
        legend_add(figure->legend, SWATCH_AREA, ink_fill(ORANGE, 1), "Write");
    }
    if (chart->area && is_dense(figure, &metric->curve))
        legend_add(figure->legend, SWATCH_AREA, ink_fill(area_colour(chart), EXTREMES_ALPHA),
                   "Range of samples");
    if (is_share) {
        double saturation = is_bus ? threshold("saturated.bus") : analysis_saturation(analysis);
        trace->panel->y.exact = trace->panel->y.high <= 1;
        axis_include(&trace->panel->y, 1);
        if (!is_bus)
            chart->guides[chart->guide_count++] =
                guide_reserve(figure, trace->panel, 1, peak_label(&analysis->peak).text, DASH_DASHED);
        chart->guides[chart->guide_count++] =
            guide_reserve(figure, trace->panel, saturation,
                          phrase("Saturated from %.0f%%", 100 * saturation).text, DASH_DOTTED);
    } else if (is_traffic && analysis->peak.rate > 0) {
        chart->guides[chart->guide_count++] = guide_reserve(figure, trace->panel, analysis->peak.rate,
                                                            peak_label(&analysis->peak).text, DASH_DASHED);
    }
}

static bool shows_phases(const Chart *chart) {
    const GArray *phases = chart->first->phases;
    return chart->runs == 1 && phases->len <= MOST_PHASES &&
           (phases->len > 1 || g_array_index(phases, Phase, 0).name);
}

// The fullest of its names that fits above the phase.
static void name_phase(Chart *chart, const Phase *phase) {
    Scene *scene = chart->figure->scene;
    const Trace *trace = &g_array_index(chart->traces, Trace, 0);
    double left = panel_x(trace->panel, to_seconds(phase->start)),
           right = panel_x(trace->panel, to_seconds(phase->end));
    double mean = metric_mean(trace->metric, phase->start, phase->end),
           share = mean / chart->first->analysis->peak.rate;
    Phrase level = quantity(mean, trace->metric->unit);
    bool idle = phase->kind == VERDICT_IDLE && !phase->name,
         of_peak = chart->guide_count && share > 0 && g_str_equal(trace->metric->unit, "B/s");
    g_autofree char *full = phase->name ? g_strdup_printf("%s, %s", phase->name, level.text)
                            : of_peak   ? g_strdup_printf("%s, %.0f%% of peak", level.text, 100 * share)
                                        : g_strdup(level.text);
    const char *choices[] = {idle ? "idle" : full, idle ? "idle" : phase->name ? phase->name : level.text};
    for (size_t i = 0; i < G_N_ELEMENTS(choices) && (!isnan(mean) || phase->name); i++) {
        if (scene_text_width(scene, choices[i]) + 2 * scene->pen > right - left)
            continue;
        scene_text(scene, choices[i], (left + right) / 2, trace->panel->area.y - 1.3 * scene->line, 0.5);
        double rule = trace->panel->area.y - 0.25 * scene->line;
        scene_line(scene, (Point){left + scene->pen, rule}, (Point){right - scene->pen, rule},
                   ink_line(MID_GREY, 0.5, DASH_SOLID));
        return;
    }
    if (phase->name)
        warnings_add(scene->warnings, WARN_FIGURE_ROOM,
                     "some marks are too short for their names to fit above them; use --wide, or crop with "
                     "--from and --to");
}

// Stretches too short to see are left out.
static GArray *visible_idleness(const Chart *chart, const Axis *time) {
    GArray *stretches = find_idle_stretches(chart->first->analysis);
    guint kept = 0;
    for (guint i = 0; chart->runs == 1 && i < stretches->len; i++) {
        Episode stretch = g_array_index(stretches, Episode, i);
        if (to_seconds(stretch.end - stretch.start) > (time->high - time->low) / 100)
            g_array_index(stretches, Episode, kept++) = stretch;
    }
    return g_array_set_size(stretches, kept);
}

// Behind the data a pale ground; over it a veil, since a ratio means little where nothing ran.
static void mute(Chart *chart, const GArray *stretches, bool behind) {
    for (size_t i = 0; i < stretches->len; i++) {
        const Episode *stretch = &g_array_index(stretches, Episode, i);
        FOR_EACH (Panel, panel, chart->figure->panels)
            draw_span(chart->figure, panel, to_seconds(stretch->start), to_seconds(stretch->end),
                      ink_fill(PALE_GREY, behind ? 1 : 0.55));
    }
}

static void draw_phases(Chart *chart) {
    const GArray *phases = chart->first->phases;
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        FOR_EACH (Panel, panel, chart->figure->panels) {
            double x = panel_x(panel, to_seconds(phase->start));

            double bottom = panel->area.y + panel->area.height,
                   top = panel->headroom > 0 ? panel_y(panel, panel->headroom_over) : panel->area.y;
            if (i)
                scene_line(chart->figure->scene, (Point){x, top}, (Point){x, bottom},
                           ink_line(0x404040, 0.5, DASH_DOTTED));
        }
        name_phase(chart, phase);
    }
}

static void draw_traces(Chart *chart) {
    Figure *figure = chart->figure;
    for (size_t i = 0; i < chart->traces->len; i++) {
        const Trace *trace = &g_array_index(chart->traces, Trace, i);
        const Curve *curve = &trace->metric->curve;
        if (i > 0 || !chart->area) {
            if (is_dense(figure, curve) && traces_in(chart, trace->panel) == 1)
                draw_dense_line(figure, trace->panel, curve, trace->ink);
            else
                draw_steps(figure, trace->panel, curve, (TimeMap){1, trace->shift}, trace->ink);
            continue;
        }
        draw_area(figure, trace->panel, curve, ink_fill(area_colour(chart), 1));
        if (chart->read) {
            g_autofree double *reads = g_new(double, curve->count);
            for (size_t at = 0; at < curve->count; at++)
                reads[at] = isnan(curve->values[at]) ? NAN : chart->read->curve.values[at];
            draw_area(figure, trace->panel, &(Curve){curve->edges, reads, curve->count}, ink_fill(BLUE, 1));
        }
        if (is_dense(figure, curve))
            draw_extremes(figure, trace->panel, curve, area_colour(chart));
    }
}

static const char *common_scope(const Chart *chart, const Metric *first) {
    for (size_t i = 1; i < chart->traces->len; i++) {
        const Metric *metric = g_array_index(chart->traces, Trace, i).metric;
        if (g_str_equal(metric->name, first->name) && !g_str_equal(metric->scope, first->scope))
            return "not the same in all";
    }
    return first->scope;
}

static Phrase usual_steps(const GPtrArray *summaries) {
    double shortest = NAN, longest = NAN;
    FOR_EACH (Summary, summary, summaries) {
        shortest = fmin(shortest, summary->spacing.p50);
        longest = fmax(longest, summary->spacing.p50);
    }
    return longest > 1.05 * shortest ? quantity_range(shortest, longest, "s") : quantity(shortest, "s");
}

static void write_caption(const Chart *chart, const GPtrArray *summaries) {
    const Metric *metric = g_array_index(chart->traces, Trace, 0).metric;
    const Analysis *analysis = chart->first->analysis;
    GString *caption = chart->figure->caption;
    g_string_printf(caption, "%s over time%s%s (scope: %s; n = %zu run%s), sampled every %s.", metric->label,
                    chart->runs == 1 ? " in " : "", chart->runs == 1 ? run_title(analysis->run) : "",
                    common_scope(chart, metric), chart->runs, plural(chart->runs),
                    usual_steps(summaries).text);
    if (chart->read)
        g_string_append(caption, " Writes are stacked on reads.");
    if (chart->runs == 1 && is_dense(chart->figure, &metric->curve))
        g_string_append(
            caption,
            " Samples too close to tell apart are drawn as their mean, in a pale band of their range.");
    if (shows_phases(chart))
        g_string_append(caption, " Dotted lines part the phases, whose means stand above them.");
    if (chart->guide_count && analysis->peak.rate > 0)
        caption_peak(chart->figure, &analysis->peak);
}

Figure *chart_timeline(const GPtrArray *summaries, bool utilisation, const Style *style, GError **error) {
    g_autoptr(Figure) figure = figure_new(style);
    g_autoptr(GArray) traces = g_array_new(false, false, sizeof(Trace));
    Chart chart = {.figure = figure, .first = summaries->pdata[0], .runs = summaries->len, .traces = traces};
    Axis time = {0};
    FOR_EACH (Summary, summary, summaries)
        if (!add_run(&chart, summary, utilisation, &time, error))
            return NULL;
    FOR_EACH (Panel, panel, figure->panels) {
        panel->x = time;
        panel->shares_x = panel != figure->panels->pdata[figure->panels->len - 1];
    }
    choose_inks(&chart, summaries);
    plan_first_panel(&chart);
    figure->has_strip = shows_phases(&chart);
    g_autoptr(GArray) idleness = visible_idleness(&chart, &time);
    if (idleness->len)
        legend_add(figure->legend, SWATCH_AREA, ink_fill(PALE_GREY, 1), "Cores idle");
    if (!figure_lay_out(figure, error))
        return NULL;
    mute(&chart, idleness, true);
    draw_traces(&chart);
    mute(&chart, idleness, false);
    if (figure->has_strip)
        draw_phases(&chart);
    for (size_t i = 0; i < chart.guide_count; i++)
        guide_draw(figure, figure->panels->pdata[0], &chart.guides[i]);
    figure_finish(figure);
    write_caption(&chart, summaries);
    return g_steal_pointer(&figure);
}
