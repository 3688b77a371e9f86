#include "cli/present/evidence.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "stats/math/spread.h"
#include "stats/run/activity.h"

#define MOST_PHASES_NAMED 3

static const char *verdict_meaning(VerdictKind kind) {
    static const char *const meanings[VERDICT_KINDS] = {
        "Memory bandwidth is the limit.",
        "The cores seem to wait for memory, though the bus has room.",
        "The cores seem to wait for memory; whether for bandwidth or latency is open.",
        "Nothing shows that memory is the limit.",
        "The bus has room; whether the cores wait for memory is open.",
        "The cores hardly ran.",
        "This log cannot tell whether memory is the limit.",
    };
    return meanings[kind];
}

static void cite_traffic(const Analysis *analysis, const Readings *readings, GPtrArray *evidence) {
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
        analysis->peak.theoretical ? "theoretical" : "achievable", quantity(analysis->peak.rate, "B/s").text,
        100 * readings->saturation);
}

static void cite_stalls(const Readings *readings, GPtrArray *evidence) {
    Phrase ipc = quantity(readings->ipc, "1"), misses = quantity(readings->llc_mpki, "1");
    if (!isnan(readings->memory_bound))
        SAY(evidence, "memory_bound is %s; over %.0f%% counts as stalled on memory.",
            quantity(readings->memory_bound, "%").text, 100 * threshold("stalled.memory_bound"));
    else if (readings->ipc >= threshold("stalled.ipc"))
        SAY(evidence, "IPC is %s; only under %g is it a clue of memory stalls.", ipc.text,
            threshold("stalled.ipc"));
    else if (readings_stalled(readings) && isnan(readings->llc_mpki))
        SAY(evidence,
            "IPC is %s. That is a clue of memory stalls, not proof: branches and long dependency chains "
            "lower it too.",
            ipc.text);
    else if (readings_stalled(readings))
        SAY(evidence,
            "IPC is %s, with %s last-level misses per 1,000 instructions: a clue of memory stalls, not "
            "proof.",
            ipc.text, misses.text);
    else if (!isnan(readings->ipc))
        SAY(evidence,
            "IPC is only %s, but %s last-level misses per 1,000 instructions are too few to be the cause.",
            ipc.text, misses.text);
    // A count of zero is a counter that this CPU lacks.
    if (isnan(readings->memory_bound) && readings_stalled(readings) && readings->backend_bound > 0 &&
        readings->backend_bound < threshold("stalled.memory_bound"))
        SAY(evidence, "Against that, backend_bound, which includes waiting for memory, is only %s.",
            quantity(readings->backend_bound, "%").text);
}

static void cite_blindness(Analysis *analysis, GPtrArray *evidence) {
    const Metric *cpu = analysis_metric(analysis, "cpu");
    FOR_EACH (Track, track, analysis->run->tracks)
        if (track->blind_spot)
            SAY(evidence, "%c%s.", g_ascii_toupper(*track->blind_spot), track->blind_spot + 1);
    if (cpu)
        SAY(evidence, "%s CPUs were busy, but a CPU that waits for memory counts as busy too.",
            quantity(cpu->mean, "1").text);
    if (evidence->len == 0)
        SAY(evidence, "The log gives no bandwidth, no memory_bound and no IPC.");
}

static Phrase time_of(const Summary *summary, const Phase *phase) {
    return quantity_span(phase->start, phase->end, run_end(summary->analysis->run));
}

static bool is_troubled(const Phase *phase, const Conclusion *conclusion) {
    return verdict_blames_memory(phase->kind) && phase->kind != conclusion->kind;
}

static void cite_highest_traffic(const Summary *summary, GPtrArray *evidence) {
    const Metric *traffic = analysis_traffic(summary->analysis);
    if (!traffic || traffic->curve.count < 2 || traffic->per_run)
        return;
    const Curve *curve = &traffic->curve;
    const Phase *busiest = NULL;
    double level = 0;
    for (size_t i = 0; summary->phases->len > 1 && i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        double mean = metric_mean(traffic, phase->start, phase->end);
        busiest = mean > level ? phase : busiest;
        level = fmax(level, mean);
    }
    size_t top = spread_highest(curve);
    Phrase sample = quantity_span(curve->edges[top], curve->edges[top + 1], run_end(summary->analysis->run));
    if (busiest)
        SAY(evidence, "Traffic is highest at %s, with %s; the highest sample is %s, at %s.",
            time_of(summary, busiest).text, quantity(level, "B/s").text,
            quantity(curve->values[top], "B/s").text, sample.text);
    else
        SAY(evidence, "Traffic is highest at %s, with %s.", sample.text,
            quantity(curve->values[top], "B/s").text);
}

