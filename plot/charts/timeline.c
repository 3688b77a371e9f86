// Metrics over time, a panel per unit. Also the chart of utilisation.
#include "plot/charts/registry.h"

#include "ingest/base/builtin.h"
#include "ingest/base/text.h"
#include "ingest/model/names.h"
#include "plot/mapping/samples.h"
#include "stats/run/analysis.h"

#define MOST_PHASES 40

typedef struct {
    Plot plot;
    const GPtrArray *summaries;
    const Mapping *mapping;
    Channel series;
    bool overlaid; // some panel has several runs
    bool stacked;  // writes lie on reads
    bool titles_means;
} Timeline;

// Plain numbers have no unit to say that they are alike, and a small one would lie flat under a large one.
static bool may_share_axis(const Plot *plot, const Metric *one, const Metric *other) {
    if (!g_str_equal(one->unit, other->unit))
        return false;
    size_t stem = strcspn(one->name, "@.");
    bool akin = strncmp(one->name, other->name, stem) == 0 && strchr("@.", other->name[stem]);
    double ratio = fabs(one->mean / other->mean);
    bool alike = plot->figure->style.log_y || !(ratio > UNLIKE_SIZES || ratio < 1.0 / UNLIKE_SIZES);
    bool chosen = strchr(other->name, '@') == NULL;
    return g_str_equal(one->unit, "1") ? akin && (alike || !chosen) : akin || alike;
}

// Runs are told apart by their lines, so where they overlay, each metric needs a tier of its own.
static size_t tier_for(Timeline *timeline, const Metric *metric) {
    Plot *plot = &timeline->plot;
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        bool shares = timeline->overlaid ? g_str_equal(trace->metric->name, metric->name)
                                         : may_share_axis(plot, trace->metric, metric);
        if (!shares || trace->on_right)
            continue;
        if (!g_str_has_prefix(metric->name, trace->metric->name))
            plot_axis(plot, trace->tier)->quantity = shared_quantity(metric->unit);
        return trace->tier;
    }
    double later_weight = plot->drawing->panel ? 0.7 : 0.42;
    return plot_add_tier(plot, axis_from_zero(metric->label, metric->unit, plot->figure->style.log_y),
                         plot->tiers->len ? later_weight : 1);
}

static GPtrArray *utilisation_metrics(const Timeline *timeline, const Summary *summary, GError **error) {
    Analysis *analysis = summary->analysis;
    bool of_bus = !analysis_metric(analysis, "utilisation") && analysis_metric(analysis, "bus_utilisation");
    const char *name = of_bus ? "bus_utilisation" : "utilisation";
    if (!analysis_require(analysis, name, error))
        return NULL;
    GPtrArray *metrics = array_of(analysis_metric(analysis, name));
    // The verdict judges the busiest socket, which the whole machine's curve would hide.
    ScopeKind by = analysis->query->by;
    if (by == SCOPE_SYSTEM && summary->sockets.uneven && timeline->summaries->len == 1)
        by = SCOPE_SOCKET;
    if (by != SCOPE_SYSTEM)
        g_ptr_array_extend_and_steal(metrics, analysis_per_scope(analysis, name, by));
    return metrics;
}

static bool add_run(Timeline *timeline, Analysis *analysis, const GPtrArray *metrics, GError **error) {
    const Query *query = analysis->query;
    if (!samples_require(analysis, metrics->len ? metrics->pdata[0] : NULL, error))
        return false;
    Plot *plot = &timeline->plot;
    const Metric *right =
        timeline->mapping->right ? analysis_metric(analysis, timeline->mapping->right) : NULL;
    // Small panels have room only for what is asked for.
    bool only_first = timeline->plot.drawing->panel && !query->names->len && query->by == SCOPE_SYSTEM;
    for (size_t i = 0; i < (only_first ? 1 : metrics->len); i++) {
        const Metric *metric = metrics->pdata[i];
        bool left_to_heat_map = i > 0 && timeline->mapping->without_parts && strchr(metric->name, '@');
        bool hidden = is_hidden(&plot->figure->style, query, NULL, metric->name);
        if (!left_to_heat_map && !hidden && metric != right)
            samples_add(plot, analysis, metric, tier_for(timeline, metric));
    }
    if (!timeline->mapping->right || plot->tiers->len == 0)
        return true;
    if (!samples_require(analysis, right, error) || !right)
        return false;
    g_array_index(plot->tiers, Tier, 0).right = axis_from_zero(right->label, right->unit, false);
    Trace *trace = samples_add(plot, analysis, right, 0);
    if (trace)
        trace->on_right = true;
    return true;
}

static bool is_alone(const Plot *plot, const Trace *trace) {
    return plot_count_traces(plot, trace->tier, trace->facet) == 1;
}

