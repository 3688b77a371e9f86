#include "plot/charts/over_time.h"

bool chart_require_curve(const Analysis *analysis, const Metric *metric, GError **error) {
    return (metric && metric->timed && !metric->per_run) ||
           FAIL(error,
                "%s: there is nothing to draw over time; collect samples, as with perf stat -I 100, or "
                "choose a --metric that the log gives",
                analysis->run->name);
}

bool chart_time_axis(Axis *axis, const Run *run, const Style *style, GError **error) {
    if (style->clock && !run->zone)
        return FAIL(error, "%s: --clock needs the log's start, and it has none; give --start", run->name);
    if (!axis->is_time)
        *axis = (Axis){.quantity = style->clock ? "Time of day" : "Time",
                       .unit = "s",
                       .low = NAN,
                       .high = NAN,
                       .exact = true,
                       .is_time = true,
                       .zone = style->clock ? run->zone : NULL,
                       .origin = run->start};
    Nanos shift = style->clock ? run->start - axis->origin : 0;
    axis_include(axis, to_seconds(run_begin(run) + shift));
    axis_include(axis, to_seconds(run_end(run) + shift));
    return true;
}

GPtrArray *timeline_metrics(Analysis *analysis) {
    GPtrArray *metrics = g_ptr_array_new();
    const Query *query = analysis->query;
    if (query->names->len) {
        FOR_EACH (Metric, metric, analysis->shown)
            if (!metric->per_run)
                g_ptr_array_add(metrics, metric);
    }
    if (metrics->len || !analysis->shape)
        return metrics;
    g_ptr_array_add(metrics, analysis->shape);
    if (query->by != LEVEL_SYSTEM)
        g_ptr_array_extend_and_steal(metrics, analysis_per_scope(analysis, analysis->shape->name, query->by));
    Metric *ipc = analysis_metric(analysis, "ipc");
    if (ipc && ipc != analysis->shape)
        g_ptr_array_add(metrics, ipc);
    return metrics;
}

void check_one_metric(Figure *figure, const Query *query) {
    if (query->names->len > 1)
        warnings_add(figure->scene->warnings, WARN_FIGURE_ROOM,
                     "this chart draws only the first --metric, %s; give the others with --define",
                     (char *)query->names->pdata[0]);
}
