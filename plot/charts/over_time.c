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
    if (style->clock && run->resumptions->len)
        return FAIL(
            error,
            "%s is laid together from parts with time between them, so --clock has no one axis for it; "
            "leave out --join, and the parts are drawn at their own times",
            run->name);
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
    if (query->by != SCOPE_SYSTEM)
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

GPtrArray *metrics_per_part(Analysis *analysis) {
    static const ScopeKind levels[] = {SCOPE_CHANNEL, SCOPE_SOCKET, SCOPE_CORE, SCOPE_PROCESS};
    const Query *query = analysis->query;
    // Of cores and threads, people first ask which were busy.
    const char *shape = analysis->shape ? analysis->shape->name : "cpu";
    const char *names[] = {query->names->len || !g_str_equal(shape, "ipc") ? shape : "cpu", "cpu",
                           "cycle_rate", "ipc"};
    for (size_t l = 0; l < G_N_ELEMENTS(levels); l++) {
        for (size_t n = 0; n < (query->names->len ? 1 : G_N_ELEMENTS(names)) &&
                           (query->by == SCOPE_SYSTEM || query->by == levels[l]);
             n++) {
            g_autoptr(GPtrArray) rows = analysis_per_scope(analysis, names[n], levels[l]);
            if (rows->len > (query->by == SCOPE_SYSTEM))
                return g_steal_pointer(&rows);
        }
    }
    return NULL;
}

static int compare_means(const void *a, const void *b) {
    double left = (*(Metric *const *)a)->mean, right = (*(Metric *const *)b)->mean;
    return (left < right) - (left > right);
}

void sort_busiest_first(GPtrArray *metrics) {
    g_ptr_array_sort(metrics, compare_means);
}

char *quantity_of_part(const Metric *metric) {
    return g_strndup(metric->label, strlen(metric->label) - (g_str_has_suffix(metric->label, metric->scope)
                                                                 ? strlen(metric->scope) + strlen(", ")
                                                                 : 0));
}
