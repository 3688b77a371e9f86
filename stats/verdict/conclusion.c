#include "stats/verdict/conclusion.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/model/wall_clock.h"
#include "stats/math/spread.h"
#include "stats/verdict/physics.h"

Phase phase_between(Analysis *analysis, Nanos start, Nanos end) {
    Phase phase = {.start = start, .end = end, .mean = NAN, .readings = readings_take(analysis, start, end)};
    if (analysis->shape && !isnan(analysis->shape->mean))
        phase.mean = metric_mean(analysis->shape, start, end);
    // A simulation has no clock, so it cannot speak for a part of the run.
    if (start > run_begin(analysis->run) || end < run_end(analysis->run))
        phase.readings.simulation.present = false;
    phase.verdict = verdict_of(&phase.readings);
    return phase;
}

static double seconds_of(const Phase *phase) {
    return to_seconds(phase->end - phase->start);
}

// `share` gets that kind's share of the busy time.
static VerdictKind choose_kind(const GArray *phases, double *share) {
    double time[VERDICT_KINDS] = {0}, busy = 0;
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        if (phase->verdict.kind == VERDICT_IDLE)
            continue;
        time[phase->verdict.kind] += seconds_of(phase);
        busy += seconds_of(phase);
    }
    VerdictKind chosen = VERDICT_IDLE;
    for (VerdictKind kind = 0; kind < VERDICT_KINDS; kind++)
        if (time[kind] > time[chosen])
            chosen = kind;
    if (busy > 0 && time[VERDICT_BANDWIDTH_BOUND] >= threshold("run.bandwidth_bound") * busy)
        chosen = VERDICT_BANDWIDTH_BOUND;
    *share = busy > 0 ? time[chosen] / busy : 1;
    return chosen;
}

static Bottleneck longest_bottleneck(const GArray *phases, VerdictKind kind) {
    double time[BOTTLENECKS] = {0};
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        if (phase->verdict.kind == kind)
            time[phase->verdict.bottleneck] += seconds_of(phase);
    }
    Bottleneck longest = BOTTLENECK_UNKNOWN;
    for (Bottleneck bottleneck = 0; bottleneck < BOTTLENECKS; bottleneck++)
        if (time[bottleneck] > time[longest])
            longest = bottleneck;
    return longest;
}

// A claim that memory is the limit is shown by its longest phase. Any other must hold where traffic is
// highest.
static bool cites_busiest(VerdictKind kind, const Readings *readings) {
    return kind >= VERDICT_NOT_MEMORY_BOUND && kind != VERDICT_IDLE && !isnan(readings->bandwidth);
}

static const Phase *telling_phase(const GArray *phases, const Verdict *wanted) {
    const Phase *best = &g_array_index(phases, Phase, 0);
    for (size_t i = 1; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        bool better = cites_busiest(wanted->kind, &phase->readings)
                          ? !(phase->readings.bandwidth <= best->readings.bandwidth)
                          : seconds_of(phase) > seconds_of(best);
        if (verdicts_agree(&phase->verdict, wanted) && (better || !verdicts_agree(&best->verdict, wanted)))
            best = phase;
    }
    return best;
}

static bool hides_counters(const Run *run) {
    FOR_EACH (Track, track, run->tracks)
        FOR_EACH (Event, event, track->events)
            if (event->unsupported && (meaning_has_role(&event->meaning, "cycles") ||
                                       meaning_has_role(&event->meaning, "instructions")))
                return true;
    return false;
}

// Whether stall counters could name the bottleneck, or name it more closely.
static bool stalls_would_tell(const Verdict *verdict) {
    if (verdict->ground == BY_TOPDOWN)
        return verdict->bottleneck == BOTTLENECK_BACK_END;
    return verdict->ground == BY_CLUES || verdict->ground == BY_NOTHING;
}

