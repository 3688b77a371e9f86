#include "stats/verdict/activity.h"

#include "ingest/base/builtin.h"

// Few cycles show no idleness if the counter is dead, or if another core type may be doing the work.
static bool counts_all_cores(const Metric *cycles) {
    FOR_EACH (Term, counter, cycles->counters) {
        const Event *event = term_event(counter);
        if (event->derived && track_core_types(event->track, "cycles") < track_core_types(event->track, NULL))
            return false;
    }
    return cycles->mean > 0;
}

static unsigned privilege_of(const Term *counter) {
    unsigned privilege = 0;
    for (size_t i = 0; i < counter->parts->len; i++)
        privilege |= g_array_index(counter->parts, Part, i).series->event->meaning.privilege;
    return privilege;
}

static bool is_per_cpu(const Metric *cycles) {
    const Term *counter = cycles->counters->pdata[0];
    const Series *first = g_array_index(counter->parts, Part, 0).series;
    for (size_t i = 0; i < counter->parts->len; i++)
        if (g_array_index(counter->parts, Part, i).series->event != first->event)
            return false;
    return cycles->counters->len == 1 && counter->parts->len > 1 && first->scope.kind == SCOPE_CORE;
}

static void take_busiest(const Metric *cycles, double *values) {
    const GArray *parts = ((Term *)cycles->counters->pdata[0])->parts;
    const Curve *all = metric_curve(cycles);
    memset(values, 0, all->count * sizeof *values);
    for (size_t p = 0; p < parts->len; p++) {
        Part part = g_array_index(parts, Part, p);
        for (size_t i = part.series->first; i < series_end(part.series); i++)
            values[i] = MAX(values[i], part.series->values[i - part.series->first] * part.factor);
    }
    bool amount = g_array_index(parts, Part, 0).series->event->unit.kind == KIND_AMOUNT;
    for (size_t i = 0; i < all->count; i++)
        values[i] = isnan(all->values[i])
                        ? NAN
                        : values[i] / (amount ? to_seconds(all->edges[i + 1] - all->edges[i]) : 1);
}

const Activity *analysis_activity(Analysis *analysis) {
    if (analysis->activity)
        return analysis->activity;
    Activity *activity = analysis->activity = g_new0(Activity, 1);
    const Metric *cycles = analysis_metric(analysis, "cycle_rate");
    if (!cycles || cycles->counters->len == 0 || !counts_all_cores(cycles))
        return activity;
    *activity = (Activity){.cycles = cycles, .per_cpu = is_per_cpu(cycles)};
    // Counts of one privilege level miss the other's work, so CPU time must bear them out.
    bool sees_all = privilege_of(cycles->counters->pdata[0]) == PRIVILEGE_ALL;
    if (sees_all && !activity->per_cpu && cycles->counters->len == 1)
        return activity;
    size_t count = cycles->samples;
    double *values = activity->values = g_memdup2(metric_curve(cycles)->values, count * sizeof *values);
    if (activity->per_cpu)
        take_busiest(cycles, values);
    if (sees_all)
        return activity;
    const Metric *cpu = analysis_metric(analysis, "cpu");
    double idle = threshold("idle.cycles"), idle_cpus = threshold("idle.cpus");
    for (size_t i = 0; i < count; i++) {
        double busy = metric_mean(cpu, cycles->edges[i], cycles->edges[i + 1]);
        values[i] = busy < idle_cpus ? values[i]
                    : isnan(busy)    ? fmax(values[i], idle)
                                     : fmax(values[i], idle * busy / idle_cpus);
    }
    return activity;
}

Curve activity_curve(const Activity *activity) {
    if (activity->values)
        return (Curve){activity->cycles->edges, activity->values, activity->cycles->samples};
    return activity->cycles ? *metric_curve(activity->cycles) : (Curve){0};
}

double activity_mean(const Activity *activity, Nanos from, Nanos to) {
    if (!activity->values)
        return metric_mean(activity->cycles, from, to);
    Curve curve = activity_curve(activity);
    return curve_mean(&curve, from, to, NULL);
}
