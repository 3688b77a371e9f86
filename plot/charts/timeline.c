// Metrics over time, a panel per unit. Also the chart of utilisation.
#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "ingest/model/names.h"
#include "plot/charts/over_time.h"
#include "plot/charts/phase_marks.h"
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/estimates.h"
#include "stats/experiment/comparability.h"

#define MOST_PHASES 40

typedef struct {
    Panel *panel;
    Analysis *analysis;
    const Metric *metric;
    size_t tier, facet; // a tier is a row of panels, or a set of them, for one unit or metric
    double shift;       // of its run on the axis
    Ink ink;
} Trace;

typedef struct {
    Figure *figure;
    const Summary *first;
    Drawing *drawing;
    const Factor *series;
    size_t runs;
    bool overlaid; // some panel has several runs
    GArray *traces;
    GArray *tiers;      // Axis
    bool area, stacked; // the first tier is filled, and with writes on reads
    bool has_peak, titles_means;
    bool without_parts;
} Plot;

static size_t traces_in(const Plot *plot, const Panel *panel) {
    size_t count = 0;
    for (size_t i = 0; i < plot->traces->len; i++)
        count += g_array_index(plot->traces, Trace, i).panel == panel;
    return count;
}

static const char *shared_quantity(const char *unit) {
    return g_str_equal(unit, "B/s") ? "Bandwidth"
           : g_str_equal(unit, "W") ? "Power"
           : g_str_equal(unit, "%") ? "Share"
           : g_str_equal(unit, "1") ? "Ratio"
                                    : "Rate";
}

// Runs are told apart by their lines, so where they overlay, each metric needs a tier of its own.
static size_t tier_for(Plot *plot, const Metric *metric) {
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = &g_array_index(plot->traces, Trace, i);
        if (plot->overlaid ? !g_str_equal(trace->metric->name, metric->name)
                           : !g_str_equal(trace->metric->unit, metric->unit))
            continue;
        if (!g_str_has_prefix(metric->name, trace->metric->name))
            g_array_index(plot->tiers, Axis, trace->tier).quantity = shared_quantity(metric->unit);
        return trace->tier;
    }
    g_array_append_vals(plot->tiers,
                        (Axis[]){axis_from_zero(metric->label, metric->unit, plot->figure->style.log_y)}, 1);
    return plot->tiers->len - 1;
}

static bool add_run(Plot *plot, const Summary *summary, bool utilisation, GError **error) {
    Analysis *analysis = summary->analysis;
    long facet = facet_of(plot->drawing->panel, analysis->run->levels, plot->figure);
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
        ScopeKind by = analysis->query->by;
        if (by == SCOPE_SYSTEM && summary->sockets.uneven && plot->runs == 1)
            by = SCOPE_SOCKET;
        if (by != SCOPE_SYSTEM)
            g_ptr_array_extend_and_steal(metrics, analysis_per_scope(analysis, name, by));
    }
    for (guint i = metrics->len; plot->without_parts && i-- > 1;)
        if (strchr(((Metric *)metrics->pdata[i])->name, '@'))
            g_ptr_array_remove_index(metrics, i);
    if (!chart_require_curve(analysis, metrics->len ? metrics->pdata[0] : NULL, error))
        return false;
    // Small panels have room only for what is asked for.
    if (plot->drawing->panel && !analysis->query->names->len && analysis->query->by == SCOPE_SYSTEM)
        g_ptr_array_set_size(metrics, 1);
    for (size_t i = 0; facet >= 0 && i < metrics->len; i++) {
        Trace trace = {.analysis = analysis,
                       .metric = metrics->pdata[i],
                       .tier = tier_for(plot, metrics->pdata[i]),
                       .facet = (size_t)facet};
        g_array_append_val(plot->traces, trace);
    }
    return true;
}

