#include "cli/present/verdict.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"

#define MOST_PHASES_NAMED 3

static Phrase percent(double share) {
    return quantity(share, "%");
}

static void cite_time(const Citations *found, const Verdict *verdict, const Readings *readings,
                      GPtrArray *evidence) {
    bool waits = bottleneck_is_waiting(verdict->bottleneck);
    const Pressure *pressure = &readings->pressure;
    if (waits) {
        if (readings->cpus < threshold("waiting.cpus"))
            SAY(evidence, "The program was on a CPU for %s of the time; under %.0f%% counts as waiting.",
                percent(readings->cpus).text, 100 * threshold("waiting.cpus"));
        if (pressure->metric)
            SAY(evidence, "%s is %s; from %s on, the bottleneck counts as %s.", pressure->metric->name,
                quantity(pressure->value, pressure->metric->unit).text,
                quantity(pressure->limit, pressure->metric->unit).text,
                bottleneck_name(pressure->bottleneck));
    } else if (verdict->bottleneck == BOTTLENECK_KERNEL) {
        SAY(evidence,
            "System time is %s of the program's CPU time; over %.0f%% counts as bound by the kernel.",
            percent(readings->system_cpus / (readings->user_cpus + readings->system_cpus)).text,
            100 * threshold("kernel.share"));
    } else {
        SAY(evidence, "%s ran %s cycles a second on average; under %s counts as idle.",
            found->per_cpu ? "The CPU that was busiest in each sample" : "The cores",
            quantity(readings->cycle_rate, "1").text, quantity(threshold("idle.cycles"), "1").text);
        if (readings->bandwidth > 1e9)
            SAY(evidence, "Memory still moves %s, which then comes from devices, such as graphics.",
                quantity(readings->bandwidth, "B/s").text);
        return;
    }
    double rate = waits ? found->switch_rate : found->fault_rate;
    if (rate >= 1)
        SAY(evidence, "It had %s %s a second.", quantity(rate, "1").text,
            waits ? "context switches" : "page faults");
}

void cite_traffic(const Readings *readings, GPtrArray *evidence) {
    const char *what = readings->reads_only ? "Reads alone are" : "Bandwidth is";
    if (!isnan(readings->bus))
        SAY(evidence, "The bus is %s busy; from %.0f%% it counts as saturated.",
            quantity(readings->bus, "%").text, 100 * threshold("saturated.bus"));
    if (isnan(readings->bandwidth))
        return;
    if (isnan(readings->utilisation)) {
        SAY(evidence, "%s %s, with no peak to judge it by.", what, quantity(readings->bandwidth, "B/s").text);
        return;
    }
    Phrase where = readings->socket ? phrase(" on %s, the busiest", readings->socket) : (Phrase){""};
    SAY(evidence, "%s %s%s: %s of %s %s peak of %s; from %.0f%% it counts as saturated.", what,
        quantity(readings->bandwidth, "B/s").text, where.text, quantity(readings->utilisation, "%").text,
        readings->socket ? "its share of the" : "the",
        readings->peak.theoretical ? "theoretical" : "achievable", quantity(readings->peak.rate, "B/s").text,
        100 * readings->saturation);
}

static void cite_path(const Topdown *topdown, GPtrArray *evidence) {
    if (!topdown_is_flagged(topdown, topdown->end)) {
        SAY(evidence, "No top-down share of stalls passes its threshold, and retiring is %s.",
            percent(topdown->shares[topdown->end]).text);
        return;
    }
    g_autoptr(GString) path = g_string_new("");
    for (int node = 0; node < topdown->end; node++) {
        if (!topdown_is_on_path(topdown, node) || isnan(topdown->shares[node]))
            continue;
        text_list_add(path, ", ", topdown_node(node)->metric);
        g_string_append_printf(path, " (%s)", percent(topdown->shares[node]).text);
    }
    const Node *end = topdown_node(topdown->end);
    SAY(evidence, "The top-down tree leads %s%s%sto %s, which is %s and is flagged over %.0f%%.",
        path->len ? "through " : "", path->str, path->len ? " " : "", end->metric,
        percent(topdown->shares[topdown->end]).text, 100 * topdown->thresholds[topdown->end]);
}

// The share that decides the kind, where the path to the bottleneck does not show it.
static void cite_memory_share(const Topdown *topdown, GPtrArray *evidence) {
    static const char *const deciding[] = {"memory_bound", "dram_bound", "backend_bound"};
    for (size_t i = 0; i < G_N_ELEMENTS(deciding); i++) {
        int node = topdown_node_of(deciding[i]);
        if (isnan(topdown_share(topdown, deciding[i])))
            continue;
        if (!topdown_is_on_path(topdown, node))
            SAY(evidence, "The share %s is %s; over %.0f%% %s as stalled on memory.", deciding[i],
                percent(topdown->shares[node]).text, 100 * topdown->thresholds[node],
                topdown_node(node)->depth ? "counts" : "could count");
        return;
    }
}

