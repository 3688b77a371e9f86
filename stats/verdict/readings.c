#include "stats/verdict/readings.h"

#include "ingest/base/builtin.h"
#include "stats/verdict/activity.h"
#include "stats/verdict/physics.h"

// One full socket limits a program even though the machine as a whole has room.
static void take_busiest_socket(Analysis *analysis, const Metric *traffic, Nanos from, Nanos to,
                                Readings *readings) {
    g_autoptr(GPtrArray) named = resolver_scopes(analysis->resolver, SCOPE_SOCKET, true);
    if (named->len < 2 || isnan(analysis->peak.rate))
        return;
    g_autoptr(GPtrArray) sockets = analysis_per_scope(analysis, traffic->name, SCOPE_SOCKET);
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

static void take_traffic(Analysis *analysis, Nanos from, Nanos to, Readings *readings) {
    const Metric *traffic = analysis_traffic(analysis);
    readings->bandwidth = metric_mean(traffic, from, to);
    readings->utilisation = readings->bandwidth / analysis->peak.rate;
    readings->reads_only = traffic && !analysis_metric(analysis, "bandwidth");
    readings->machine_bandwidth = readings->reads_only ? NAN : readings->bandwidth;
    readings->machine_utilisation = readings->reads_only ? NAN : readings->utilisation;
    readings->peak = analysis->peak;
    readings->saturation = analysis_saturation(analysis);
    readings->bus = metric_mean(analysis_metric(analysis, "bus_utilisation"), from, to);
    if (traffic)
        take_busiest_socket(analysis, traffic, from, to, readings);
}

// A CPU clock is always a program's. A share of busy CPUs is a whole machine's, unless the log says
// otherwise.
static bool is_of_program(const Metric *cpu) {
    FOR_EACH (Term, counter, cpu->counters) {
        const Track *track = term_event(counter)->track;
        if (!counter->dimension.seconds && track->coverage != COVERS_PROCESS)
            return false;
        // pidstat lists whatever ran.
        if (track->holds == HOLDS_READINGS && counter->parts->len > 1)
            return false;
    }
    return true;
}

static void take_time(Analysis *analysis, Nanos from, Nanos to, Readings *readings) {
    const Metric *cpu = analysis_metric(analysis, "cpu");
    double cpus = cpu && is_of_program(cpu) ? metric_mean(cpu, from, to) : NAN;
    // A clock that is far too low for the cycles beside it has not seen all the work.
    bool too_low = cpus > 0 && !physics_allows("frequency", readings->cycle_rate / cpus);
    bool dead = cpu && cpus == 0 && cpu->mean == 0;
    // A program that was kept from its CPU says nothing of itself by that.
    readings->cpus =
        too_low || dead || warnings_have(analysis->run->warnings, WARN_BUSY_MACHINE) ? NAN : cpus;
    double user = metric_mean(analysis_builtin(analysis, "cpu.user"), from, to);
    double system = metric_mean(analysis_builtin(analysis, "cpu.system"), from, to);
    bool enough = (user + system) * run_seconds(analysis->run) >= threshold("kernel.least_seconds");
    readings->user_cpus = enough ? user : NAN;
    readings->system_cpus = enough ? system : NAN;
}

// A count of zero is a counter that this CPU lacks.
static double generic_stalls(Analysis *analysis, const char *name, Nanos from, Nanos to) {
    if (topdown_metric(analysis, topdown_node_of(name)))
        return NAN;
    double share = metric_mean(analysis_metric(analysis, name), from, to);
    return share > 0 && physics_allows(name, share) ? share : NAN;
}

Readings readings_take(Analysis *analysis, Nanos from, Nanos to) {
    Readings readings = {.ipc = metric_mean(analysis_metric(analysis, "ipc"), from, to),
                         .cycle_rate = activity_mean(analysis_activity(analysis), from, to),
                         .frontend_stalls = generic_stalls(analysis, "frontend_bound", from, to),
                         .backend_stalls = generic_stalls(analysis, "backend_bound", from, to),
                         .pressure = pressure_read(analysis, from, to),
                         .topdown = topdown_read(analysis, from, to),
                         .budget = budget_read(analysis, from, to),
                         .simulation = simulation_of(analysis)};
    take_time(analysis, from, to, &readings);
    take_traffic(analysis, from, to, &readings);
    return readings;
}

bool readings_are_empty(const Readings *readings) {
    bool has_any = !isnan(readings->cpus) || !isnan(readings->user_cpus) || readings_know_room(readings) ||
                   !isnan(readings->utilisation) || !isnan(readings->ipc) || !isnan(readings->cycle_rate) ||
                   readings->pressure.is_measured;
    for (int node = 0; node < topdown_node_count(); node++)
        has_any |= !isnan(readings->topdown.shares[node]);
    return !has_any;
}

void readings_note_use(Analysis *analysis) {
    // Without a peak, traffic decides nothing, and only a verdict in full quotes it.
    if (analysis->query->verdicts == VERDICTS_IN_FULL || analysis->peak.rate > 0)
        analysis_use(analysis, analysis_traffic(analysis));
    analysis_use(analysis, analysis_metric(analysis, "bus_utilisation"));
    for (int node = 0; node < topdown_node_count(); node++)
        analysis_use(analysis, topdown_metric(analysis, node));
    topdown_check(analysis);
    if (topdown_metric(analysis, topdown_node_of("memory_bound")))
        return;
    Metric *ipc = analysis_metric(analysis, "ipc");
    analysis_use(analysis, ipc);
    if (ipc)
        analysis_use(analysis, analysis_metric(analysis, "llc_mpki"));
    for (Cause cause = 0; cause < CAUSES; cause++)
        analysis_use(analysis, analysis_builtin(analysis, cause_metric(cause)));
}
