#include "stats/run/verdict.h"

#include "ingest/base/builtin.h"
#include "stats/run/activity.h"

const char *verdict_name(VerdictKind kind) {
    static const char *const names[VERDICT_KINDS] = {"bandwidth-bound",  "latency-bound", "memory-bound",
                                                     "not-memory-bound", "below-peak",    "idle",
                                                     "unknown"};
    return names[kind];
}

// One full socket limits a program even though the machine as a whole has room.
static void take_busiest_socket(Analysis *analysis, const Metric *traffic, Nanos from, Nanos to,
                                Readings *readings) {
    g_autoptr(GPtrArray) named = resolver_scopes(analysis->resolver, LEVEL_SOCKET, true);
    if (named->len < 2 || isnan(analysis->peak.rate))
        return;
    g_autoptr(GPtrArray) sockets = analysis_per_scope(analysis, traffic->name, LEVEL_SOCKET);
    FOR_EACH (Metric, socket, sockets) {
        double bandwidth = metric_mean(socket, from, to),
               utilisation = bandwidth / (analysis->peak.rate / named->len);
        if (!(utilisation > readings->utilisation))
            continue;
        readings->bandwidth = bandwidth;
        readings->utilisation = utilisation;
        readings->socket = socket->scope;
    }
}

Readings readings_take(Analysis *analysis, Nanos from, Nanos to) {
    const Metric *traffic = analysis_traffic(analysis);
    const Curve *activity = &analysis_activity(analysis)->curve;
    Readings readings = {.bandwidth = metric_mean(traffic, from, to),
                         .reads_only = traffic && !analysis_metric(analysis, "bandwidth"),
                         .bus = metric_mean(analysis_metric(analysis, "bus_utilisation"), from, to),
                         .memory_bound = metric_mean(analysis_metric(analysis, "memory_bound"), from, to),
                         .backend_bound = metric_mean(analysis_metric(analysis, "backend_bound"), from, to),
                         .ipc = metric_mean(analysis_metric(analysis, "ipc"), from, to),
                         .llc_mpki = metric_mean(analysis_metric(analysis, "llc_mpki"), from, to),
                         .cycle_rate = activity->count ? curve_mean(activity, from, to, NULL) : NAN,
                         .saturation = analysis_saturation(analysis)};
    readings.utilisation = readings.bandwidth / analysis->peak.rate;
    if (traffic)
        take_busiest_socket(analysis, traffic, from, to, &readings);
    return readings;
}

bool readings_stalled(const Readings *readings) {
    if (!isnan(readings->memory_bound))
        return readings->memory_bound > threshold("stalled.memory_bound");
    return readings->ipc < threshold("stalled.ipc") && !(readings->llc_mpki < threshold("stalled.llc_mpki"));
}

VerdictKind verdict_of(const Readings *readings) {
    // A figure that is exactly on the threshold must not fall under it by the rounding of a mean.
    const double rounding = 1e-9;
    if (readings->utilisation + rounding >= readings->saturation ||
        readings->bus + rounding >= threshold("saturated.bus"))
        return VERDICT_BANDWIDTH_BOUND;
    if (readings->cycle_rate < threshold("idle.cycles"))
        return VERDICT_IDLE;
    bool has_room = (!isnan(readings->utilisation) && !readings->reads_only) || !isnan(readings->bus);
    if (readings_stalled(readings))
        return has_room ? VERDICT_LATENCY_BOUND : VERDICT_MEMORY_BOUND;
    if (!isnan(readings->memory_bound) || !isnan(readings->ipc))
        return VERDICT_NOT_MEMORY_BOUND;
    return has_room ? VERDICT_BELOW_PEAK : VERDICT_UNKNOWN;
}

bool verdict_is_clue(VerdictKind kind, const Readings *readings) {
    return kind == VERDICT_UNKNOWN ||
           (isnan(readings->memory_bound) && (kind == VERDICT_LATENCY_BOUND || kind == VERDICT_MEMORY_BOUND ||
                                              kind == VERDICT_NOT_MEMORY_BOUND));
}
