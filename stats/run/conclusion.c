#include "stats/run/conclusion.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "stats/math/spread.h"
#include "stats/run/checks.h"

static void choose_kind(const GArray *phases, Conclusion *conclusion) {
    double time[VERDICT_KINDS] = {0}, busy = 0;
    for (size_t i = 0; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        time[phase->kind] += to_seconds(phase->end - phase->start);
        busy += phase->kind == VERDICT_IDLE ? 0 : to_seconds(phase->end - phase->start);
    }
    conclusion->kind = VERDICT_IDLE;
    conclusion->share = 1;
    if (busy == 0)
        return;
    time[VERDICT_IDLE] = 0;
    for (VerdictKind kind = 0; kind < VERDICT_KINDS; kind++)
        if (time[kind] > time[conclusion->kind])
            conclusion->kind = kind;
    if (time[VERDICT_BANDWIDTH_BOUND] >= threshold("run.bandwidth_bound") * busy)
        conclusion->kind = VERDICT_BANDWIDTH_BOUND;
    conclusion->share = time[conclusion->kind] / busy;
}

// A claim that memory is the limit is shown by its longest phase. Any other must hold where traffic is
// highest.
static bool cites_busiest(VerdictKind kind, const Readings *readings) {
    return kind >= VERDICT_NOT_MEMORY_BOUND && kind != VERDICT_IDLE && !isnan(readings->bandwidth);
}

static const Phase *telling_phase(const GArray *phases, VerdictKind kind) {
    const Phase *best = &g_array_index(phases, Phase, 0);
    for (size_t i = 1; i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        bool better = cites_busiest(kind, &phase->readings)
                          ? !(phase->readings.bandwidth <= best->readings.bandwidth)
                          : phase->end - phase->start > best->end - best->start;
        if (phase->kind == kind && (best->kind != kind || better))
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

static unsigned find_needs(const Analysis *analysis, const Readings *readings, VerdictKind kind) {
    bool lacks_peak = isnan(analysis->peak.rate) && isnan(readings->bus);
    // Streaming code can fill the bus at a high IPC.
    if (kind == VERDICT_NOT_MEMORY_BOUND)
        return lacks_peak && readings->bandwidth > threshold("peak.worth_asking") ? NEEDS_PEAK : 0;
    if (kind != VERDICT_UNKNOWN && kind != VERDICT_MEMORY_BOUND && kind != VERDICT_BELOW_PEAK)
        return 0;
    bool lacks_traffic = isnan(readings->bus) && (isnan(readings->bandwidth) || readings->reads_only);
    unsigned needs = lacks_traffic ? NEEDS_TRAFFIC : 0;
    if (kind == VERDICT_UNKNOWN && hides_counters(analysis->run))
        needs |= NEEDS_HOST;
    if (lacks_peak && (kind == VERDICT_MEMORY_BOUND || !lacks_traffic))
        needs |= NEEDS_PEAK;
    if (!lacks_traffic && isnan(readings->ipc) && isnan(readings->memory_bound))
        needs |= NEEDS_STALLS;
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
        size_t samples =
            curve_index(&traffic->curve, phase->end) - curve_index(&traffic->curve, phase->start);
        if (phase->kind != VERDICT_LATENCY_BOUND || !analysis->peak.theoretical || samples < 10 ||
            phase->readings.utilisation < threshold("flat.lowest"))
            continue;
        Spread spread = spread_within(&traffic->curve, phase->start, phase->end);
        if (spread.p95 - spread.p5 < threshold("flat.spread") * spread.p50)
            warnings_add(
                analysis->warnings, WARN_DOUBTFUL_PEAK,
                "bandwidth is dead flat at %s while the cores stall, as at a limit, yet far below the "
                "theoretical peak; fewer channels may be filled, so measure the peak with STREAM",
                quantity(spread.p50, "B/s").text);
    }
    check_peak_passed(analysis, highest);
}

Conclusion conclude(Analysis *analysis, const GArray *phases) {
    Conclusion conclusion = {0};
    choose_kind(phases, &conclusion);
    conclusion.cited = *telling_phase(phases, conclusion.kind);
    conclusion.cites_busiest = cites_busiest(conclusion.kind, &conclusion.cited.readings);
    conclusion.is_clue = verdict_is_clue(conclusion.kind, &conclusion.cited.readings);
    conclusion.needs = find_needs(analysis, &conclusion.cited.readings, conclusion.kind);
    check_peak(analysis, phases);
    return conclusion;
}
