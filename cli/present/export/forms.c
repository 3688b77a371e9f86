#include "cli/present/export/forms.h"

void visit_metrics(FILE *out, Analysis *analysis, bool events, Visitor visit, const void *data) {
    g_autoptr(GHashTable) visited = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Metric, metric, analysis->shown)
        if ((!g_str_equal(metric->name, "duration") || analysis->shown->len == 1 ||
             analysis->query->names->len) &&
            g_hash_table_add(visited, metric->name))
            visit(out, analysis, metric, data);
    FOR_EACH (Track, track, analysis->run->tracks) {
        FOR_EACH (Event, event, track->events) {
            g_autoptr(Metric) metric =
                events && !event->derived && !g_hash_table_contains(visited, event->name)
                    ? metric_of_event(analysis->resolver, event)
                    : NULL;
            if (metric)
                visit(out, analysis, metric, data);
        }
    }
}