static bool add_panels(Plot *plot, GError **error) {
    Figure *figure = plot->figure;
    size_t facets = facet_count(plot->drawing->panel);
    g_autofree Axis *times = g_new0(Axis, facets);
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = &g_array_index(plot->traces, Trace, i);
        Axis *time = &times[figure->style.free_x ? trace->facet : 0];
        if (!chart_time_axis(time, trace->analysis->run, &figure->style, error))
            return false;
        trace->shift = figure->style.clock ? to_seconds(trace->analysis->run->start - time->origin) : 0;
    }
    figure_wrap(figure, facets, plot->tiers->len, 0);
    for (size_t i = 0; i < plot->tiers->len * facets; i++) {
        Panel *panel = facet_add_panel(plot->drawing, plot->first->analysis->query, i % facets, i / facets,
                                       i < facets             ? 1
                                       : plot->drawing->panel ? 0.7
                                                              : 0.42);
        panel->x = times[figure->style.free_x ? i % facets : 0];
        panel->y = g_array_index(plot->tiers, Axis, i / facets);
    }
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = &g_array_index(plot->traces, Trace, i);
        trace->panel = figure->panels->pdata[trace->tier * facets + trace->facet];
        axis_include_curve(&trace->panel->y, metric_curve(trace->metric));
    }
    // On an axis that all share, a small figure cannot be read off, and looks like none.
    for (size_t i = 0; plot->drawing->panel && !plot->overlaid && i < plot->traces->len; i++) {
        const Trace *trace = &g_array_index(plot->traces, Trace, i);
        if (traces_in(plot, trace->panel) == 1)
            trace->panel->title = figure_text(figure, "%s (%s)", trace->panel->title,
                                              quantity(trace->metric->mean, trace->metric->unit).text);
        plot->titles_means |= traces_in(plot, trace->panel) == 1;
    }
    return true;
}

// The axis already names the quantity, so a part of it needs only its scope.
static const char *legend_label(const Trace *trace, const Plot *plot) {
    const Trace *first = &g_array_index(plot->traces, Trace, 0);
    const char *scope = strchr(trace->metric->name, '@');
    size_t length = strlen(first->metric->name);
    bool is_part = scope && trace->metric->name + length == scope &&
                   g_str_has_prefix(trace->metric->name, first->metric->name);
    return is_part ? scope + 1 : trace->metric->label;
}

// What tells a run from the others in its panel: its series, its other levels, or its name.
static const char *run_label(Plot *plot, const Results *results, const Trace *trace, const GPtrArray *runs,
                             const GPtrArray *names) {
    const Run *run = trace->analysis->run;
    g_autoptr(GString) levels = g_string_new("");
    FOR_EACH (Factor, factor, results->factors) {
        const char *level = levels_get(run->levels, factor->name);
        if (level &&
            (plot->series ? factor == plot->series : factor->varies && factor != plot->drawing->panel))
            text_list_add(levels, ", ", level_title(plot->figure, results->query, factor, level));
    }
    guint index = 0, earlier = 0;
    g_ptr_array_find((GPtrArray *)runs, run, &index);
    for (guint i = 0; i < index; i++)
        earlier += facet_of(plot->drawing->panel, ((Run *)runs->pdata[i])->levels, plot->figure) ==
                   (long)trace->facet;
    return levels->len            ? figure_text(plot->figure, "%s", levels->str)
           : plot->drawing->panel ? figure_text(plot->figure, "Run %u", earlier + 1)
                                  : names->pdata[index];
}