// The axis already names the quantity, so a part of it needs only its scope.
static const char *metric_title(const Plot *plot, const Metric *metric) {
    const char *first = plot_trace(plot, 0)->metric->name;
    bool is_part = g_str_has_prefix(metric->name, first) && metric->name[strlen(first)] == '@';
    return is_part ? metric->name + strlen(first) + 1 : metric->label;
}

// What tells a run from the others in its panel: its series, its other levels, or its name.
static Key key_of_run(const Timeline *timeline, const Trace *trace, const GPtrArray *names) {
    const Plot *plot = &timeline->plot;
    const Results *results = plot->study->results;
    const Run *run = trace->analysis->run;
    g_autoptr(GPtrArray) factors = g_ptr_array_new();
    bool chosen = timeline->series.factors->len > 0;
    FOR_EACH (Factor, factor, chosen ? timeline->series.factors : results->factors)
        if (levels_get(run->levels, factor->name) &&
            (chosen || (factor->varies && factor != plot->drawing->panel)))
            g_ptr_array_add(factors, factor);
    if (factors->len)
        return key_of_levels(plot->figure, results->query, factors, run->levels);
    size_t index = 0, earlier = 0;
    FOR_EACH (Analysis, analysis, plot->study->analyses) {
        if (analysis == trace->analysis)
            break;
        index++;
        earlier += facet_of(plot->drawing, analysis->run->levels) == (long)trace->facet;
    }
    Key key = key_named(plot->drawing->panel ? figure_text(plot->figure, "Run %zu", earlier + 1)
                                             : names->pdata[index],
                        run->name);
    key.hue = earlier;
    return key;
}

// Too many runs to tell apart are all grey, but for those that --colour names.
static void key_one_of_many(Plot *plot, Trace *trace, const Key *key) {
    guint32 rgb = MID_GREY;
    if (colour_is_chosen(&plot->figure->style, trace->analysis->query, NULL, key->name, &rgb))
        plot_key_with(plot, trace, key->title, ink_line(rgb, 1.1, DASH_SOLID));
    else
        plot_key_with(plot, trace, "Single run", ink_line(rgb, 0.35, DASH_SOLID));
}

static bool add_keys(Timeline *timeline, GError **error) {
    Plot *plot = &timeline->plot;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Analysis, analysis, plot->study->analyses)
        g_ptr_array_add(runs, analysis->run);
    g_autoptr(GPtrArray) names = names_in_brief(runs);
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = plot_trace(plot, i);
        const Metric *metric = trace->metric;
        Key key = timeline->overlaid ? key_of_run(timeline, trace, names)
                                     : key_named(metric_title(plot, metric), metric->name);
        size_t lines = plot_count_traces(plot, trace->tier, trace->facet);
        if (timeline->overlaid && !key.factor && lines > MOST_SERIES)
            key_one_of_many(plot, trace, &key);
        else if (timeline->overlaid || (lines > 1 && !trace->on_right))
            plot_key(plot, trace, key);
        if (trace->on_right) {
            trace->ink.dash = DASH_DOTTED;
            if (!timeline->overlaid)
                trace->ink.stroke.rgb = plot_colour(plot, metric->name, BLACK);
            legend_add(plot->figure->legend, SWATCH_LINE,
                       timeline->overlaid ? ink_line(BLACK, 1, DASH_DOTTED) : trace->ink,
                       figure_text(plot->figure, "%s (right)", metric->label));
        }
        if (isnan(key.shade) && plot->keys->len > MOST_SERIES && lines > MOST_SERIES)
            return FAIL(
                error,
                "more than %d lines in one panel cannot be told apart; use 'plot heatmap' for scopes, "
                "--panel for a factor, or keep fewer with --where",
                MOST_SERIES);
    }
    return true;
}

// On an axis that all share, a small figure cannot be read off, and looks like none.
static void title_means(Timeline *timeline) {
    Plot *plot = &timeline->plot;
    for (size_t i = 0; plot->drawing->panel && !timeline->overlaid && i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        if (!is_alone(plot, trace))
            continue;
        trace->panel->title = figure_text(plot->figure, "%s (%s)", trace->panel->title,
                                          quantity(trace->metric->mean, trace->metric->unit).text);
        timeline->titles_means = true;
    }
}

// NULL unless writes can be stacked on it.
static const Metric *reads_of(const Trace *trace) {
    const Metric *read = analysis_metric(trace->analysis, "bandwidth.read");
    bool fits =
        read && read->edges == trace->curve.edges && analysis_metric(trace->analysis, "bandwidth.write");
    return fits && g_str_equal(trace->metric->name, "bandwidth") ? read : NULL;
}

