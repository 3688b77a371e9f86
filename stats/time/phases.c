#include "stats/time/phases.h"

#include "ingest/base/builtin.h"
#include "stats/math/segments.h"
#include "stats/verdict/activity.h"

static void add_phase(Analysis *analysis, GArray *phases, Nanos start, Nanos end, const char *name) {
    if (end <= start)
        return;
    Phase phase = phase_between(analysis, start, end);
    phase.name = name;
    g_array_append_val(phases, phase);
}

static bool is_idle(Analysis *analysis, Nanos start, Nanos end) {
    Readings readings = readings_take(analysis, start, end);
    return end > start && verdict_of(&readings).kind == VERDICT_IDLE;
}

// The sample in which work begins or ends can alone lift an idle stretch over the threshold. It belongs to
// the work, so the cut moves past it.
static void free_idle_stretches(Analysis *analysis, GArray *cuts) {
    Nanos *times = &g_array_index(cuts, Nanos, 0);
    for (size_t i = 0; analysis->shape && i + 1 < cuts->len; i++) {
        const Curve *curve = metric_curve(analysis->shape);
        const Nanos *edge = curve->edges + curve_index(curve, times[i]);
        Nanos before = i ? times[i - 1] : run_begin(analysis->run), after = times[i + 1];
        if (is_idle(analysis, before, times[i]) || is_idle(analysis, times[i], after))
            continue;
        if (is_idle(analysis, before, edge[-1]))
            times[i] = edge[-1];
        else if (is_idle(analysis, edge[1], after))
            times[i] = edge[1];
    }
}

static void split_by_level(Analysis *analysis, GArray *phases) {
    g_autoptr(GArray) cuts = analysis->shape ? find_changes(metric_curve(analysis->shape))
                                             : g_array_new(false, false, sizeof(Nanos));
    g_array_append_val(cuts, ((Nanos){run_end(analysis->run)}));
    free_idle_stretches(analysis, cuts);
    Nanos start = run_begin(analysis->run);
    for (size_t i = 0; i < cuts->len; i++) {
        Nanos end = g_array_index(cuts, Nanos, i);
        // Noise splits an idle stretch, where a ratio such as IPC means little.
        if (phases->len && g_array_index(phases, Phase, phases->len - 1).verdict.kind == VERDICT_IDLE &&
            is_idle(analysis, start, end)) {
            start = g_array_index(phases, Phase, phases->len - 1).start;
            g_array_set_size(phases, phases->len - 1);
        }
        add_phase(analysis, phases, start, end, NULL);
        start = end;
    }
}

GArray *find_phases(Analysis *analysis) {
    GArray *phases = g_array_new(false, false, sizeof(Phase));
    const GArray *marks = analysis->run->marks;
    Nanos start = run_begin(analysis->run), end = run_end(analysis->run);
    const char *name = NULL;
    bool named = false;
    for (size_t i = 0; i < marks->len && g_array_index(marks, Mark, i).time < end; i++) {
        const Mark *mark = &g_array_index(marks, Mark, i);
        add_phase(analysis, phases, start, mark->time, name);
        start = MAX(start, mark->time);
        name = *mark->name ? mark->name : NULL;
        named |= name != NULL;
    }
    if (named)
        add_phase(analysis, phases, start, end, name);
    else
        split_by_level(analysis, g_array_set_size(phases, 0));
    return phases;
}

// The stretches under `limit`; or, if that is NAN, without a value.
static GArray *find_stretches(const Curve *curve, double limit) {
    GArray *stretches = g_array_new(false, false, sizeof(Episode));
    for (size_t i = 0; i < curve->count; i++) {
        size_t from = i;
        while (i < curve->count && (isnan(limit) ? isnan(curve->values[i]) : curve->values[i] < limit))
            i++;
        if (i > from)
            g_array_append_val(stretches, ((Episode){curve->edges[from], curve->edges[i], NAN, NAN}));
    }
    return stretches;
}

GArray *find_gaps(const Curve *curve) {
    return find_stretches(curve, NAN);
}

GArray *find_idle_stretches(Analysis *analysis) {
    Curve activity = activity_curve(analysis_activity(analysis));
    return find_stretches(&activity, threshold("idle.cycles"));
}