// Lines with one label have one ink, in every panel.
static bool choose_inks(Plot *plot, const Study *study, GError **error) {
    Figure *figure = plot->figure;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    FOR_EACH (Analysis, analysis, study->analyses)
        g_ptr_array_add(runs, analysis->run);
    g_autoptr(GPtrArray) names = names_in_brief(runs);
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = &g_array_index(plot->traces, Trace, i);
        trace->ink = ink_line(BLACK, 1, DASH_SOLID);
        if (!plot->overlaid && traces_in(plot, trace->panel) == 1)
            continue;
        const char *label =
            plot->overlaid ? run_label(plot, study->results, trace, runs, names) : legend_label(trace, plot);
        guint index = labels->len;
        if (!g_ptr_array_find_with_equal_func(labels, label, g_str_equal, &index))
            g_ptr_array_add(labels, (char *)label);
        if (index >= MOST_SERIES && (plot->overlaid || traces_in(plot, trace->panel) > MOST_SERIES))
            return FAIL(error,
                        "more than %d lines in one panel cannot be told apart; use 'plot runs' for repeats, "
                        "'plot heatmap' for scopes, --panel for a factor, or LOG#N for one run",
                        MOST_SERIES);
        legend_add(figure->legend, SWATCH_LINE, trace->ink = ink_for_series(&figure->style, index), label);
    }
    return true;
}

// A threshold's black line must show on the fill.
static guint32 area_colour(const Plot *plot) {
    return plot->stacked                                                          ? ORANGE
           : g_str_equal(g_array_index(plot->traces, Trace, 0).metric->unit, "%") ? SKY
                                                                                  : BLUE;
}

// NULL unless writes can be stacked on it.
static const Metric *reads_of(const Trace *trace) {
    const Metric *read = analysis_metric(trace->analysis, "bandwidth.read");
    return g_str_equal(trace->metric->name, "bandwidth") && read && read->edges == trace->metric->edges &&
                   analysis_metric(trace->analysis, "bandwidth.write")
               ? read
               : NULL;
}

static void plan_area(Plot *plot) {
    Figure *figure = plot->figure;
    bool dense = false;
    plot->area = plot->stacked = !figure->style.log_y && !plot->overlaid;
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = &g_array_index(plot->traces, Trace, i);
        if (trace->tier > 0)
            continue;
        plot->area &= traces_in(plot, trace->panel) == 1;
        plot->stacked &= plot->area && reads_of(trace);
        dense |= is_dense(figure, metric_curve(trace->metric));
    }
    if (plot->stacked) {
        legend_add(figure->legend, SWATCH_AREA, ink_fill(BLUE, 1), "Read");
        legend_add(figure->legend, SWATCH_AREA, ink_fill(ORANGE, 1), "Write");
    }
    if (plot->area && dense)
        legend_add(figure->legend, SWATCH_AREA, ink_fill(area_colour(plot), EXTREMES_ALPHA),
                   "Range of samples");
}

static void plan_first_tier(Plot *plot) {
    Figure *figure = plot->figure;
    const Trace *first = &g_array_index(plot->traces, Trace, 0);
    const Analysis *analysis = first->analysis;
    const char *name = first->metric->name;
    bool is_traffic = text_is_one_of(name, "bandwidth|bandwidth.read"),
         is_bus = g_str_equal(name, "bus_utilisation"), is_share = is_bus || g_str_equal(name, "utilisation"),
         within = true;
    if (is_traffic || is_share)
        plan_area(plot);
    plot->has_peak = (is_traffic || is_share) && !is_bus && analysis->peak.rate > 0;
    if (plot->has_peak)
        figure_add_guide(figure, first->panel, is_share ? 1 : analysis->peak.rate,
                         peak_label(&analysis->peak).text, DASH_DASHED);
    if (!is_share)
        return;
    double saturation = is_bus ? threshold("saturated.bus") : analysis_saturation(analysis);
    figure_add_guide(figure, first->panel, saturation, phrase("Saturated from %.0f%%", 100 * saturation).text,
                     DASH_DOTTED);
    for (size_t i = 0; i < facet_count(plot->drawing->panel); i++)
        within &= !(((Panel *)figure->panels->pdata[i])->y.high > 1);
    for (size_t i = 0; i < facet_count(plot->drawing->panel); i++) {
        ((Panel *)figure->panels->pdata[i])->y.exact = within;
        axis_include(&((Panel *)figure->panels->pdata[i])->y, 1);
    }
}