static void cite_troubled_phases(const Summary *summary, GPtrArray *evidence) {
    size_t count = 0;
    for (size_t i = 0; i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        const Readings *readings = &phase->readings;
        if (!is_troubled(phase, &summary->conclusion) || ++count > MOST_PHASES_NAMED)
            continue;
        Phrase sign =
            phase->kind == VERDICT_BANDWIDTH_BOUND
                ? phrase("%s of the peak", quantity(fmax(readings->utilisation, readings->bus), "%").text)
            : isnan(readings->memory_bound)
                ? phrase("IPC %s", quantity(readings->ipc, "1").text)
                : phrase("memory_bound %s", quantity(readings->memory_bound, "%").text);
        SAY(evidence, "At %s it is %s%s: %s%s%s.", time_of(summary, phase).text,
            verdict_is_clue(phase->kind, readings) ? "possibly " : "", verdict_name(phase->kind), sign.text,
            isnan(readings->bandwidth) ? "" : ", at ",
            isnan(readings->bandwidth) ? "" : quantity(readings->bandwidth, "B/s").text);
    }
    if (count > MOST_PHASES_NAMED)
        SAY(evidence, "The table of phases has %zu more like these.", count - MOST_PHASES_NAMED);
}

char *verdict_headline(const Summary *summary) {
    const Conclusion *conclusion = &summary->conclusion;
    const char *meaning = verdict_meaning(conclusion->kind);
    for (size_t i = 0; !verdict_blames_memory(conclusion->kind) && i < summary->phases->len; i++)
        if (is_troubled(&g_array_index(summary->phases, Phase, i), conclusion))
            meaning = "In the rest, memory seems to be the limit at times.";
    bool possibly = conclusion->is_clue && verdict_blames_memory(conclusion->kind);
    Phrase share = conclusion->share < 0.995
                       ? phrase(", for %.0f%% of the busy time", 100 * conclusion->share)
                       : (Phrase){""};
    return g_strdup_printf("Verdict: %s%s%s. %s", possibly ? "possibly " : "", verdict_name(conclusion->kind),
                           share.text, meaning);
}

GPtrArray *verdict_evidence(const Summary *summary) {
    Analysis *analysis = summary->analysis;
    const Conclusion *conclusion = &summary->conclusion;
    GPtrArray *evidence = g_ptr_array_new_with_free_func(g_free);
    const Phase *phase = &conclusion->cited;
    const Readings *readings = &phase->readings;
    if (conclusion->kind == VERDICT_IDLE) {
        SAY(evidence, "%s ran %s cycles a second; under %s counts as idle.",
            analysis_activity(analysis)->per_cpu ? "Even the busiest CPU of each sample" : "The cores",
            quantity(readings->cycle_rate, "1").text, quantity(threshold("idle.cycles"), "1").text);
        if (readings->bandwidth > 1e9)
            SAY(evidence, "Memory still moves %s, which then comes from devices, such as graphics.",
                quantity(readings->bandwidth, "B/s").text);
    } else {
        cite_traffic(analysis, readings, evidence);
        cite_stalls(readings, evidence);
    }
    if (conclusion->kind == VERDICT_LATENCY_BOUND)
        SAY(evidence, "Few threads cannot fill the bus, since each has only so many misses in "
                      "flight; more threads or prefetching may help.");
    if (conclusion->kind == VERDICT_UNKNOWN)
        cite_blindness(analysis, evidence);
    if (summary->phases->len > 1 && (conclusion->kind != VERDICT_UNKNOWN || !isnan(readings->bandwidth)))
        SAY(evidence, "These figures are of the %s such phase, %s.",
            conclusion->cites_busiest ? "busiest" : "longest", time_of(summary, phase).text);
    cite_highest_traffic(summary, evidence);
    cite_troubled_phases(summary, evidence);
    if (conclusion->kind == VERDICT_NOT_MEMORY_BOUND && (conclusion->needs & NEEDS_PEAK))
        SAY(evidence, "Without a peak, a full bus cannot be ruled out.");
    return evidence;
}