static void cite_ipc(const Verdict *verdict, const Readings *readings, GPtrArray *evidence) {
    Phrase ipc = quantity(readings->ipc, "1");
    if (isnan(readings->ipc))
        return;
    if (readings->ipc >= threshold("retiring.ipc"))
        SAY(evidence, "IPC is %s; from %g on, the cores can seldom be stalled.", ipc.text,
            threshold("retiring.ipc"));
    else if (readings->ipc >= threshold("stalled.ipc"))
        SAY(evidence, "IPC is %s; only under %g is it a sign of stalls by itself.", ipc.text,
            threshold("stalled.ipc"));
    else if (!isnan(budget_dram_ceiling(&readings->budget)) || !verdict_blames_memory(verdict->kind))
        SAY(evidence, "IPC is %s; under %g is a sign that the cores often stall.", ipc.text,
            threshold("stalled.ipc"));
    else
        SAY(evidence,
            "IPC is %s. That is a clue of memory stalls, not proof: branches and long dependency chains "
            "lower it too.",
            ipc.text);
}

static Phrase cost_of(Cause cause, double cost) {
    static const char *const names[CAUSES] = {[CAUSE_DRAM] = "last-level misses",
                                              [CAUSE_BRANCHES] = "mispredicted branches",
                                              [CAUSE_CACHE] = "L1 data misses",
                                              [CAUSE_TLB] = "data TLB misses",
                                              [CAUSE_FETCH] = "L1 instruction misses"};
    if (cost >= 1)
        return phrase("%s (up to all of them)", names[cause]);
    Phrase share = cost < 0.001 ? (Phrase){"0.1%"} : percent(cost);
    return phrase("%s (%s %s)", names[cause], cause == CAUSE_BRANCHES && cost >= 0.001 ? "about" : "at most",
                  share.text);
}

static void cite_budget(const Budget *budget, GPtrArray *evidence) {
    g_autoptr(GString) possible = g_string_new("");
    g_autoptr(GString) ruled_out = g_string_new("");
    for (Cause cause = 0; cause < CAUSES; cause++) {
        double cost = budget->costs[cause];
        // What bounds the misses of L1 bounds those of the last level.
        if (cause == CAUSE_DRAM && budget_dram_ceiling(budget) < threshold("budget.named"))
            cost = budget_dram_ceiling(budget);
        if (!isnan(cost))
            text_list_add(cost < threshold("budget.ruled_out") ? ruled_out : possible, ", ",
                          cost_of(cause, cost).text);
    }
    if (possible->len)
        SAY(evidence, "These events are frequent enough to cost many of the cycles: %s.", possible->str);
    if (ruled_out->len)
        SAY(evidence, "These are ruled out, since each takes under %.0f%% of the cycles: %s.",
            100 * threshold("budget.ruled_out"), ruled_out->str);
}

static void cite_generic_stalls(const Verdict *verdict, const Readings *readings, GPtrArray *evidence) {
    if (verdict->bottleneck == BOTTLENECK_FRONT_END &&
        !isnan(readings->frontend_stalls + readings->backend_stalls))
        SAY(evidence,
            "By perf's generic events, the front end stalls in %s of the cycles, and the back end in %s.",
            percent(readings->frontend_stalls).text, percent(readings->backend_stalls).text);
    else if (verdict_blames_memory(verdict->kind) &&
             readings->backend_stalls < topdown_node(topdown_node_of("backend_bound"))->threshold)
        SAY(evidence,
            "Against that, backend_bound is only %s, though on some CPUs perf's generic event for it misses "
            "most stalls.",
            percent(readings->backend_stalls).text);
}

static void cite_cores(const Verdict *verdict, const Readings *readings, GPtrArray *evidence) {
    if (verdict->ground == BY_TOPDOWN)
        cite_path(&readings->topdown, evidence);
    if (verdict->bottleneck == BOTTLENECK_FRONT_END && front_end_may_be_branches(readings))
        SAY(evidence,
            "The front end stalls in %s of the slots, but mispredicted branches stall it too; count "
            "branch-misses to tell.",
            percent(topdown_share(&readings->topdown, "frontend_bound")).text);
    if (!verdict->kind_is_clue)
        cite_memory_share(&readings->topdown, evidence);
    if (!verdict->kind_is_clue && verdict->ground != BY_CLUES && verdict->ground != BY_NOTHING)
        return;
    cite_ipc(verdict, readings, evidence);
    cite_budget(&readings->budget, evidence);
    cite_generic_stalls(verdict, readings, evidence);
}