static bool shows_phases(const Plot *plot) {
    const GArray *phases = plot->first->phases;
    return plot->runs == 1 && !plot->drawing->panel && phases->len <= MOST_PHASES &&
           (phases->len > 1 || g_array_index(phases, Phase, 0).name);
}

static void draw_traces(Plot *plot) {
    Figure *figure = plot->figure;
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = &g_array_index(plot->traces, Trace, i);
        const Curve *curve = metric_curve(trace->metric);
        if (trace->tier > 0 || !plot->area) {
            if (is_dense(figure, curve) && traces_in(plot, trace->panel) == 1)
                draw_dense_line(figure, trace->panel, curve, trace->ink);
            else
                draw_steps(figure, trace->panel, curve, (TimeMap){1, trace->shift}, trace->ink);
            continue;
        }
        // The outline shows how long a run lasted that moved next to nothing.
        Ink fill = ink_line(area_colour(plot), 0.3, DASH_SOLID);
        fill.fill = fill.stroke;
        draw_area(figure, trace->panel, curve, plot->drawing->panel ? fill : ink_fill(area_colour(plot), 1));
        if (plot->stacked) {
            const Metric *read = reads_of(trace);
            g_autofree double *reads = g_new(double, curve->count);
            for (size_t at = 0; at < curve->count; at++)
                reads[at] = isnan(curve->values[at]) ? NAN : metric_curve(read)->values[at];
            draw_area(figure, trace->panel, &(Curve){curve->edges, reads, curve->count}, ink_fill(BLUE, 1));
        }
        if (is_dense(figure, curve))
            draw_extremes(figure, trace->panel, curve, area_colour(plot));
    }
}