// The trace's context is the metric of its reads, or NULL.
static void draw_filled(Figure *figure, const Trace *trace) {
    const Curve *curve = &trace->curve;
    draw_area(figure, trace->panel, curve, trace->ink);
    if (trace->context) {
        const double *all = metric_curve(trace->context)->values;
        g_autofree double *reads = g_new(double, curve->count);
        for (size_t at = 0; at < curve->count; at++)
            reads[at] = isnan(curve->values[at]) ? NAN : all[at];
        draw_area(figure, trace->panel, &(Curve){curve->edges, reads, curve->count}, ink_fill(BLUE, 1));
    }
    if (is_dense(figure, curve))
        draw_extremes(figure, trace->panel, curve, trace->ink.fill.rgb);
}

static void fill_first_tier(Timeline *timeline) {
    static const Marks filled = {.draw = draw_filled};
    Plot *plot = &timeline->plot;
    bool stacked = true, dense = false;
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        if (trace->tier > 0 || trace->on_right)
            continue;
        if (!is_alone(plot, trace))
            return;
        stacked &= reads_of(trace) && plot_colour(plot, trace->metric->name, WHITE) == WHITE;
        dense |= is_dense(plot->figure, &trace->curve);
    }
    // A threshold's black line must show on the fill.
    guint32 colour = g_str_equal(plot_axis(plot, 0)->unit, "%") ? SKY : BLUE;
    colour = plot_colour(plot, plot_trace(plot, 0)->metric->name, colour);
    if ((timeline->stacked = stacked)) {
        colour = ORANGE;
        legend_add(plot->figure->legend, SWATCH_AREA, ink_fill(BLUE, 1), "Read");
        legend_add(plot->figure->legend, SWATCH_AREA, ink_fill(colour, 1), "Write");
    }
    if (dense)
        legend_add(plot->figure->legend, SWATCH_AREA, ink_fill(colour, EXTREMES_ALPHA), "Range of samples");
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = plot_trace(plot, i);
        if (trace->tier > 0 || trace->on_right)
            continue;
        trace->marks = &filled;
        trace->context = stacked ? reads_of(trace) : NULL;
        // In a grid, the outline shows how long a run lasted that moved next to nothing.
        trace->ink = plot->drawing->panel ? ink_line(colour, 0.3, DASH_SOLID) : ink_fill(colour, 1);
        trace->ink.fill = (Colour){colour, 1};
    }
}

static void plan_share(Plot *plot, double saturation) {
    figure_add_guide(plot->figure, plot_panel(plot, 0, 0), saturation,
                     phrase("Saturated from %.0f%%", 100 * saturation).text, DASH_DOTTED);
    bool within = true;
    for (size_t i = 0; i < facet_count(plot->drawing); i++)
        within &= !(plot_panel(plot, 0, i)->y.high > 1);
    for (size_t i = 0; i < facet_count(plot->drawing); i++) {
        plot_panel(plot, 0, i)->y.exact = within;
        axis_include(&plot_panel(plot, 0, i)->y, 1);
    }
}

static void plan_first_tier(Timeline *timeline) {
    Plot *plot = &timeline->plot;
    const Trace *first = plot_trace(plot, 0);
    bool is_traffic = text_is_one_of(first->metric->name, "bandwidth|bandwidth.read");
    bool of_peak = g_str_equal(first->metric->name, "utilisation");
    bool of_bus = g_str_equal(first->metric->name, "bus_utilisation");
    if ((is_traffic || of_peak || of_bus) && !plot->figure->style.log_y && !timeline->overlaid)
        fill_first_tier(timeline);
    for (size_t i = 0; (is_traffic || of_peak) && i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        const Peak *peak = &trace->analysis->peak;
        if (trace->tier == 0 && !trace->on_right)
            plot_add_peak(plot, trace->panel, peak, trace->analysis->run->levels, of_peak ? 1 : peak->rate);
    }
    if (of_peak || of_bus)
        plan_share(plot, of_bus ? threshold("saturated.bus") : analysis_saturation(first->analysis));
}

static bool shows_phases(const Timeline *timeline) {
    const GArray *phases = ((Summary *)timeline->summaries->pdata[0])->phases;
    if (is_hidden(&timeline->plot.figure->style, &timeline->plot.study->plan.query, NULL, "phases") &&
        plot_trace(&timeline->plot, 0)->analysis->run->marks->len == 0)
        return false;
    return timeline->summaries->len == 1 && !timeline->plot.drawing->panel && phases->len <= MOST_PHASES &&
           (phases->len > 1 || g_array_index(phases, Phase, 0).name);
}

