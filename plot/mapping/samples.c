#include "plot/mapping/samples.h"

#include "ingest/model/wall_clock.h"

static void draw_curve(Figure *figure, const Trace *trace) {
    bool alone = !trace->name;
    if (alone && is_dense(figure, &trace->curve))
        draw_dense_line(figure, trace->panel, &trace->curve, trace->ink);
    else
        trace_draw_steps(figure, trace);
}

const Marks curve_marks = {.swatch = SWATCH_LINE, .ink = ink_for_series, .draw = draw_curve};

bool samples_require(const Analysis *analysis, const Metric *metric, GError **error) {
    return (metric && metric->timed && !metric->per_run) ||
           FAIL(error,
                "%s: there is nothing to draw over time; collect samples, as with perf stat -I 100, or "
                "choose a --metric that the log gives",
                analysis->run->name);
}

Trace *samples_add(Plot *plot, Analysis *analysis, const Metric *metric, size_t tier) {
    long facet = facet_of(plot->drawing, analysis->run->levels);
    const Style *style = &plot->figure->style;
    if (facet < 0 || levels_are_hidden(style, analysis->query, analysis->run->levels) ||
        is_hidden(style, analysis->query, NULL, analysis->run->name))
        return NULL;
    return plot_add_trace(plot,
                          (Trace){.marks = &curve_marks,
                                  .tier = tier,
                                  .facet = (size_t)facet,
                                  .ink = ink_line(plot_colour(plot, metric->name, BLACK), 1, DASH_SOLID),
                                  .curve = *metric_curve(metric),
                                  .metric = metric,
                                  .analysis = analysis});
}

static Nanos time_on(const Axis *axis, const Run *run, Nanos time) {
    Nanos utc = 0;
    return axis->zone && run_wall_time(run, time, &utc) ? utc - axis->origin : time;
}

double samples_place(const Trace *trace, Nanos time) {
    return to_seconds(time_on(&trace->panel->x, trace->analysis->run, time));
}

// The time between the parts of a joined run becomes a gap.
static void move_to_clock(Plot *plot, Trace *trace, const Axis *axis) {
    const Run *run = trace->analysis->run;
    const Curve own = trace->curve;
    size_t count = 0, most = own.count + run->resumptions->len;
    Nanos *edges = g_new(Nanos, most + 1);
    double *values = g_new(double, most);
    edges[0] = time_on(axis, run, own.edges[0]);
    for (size_t i = 0; i < own.count; i++) {
        Nanos start = time_on(axis, run, own.edges[i]);
        if (start > edges[count] && count + own.count - i < most) {
            values[count++] = NAN;
            edges[count] = start;
        }
        values[count] = own.values[i];
        edges[count + 1] = edges[count] + own.edges[i + 1] - own.edges[i];
        count++;
    }
    trace->curve = (Curve){edges, values, count};
    g_ptr_array_add(plot->owned, edges);
    g_ptr_array_add(plot->owned, values);
}

static Axis time_axis(const Run *run, bool clock) {
    Axis axis = axis_empty(clock ? "Time of day" : "Time", "s");
    axis.exact = axis.is_time = true;
    axis.zone = clock ? run->zone : NULL;
    axis.clock = run->resumptions->len && !clock ? NULL : run->zone;
    axis.origin = run->start;
    return axis;
}

// Runs that share a panel are laid over each other from their starts, unless --clock says otherwise.
static bool prefers_clock(const Plot *plot) {
    g_autofree const Run **runs = g_new0(const Run *, facet_count(plot->drawing));
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        const Run *run = trace->analysis->run;
        if (!run_shows_clock(run, false) || (runs[trace->facet] && runs[trace->facet] != run))
            return false;
        runs[trace->facet] = run;
    }
    return true;
}

bool samples_add_panels(Plot *plot, GError **error) {
    Style *style = &plot->figure->style;
    if (plot->traces->len == 0)
        return FAIL(error, "--hide leaves nothing to draw; hide less");
    style->clock |= prefers_clock(plot);
    // Runs of different hours would be slivers on one wall clock.
    style->free_x |= style->clock;
    g_autofree Axis *axes = g_new0(Axis, facet_count(plot->drawing));
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = plot_trace(plot, i);
        const Run *run = trace->analysis->run;
        Axis *axis = &axes[style->free_x ? trace->facet : 0];
        if (style->clock && !run->zone)
            return FAIL(error, "%s: --clock needs the log's start, and it has none; give --start", run->name);
        if (!axis->is_time)
            *axis = time_axis(run, style->clock);
        if (style->clock && (run->resumptions->len || run->start != axis->origin))
            move_to_clock(plot, trace, axis);
        axis_include(axis, to_seconds(time_on(axis, run, run_begin(run))));
        axis_include(axis, to_seconds(time_on(axis, run, run_end(run) - 1) + 1));
    }
    plot_add_panels(plot, axes[0], 0);
    size_t facets = facet_count(plot->drawing);
    for (size_t i = 0; style->free_x && i < plot->figure->panels->len; i++)
        if (axes[i % facets].is_time)
            ((Panel *)plot->figure->panels->pdata[i])->x = axes[i % facets];
    return true;
}

void check_one_metric(Figure *figure, const Query *query) {
    if (query->names->len > 1)
        warnings_add(figure->scene->warnings, WARN_FIGURE_ROOM,
                     "this chart draws only the first --metric, %s; give the others with --define",
                     (char *)query->names->pdata[0]);
}