static void cite_blindness(const Summary *summary, GPtrArray *evidence) {
    const Analysis *analysis = summary->analysis;
    if (facts_text(analysis->run->facts, FACT_TOO_BRIEF))
        SAY(evidence, "The region is so short that its counts are mostly the overhead of LIKWID's markers.");
    FOR_EACH (Track, track, analysis->run->tracks)
        if (track->blind_spot &&
            (track->holds == HOLDS_COUNTS || (!evidence->len && !run_has_counters(analysis->run))))
            SAY(evidence, "%c%s.", g_ascii_toupper(*track->blind_spot), track->blind_spot + 1);
    if (!isnan(summary->evidence.cpus))
        SAY(evidence, "%s CPUs were busy, but a CPU that waits for memory counts as busy too.",
            quantity(summary->evidence.cpus, "1").text);
    if (evidence->len == 0)
        SAY(evidence, "The log gives no bandwidth, no top-down shares and no IPC.");
}

static Phrase time_of(const Summary *summary, const Phase *phase) {
    return run_span(summary->analysis->run, phase->start, phase->end);
}

static void cite_highest_traffic(const Summary *summary, GPtrArray *evidence) {
    const Citations *found = &summary->evidence;
    if (isnan(found->top_traffic))
        return;
    Phrase sample = run_span(summary->analysis->run, found->top_start, found->top_end);
    Phrase top = quantity(found->top_traffic, "B/s");
    if (found->busiest)
        SAY(evidence, "Traffic is highest at %s, with %s; the highest sample is %s, at %s.",
            time_of(summary, found->busiest).text, quantity(found->busiest_traffic, "B/s").text, top.text,
            sample.text);
    else
        SAY(evidence, "Traffic is highest at %s, with %s.", sample.text, top.text);
}

static Phrase sign_of_trouble(const Phase *phase) {
    const Readings *readings = &phase->readings;
    if (phase->verdict.kind == VERDICT_BANDWIDTH_BOUND)
        return phrase("%s of the peak", percent(fmax(readings->utilisation, readings->bus)).text);
    const char *metric =
        isnan(topdown_share(&readings->topdown, "memory_bound")) ? "dram_bound" : "memory_bound";
    double share = topdown_share(&readings->topdown, metric);
    return isnan(share) ? phrase("IPC %s", quantity(readings->ipc, "1").text)
                        : phrase("%s %s", metric, percent(share).text);
}

static void cite_troubled_phases(const Summary *summary, GPtrArray *evidence) {
    size_t count = 0;
    for (size_t i = 0; i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        if (!phase_is_troubled(phase, &summary->conclusion) || ++count > MOST_PHASES_NAMED)
            continue;
        double bandwidth = phase->readings.bandwidth;
        Phrase traffic = isnan(bandwidth) ? (Phrase){""} : phrase(", at %s", quantity(bandwidth, "B/s").text);
        SAY(evidence, "At %s it is %s%s: %s%s.", time_of(summary, phase).text,
            phase->verdict.kind_is_clue ? "possibly " : "", verdict_name(phase->verdict.kind),
            sign_of_trouble(phase).text, traffic.text);
    }
    if (count > MOST_PHASES_NAMED)
        SAY(evidence, "The table of phases has %zu more like these.", count - MOST_PHASES_NAMED);
}

GPtrArray *verdict_evidence(const Summary *summary) {
    const Analysis *analysis = summary->analysis;
    const Conclusion *conclusion = &summary->conclusion;
    const Verdict *verdict = &conclusion->verdict;
    const Readings *readings = &conclusion->cited.readings;
    GPtrArray *evidence = g_ptr_array_new_with_free_func(g_free);
    if (verdict->kind != VERDICT_IDLE)
        cite_traffic(readings, evidence);
    if (verdict->ground == BY_TIME)
        cite_time(&summary->evidence, verdict, readings, evidence);
    bool cores_matter = verdict->kind != VERDICT_IDLE && !bottleneck_is_waiting(verdict->bottleneck);
    if (verdict->ground == BY_SIMULATION)
        cite_simulation(summary, evidence);
    else if (cores_matter)
        cite_cores(verdict, readings, evidence);
    if (verdict->kind == VERDICT_LATENCY_BOUND && verdict->bottleneck == BOTTLENECK_DRAM_BANDWIDTH)
        SAY(evidence, "The bus has room, but each core can have only so many reads in flight, so more "
                      "threads may help.");
    if (verdict->kind == VERDICT_UNKNOWN && verdict->ground == BY_NOTHING)
        cite_blindness(summary, evidence);
    const char *obstacle = facts_text(analysis->run->facts, FACT_NOT_SIMULATED);
    if (obstacle && verdict->kind == VERDICT_UNKNOWN)
        SAY(evidence, "The verdict rests on time alone, since %s.", obstacle);
    if (summary->evidence.of_a_phase)
        SAY(evidence, "These figures are of the %s such phase, %s.",
            conclusion->cites_busiest ? "busiest" : "longest", time_of(summary, &conclusion->cited).text);
    cite_highest_traffic(summary, evidence);
    cite_troubled_phases(summary, evidence);
    if (verdict->kind == VERDICT_NOT_MEMORY_BOUND && (conclusion->needs & NEEDS_PEAK))
        SAY(evidence, "Without a peak, a full bus cannot be ruled out.");
    return evidence;
}