static const char *common_scope(const Plot *plot, const Metric *first) {
    for (size_t i = 1; i < plot->traces->len; i++) {
        const Metric *metric = plot_trace(plot, i)->metric;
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

static void write_caption(const Timeline *timeline) {
    const Plot *plot = &timeline->plot;
    const Trace *first = plot_trace(plot, 0);
    const Run *run = first->analysis->run;
    GString *caption = plot->figure->caption;
    size_t runs = timeline->summaries->len;
    g_string_printf(caption, "%s over time%s%s (scope: %s; n = %zu run%s), sampled every %s.",
                    first->metric->label, runs == 1 ? " in " : "", runs == 1 ? run_title(run) : "",
                    common_scope(plot, first->metric), runs, plural(runs),
                    usual_steps(timeline->summaries).text);
    if (timeline->stacked)
        g_string_append(caption, " Writes are stacked on reads.");
    if (plot->drawing->panel)
        g_string_append_printf(caption, " There is a panel for each level of %s%s%s.",
                               query_label(first->analysis->query, plot->drawing->panel->name),
                               run->joined && !plot->figure->style.clock ? ", with its parts laid end to end"
                                                                         : "",
                               timeline->titles_means ? "; its title gives its mean" : "");
    if (!timeline->overlaid && is_dense(plot->figure, &first->curve))
        g_string_append(
            caption,
            " Samples too close to tell apart are drawn as their mean, in a pale band of their range.");
    if (shows_phases(timeline))
        g_string_append(caption,
                        " Dotted lines separate the phases, which are labelled where there is room.");
}

// Where there is no room to name the phases.
static void draw_marks(const Timeline *timeline) {
    const Plot *plot = &timeline->plot;
    bool drawn = !timeline->overlaid && plot->drawing->panel, marked = false;
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        const GArray *marks = trace->analysis->run->marks;
        Nanos step = track_step(run_first_track(trace->analysis->run));
        marked |= marks->len > 0;
        for (size_t m = 0; drawn && marks->len <= (size_t)2 * MOST_PHASES && m < marks->len; m++) {
            const Mark *mark = &g_array_index(marks, Mark, m);
            // One line is enough for the sample between two phases.
            if (*mark->name || m + 1 == marks->len || mark[1].time - mark->time > 3 * step / 2)
                draw_phase_edge(trace, trace->panel, plot->figure, mark->time);
        }
    }
    if (marked && drawn)
        g_string_append(plot->figure->caption, " Dotted lines part the marked phases.");
    if (marked && timeline->overlaid)
        g_string_append(plot->figure->caption, " Marked phases are not shown.");
}

static bool draw_runs(Timeline *timeline, bool utilisation, GError **error) {
    Plot *plot = &timeline->plot;
    FOR_EACH (Summary, summary, timeline->summaries) {
        g_autoptr(GPtrArray) metrics =
            utilisation ? utilisation_metrics(timeline, summary, error) : timeline_metrics(summary->analysis);
        if (!metrics || !add_run(timeline, summary->analysis, metrics, error))
            return false;
    }
    if (!samples_add_panels(plot, error) || !add_keys(timeline, error))
        return false;
    title_means(timeline);
    plan_first_tier(timeline);
    const Trace *first = plot_trace(plot, 0);
    plot->figure->has_strip = shows_phases(timeline);
    shade_windows(plot);
    g_autoptr(GArray) idleness = timeline->summaries->len == 1 ? shade_idleness(plot, first) : points_new();
    if (!figure_lay_out(plot->figure, error))
        return false;
    plot_draw_traces(plot);
    veil_stretches(plot->figure, idleness);
    write_caption(timeline);
    if (plot->figure->has_strip)
        draw_phases(plot->figure, ((Summary *)timeline->summaries->pdata[0])->phases, first,
                    plot->peak ? plot->peak->rate : NAN);
    else
        draw_marks(timeline);
    Notes notes = notes_new();
    plot_finish(plot, &notes);
    plot_end_caption(plot);
    return true;
}

static bool draw_over_time(Study *study, const Mapping *mapping, bool utilisation, Drawing *drawing,
                           GError **error) {
    check_comparable(study->results->rows, &study->plan.query, study->warnings);
    Timeline timeline = {.plot = plot_new(study, drawing),
                         .summaries = study_summaries(study),
                         .mapping = mapping,
                         .series = channel_new()};
    size_t panels = drawing->panel ? drawing->panel->levels->len : 1;
    timeline.overlaid = study->analyses->len > panels || mapping->series;
    bool drawn = channel_read(&timeline.series, study->results, "--series", mapping->series, error) &&
                 draw_runs(&timeline, utilisation, error);
    channel_clear(&timeline.series);
    plot_clear(&timeline.plot);
    return drawn;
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