static unsigned find_needs(const Analysis *analysis, const Readings *readings, const Verdict *verdict) {
    VerdictKind kind = verdict->kind;
    if (verdict->ground == BY_TIME || verdict->ground == BY_BUS || verdict->ground == BY_SIMULATION ||
        !run_has_counters(analysis->run))
        return 0;
    bool lacks_peak = isnan(analysis->peak.rate) && isnan(readings->bus);
    bool lacks_traffic = isnan(readings->bus) && (isnan(readings->bandwidth) || readings->reads_only);
    unsigned needs = stalls_would_tell(verdict) ? NEEDS_STALLS : 0;
    // Streaming code can fill the bus at a high IPC.
    if (kind == VERDICT_NOT_MEMORY_BOUND && lacks_peak &&
        readings->bandwidth > threshold("peak.worth_asking"))
        needs |= NEEDS_PEAK;
    bool on_chip = verdict->bottleneck == BOTTLENECK_CACHE || verdict->bottleneck == BOTTLENECK_STORES;
    if ((kind != VERDICT_UNKNOWN && kind != VERDICT_MEMORY_BOUND && kind != VERDICT_BELOW_PEAK) || on_chip)
        return needs;
    if (lacks_traffic)
        needs |= NEEDS_TRAFFIC;
    if (kind == VERDICT_UNKNOWN && hides_counters(analysis->run))
        needs |= NEEDS_HOST;
    if (lacks_peak && (kind == VERDICT_MEMORY_BOUND || !lacks_traffic))
        needs |= NEEDS_PEAK;
    return needs;
}

static void check_peak(Analysis *analysis, const GArray *phases) {
    const Metric *traffic = analysis_traffic(analysis);
    if (!traffic || isnan(analysis->peak.rate))
        return;
    double highest = 0;
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        highest = fmax(highest, phase->readings.utilisation);
        Curve grid = {traffic->edges, NULL, traffic->samples};
        size_t samples = curve_index(&grid, phase->end) - curve_index(&grid, phase->start);
        if (phase->verdict.kind != VERDICT_LATENCY_BOUND || !analysis->peak.theoretical || samples < 10 ||
            phase->readings.utilisation < threshold("flat.lowest"))
            continue;
        Spread spread = spread_within(metric_curve(traffic), phase->start, phase->end);
        if (spread.p95 - spread.p5 < threshold("flat.spread") * spread.p50)
            warnings_add(analysis->warnings, WARN_DOUBTFUL_PEAK,
                         "bandwidth stays flat at %s while the cores stall, which looks like a limit, yet it "
                         "is far below the theoretical peak; some channels may hold no memory, so measure "
                         "the peak with STREAM",
                         quantity(spread.p50, "B/s").text);
    }
    check_peak_passed(analysis, highest);
}

// A share that is wrong over the whole run has its own warning.
static void check_shares(Analysis *analysis, const GArray *phases) {
    Topdown whole = topdown_read(analysis, INT64_MIN, INT64_MAX);
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        for (int node = 0; phase->verdict.kind != VERDICT_IDLE && node < topdown_node_count(); node++) {
            if (!phase->readings.topdown.refused[node] || whole.refused[node])
                continue;
            warnings_add(
                analysis->warnings, WARN_IMPOSSIBLE_SHARE,
                "at %s, %s is impossible or contradicts the other top-down shares, so the verdict does "
                "not use it there; its counters did not cover the same time",
                run_span(analysis->run, phase->start, phase->end).text, topdown_node(node)->metric);
            return;
        }
    }
}

void check_phases(Analysis *analysis, const GArray *phases) {
    check_peak(analysis, phases);
    if (phases->len > 1)
        check_shares(analysis, phases);
}

Conclusion conclude(Analysis *analysis, const GArray *phases) {
    Conclusion conclusion = {0};
    Verdict wanted = {.kind = choose_kind(phases, &conclusion.share)};
    wanted.bottleneck = longest_bottleneck(phases, wanted.kind);
    conclusion.cited = *telling_phase(phases, &wanted);
    conclusion.cites_busiest = cites_busiest(wanted.kind, &conclusion.cited.readings);
    // Phases leave idle time out, but a program that mostly waits must be called so whether or not it has
    // samples.
    // A simulation is of the whole run too.
    if (phases->len > 1 && conclusion.cited.verdict.ground != BY_BUS) {
        Phase whole = phase_between(analysis, run_begin(analysis->run), run_end(analysis->run));
        bool waits = bottleneck_is_waiting(whole.verdict.bottleneck) &&
                     whole.readings.cpus < threshold("waiting.cpus");
        if (waits || whole.verdict.ground == BY_SIMULATION)
            conclusion = (Conclusion){.share = 1, .cited = whole};
    }
    if (facts_text(analysis->run->facts, FACT_TOO_BRIEF))
        conclusion.cited.verdict = (Verdict){.kind = VERDICT_UNKNOWN, .ground = BY_NOTHING};
    conclusion.verdict = conclusion.cited.verdict;
    conclusion.needs = find_needs(analysis, &conclusion.cited.readings, &conclusion.verdict);
    return conclusion;
}
