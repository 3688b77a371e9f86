#include "cli/present/evidence.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"

const char *verdict_meaning(VerdictKind kind) {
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

static void *load_advice(G_GNUC_UNUSED void *unused) {
    return builtin_table("collect.tsv", 3);
}

static void advise(GPtrArray *next, const char *need, Vendor vendor) {
    static const char *const vendors[] = {"", "intel", "amd", "arm"};
    static GOnce once = G_ONCE_INIT;

    const GPtrArray *rows = g_once(&once, load_advice, NULL);
    FOR_EACH (char *, row, rows)
        if (g_str_equal(row[0], need) &&
            (!*row[1] || vendor == VENDOR_ANY || g_str_equal(row[1], vendors[vendor])))
            SAY(next, "%s", row[2]);
}

GPtrArray *verdict_evidence(Analysis *analysis, const Conclusion *conclusion) {
    GPtrArray *evidence = g_ptr_array_new_with_free_func(g_free);
    const Phase *phase = &conclusion->cited;
    const Readings *readings = &phase->readings;
    if (conclusion->kind == VERDICT_IDLE) {
        SAY(evidence, "The cores ran %s cycles a second; under %s counts as idle.",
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
    if (conclusion->phases > 1 && (conclusion->kind != VERDICT_UNKNOWN || !isnan(readings->bandwidth)))
        SAY(evidence, "These figures are of the %s such phase, %s.",
            conclusion->cites_busiest ? "busiest" : "longest",
            quantity_range(to_seconds(phase->start), to_seconds(phase->end), "s").text);
    if (conclusion->kind == VERDICT_NOT_MEMORY_BOUND && (conclusion->needs & NEEDS_PEAK))
        SAY(evidence, "Without a peak, a full bus cannot be ruled out.");
    return evidence;
}

GPtrArray *verdict_advice(const Conclusion *conclusion) {
    static const char *const needs[] = {"guest", "traffic", "peak", "stalls"};
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    for (size_t bit = 0; bit < G_N_ELEMENTS(needs); bit++)
        if (conclusion->needs >> bit & 1)
            advise(advice, needs[bit], conclusion->vendor);
    return advice;
}
