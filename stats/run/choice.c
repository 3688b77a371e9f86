#include "stats/run/analysis.h"

#define MOST_READINGS_DRAWN 4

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
    if (!run_has_counters(analysis->run)) {
        FOR_EACH (Metric, metric, analysis->shown)
            if (!metric->per_run && metrics->len < MOST_READINGS_DRAWN && metric->mean != 0)
                g_ptr_array_add(metrics, metric);
        if (metrics->len)
            return metrics;
    }
    g_ptr_array_add(metrics, analysis->shape);
    if (query->by != SCOPE_SYSTEM)
        g_ptr_array_extend_and_steal(metrics, analysis_per_scope(analysis, analysis->shape->name, query->by));
    Metric *ipc = analysis_metric(analysis, "ipc");
    if (ipc && ipc != analysis->shape)
        g_ptr_array_add(metrics, ipc);
    return metrics;
}

GPtrArray *metrics_per_part(Analysis *analysis) {
    static const ScopeKind levels[] = {SCOPE_CHANNEL, SCOPE_SOCKET, SCOPE_CORE, SCOPE_PROCESS, SCOPE_DEVICE};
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
    return compare_numbers((*(Metric *const *)b)->mean, (*(Metric *const *)a)->mean);
}

void sort_busiest_first(GPtrArray *metrics) {
    g_ptr_array_sort(metrics, compare_means);
}

char *quantity_of_part(const Metric *metric) {
    size_t length = strlen(metric->label);
    if (g_str_has_suffix(metric->label, metric->scope))
        length -= strlen(metric->scope) + strlen(", ");
    return g_strndup(metric->label, length);
}