static const char *common_scope(const Plot *plot, const Metric *first) {
    for (size_t i = 1; i < plot->traces->len; i++) {
        const Metric *metric = g_array_index(plot->traces, Trace, i).metric;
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

static void write_caption(const Plot *plot, const GPtrArray *summaries) {
    const Metric *metric = g_array_index(plot->traces, Trace, 0).metric;
    const Analysis *analysis = plot->first->analysis;
    GString *caption = plot->figure->caption;
    g_string_printf(caption, "%s over time%s%s (scope: %s; n = %zu run%s), sampled every %s.", metric->label,
                    plot->runs == 1 ? " in " : "", plot->runs == 1 ? run_title(analysis->run) : "",
                    common_scope(plot, metric), plot->runs, plural(plot->runs), usual_steps(summaries).text);
    if (plot->stacked)
        g_string_append(caption, " Writes are stacked on reads.");
    if (plot->drawing->panel)
        g_string_append_printf(caption, " There is a panel for each level of %s%s%s.",
                               query_label(analysis->query, plot->drawing->panel->name),
                               analysis->run->joined ? ", with its parts laid end to end" : "",
                               plot->titles_means ? "; its title gives its mean" : "");
    if (!plot->overlaid && is_dense(plot->figure, metric_curve(metric)))
        g_string_append(
            caption,
            " Samples too close to tell apart are drawn as their mean, in a pale band of their range.");
    if (shows_phases(plot))
        g_string_append(caption,
                        " Dotted lines separate the phases, which are labelled where there is room.");
    if (plot->has_peak)
        caption_peak(plot->figure, &analysis->peak);
}

// Where there is no room to name the phases.
static void draw_marks(const Plot *plot) {
    size_t marked = 0;
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = &g_array_index(plot->traces, Trace, i);
        const GArray *marks = trace->analysis->run->marks;
        marked += marks->len > 0;
        for (size_t m = 0; !plot->overlaid && plot->drawing->panel && marks->len <= (size_t)2 * MOST_PHASES &&
                           m < marks->len;
             m++) {
            const Mark *mark = &g_array_index(marks, Mark, m);
            // One line is enough for the sample between two phases.
            if (*mark->name || m + 1 == marks->len ||
                mark[1].time - mark->time > 3 * track_step(run_first_track(trace->analysis->run)) / 2)
                draw_phase_edge(plot->figure, trace->panel, to_seconds(mark->time) + trace->shift);
        }
    }
    if (marked && (plot->overlaid || plot->drawing->panel))
        g_string_append(plot->figure->caption, plot->overlaid ? " Marked phases are not shown."
                                                              : " Dotted lines part the marked phases.");
}

static bool draw_over_time(Study *study, const Mapping *mapping, bool utilisation, Drawing *drawing,
                           GError **error) {
    Figure *figure = drawing->figure;
    const GPtrArray *summaries = study_summaries(study);
    g_autoptr(GArray) traces = g_array_new(false, false, sizeof(Trace));
    g_autoptr(GArray) tiers = g_array_new(false, false, sizeof(Axis));
    Plot plot = {.figure = figure,
                 .drawing = drawing,
                 .first = summaries->pdata[0],
                 .runs = summaries->len,
                 .overlaid = summaries->len > facet_count(drawing->panel) || mapping->series,
                 .without_parts = mapping->without_parts,
                 .traces = traces,
                 .tiers = tiers};
    if (mapping->series &&
        !(plot.series = results_factor(study->results, "--series", mapping->series, error)))
        return false;
    // Runs of different hours would be slivers on one wall clock.
    figure->style.free_x |= figure->style.clock;
    check_comparable(study->results->rows, &study->plan.query, study->warnings);
    FOR_EACH (Summary, summary, summaries)
        if (!add_run(&plot, summary, utilisation, error))
            return false;
    if (!add_panels(&plot, error) || !choose_inks(&plot, study, error))
        return false;
    plan_first_tier(&plot);
    figure->has_strip = shows_phases(&plot);
    g_autoptr(GArray) idleness =
        plot.runs == 1 ? visible_idleness(plot.first->analysis, &((Panel *)figure->panels->pdata[0])->x)
                       : g_array_new(false, false, sizeof(Episode));
    if (idleness->len)
        legend_add(figure->legend, SWATCH_AREA, ink_fill(PALE_GREY, 1), "Cores idle");
    if (!figure_lay_out(figure, error))
        return false;
    mute_stretches(figure, idleness, true);
    draw_traces(&plot);
    mute_stretches(figure, idleness, false);
    const Trace *primary = &g_array_index(traces, Trace, 0);
    if (figure->has_strip)
        draw_phases(figure, plot.first->phases, primary->panel, primary->metric,
                    plot.has_peak ? plot.first->analysis->peak.rate : NAN);
    write_caption(&plot, summaries);
    if (!figure->has_strip)
        draw_marks(&plot);
    figure_finish(figure);
    caption_treatment(figure, study);
    return true;
}

static bool draw_timeline(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    const Query *query = &study->plan.query;
    FOR_EACH (char, name, query->names) {
        const Measure *measure = rows_measure(study->results->rows, name);
        if (measure && measure->per_run)
            warnings_add(
                drawing->figure->scene->warnings, WARN_FIGURE_ROOM,
                "%s is one number per run, and has no curve to draw; 'plot bar' and 'plot line' show it",
                name);
    }
    return draw_over_time(study, mapping, false, drawing, error);
}

static bool draw_utilisation(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    const Query *query = &study->plan.query;
    FOR_EACH (char, name, query->names)
        if (!text_is_one_of(name, "utilisation|bus_utilisation|bandwidth") &&
            !(catalog_find(query->catalog, name) && catalog_find(query->catalog, name)->by_user))
            return FAIL(
                error,
                "this chart always draws utilisation, so it cannot draw --metric %s; use 'plot timeline'",
                name);
    return draw_over_time(study, mapping, true, drawing, error);
}

const Chart timeline_chart = {.name = "timeline", .view = VIEW_EACH, .draw = draw_timeline};
const Chart utilisation_chart = {
    .name = "utilisation", .view = VIEW_EACH, .shows_verdicts = true, .draw = draw_utilisation};
