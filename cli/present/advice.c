#include "cli/present/verdict.h"

#include "ingest/base/text.h"
#include "ingest/metrics/platforms.h"

#define MOST_STEPS 2
#define DIAGNOSE "bwlens record --diagnose -o runs PROGRAM"

static char *perf_line(const char *file, const Platform *platform) {
    g_autofree char *events = platform_events(platform);
    const char *quote = strchr(events, '{') ? "'" : "";
    return g_strdup_printf("perf stat -a -x, -I 100 -o %s -e %scpu-cycles,instructions,%s%s -- PROGRAM", file,
                           quote, events, quote);
}

static void advise_record(GPtrArray *advice, const char *purpose) {
    SAY(advice, "To %s, let bwlens choose perf's events on that machine: " DIAGNOSE, purpose);
}

// Returns whether the step also counts the stalls.
static bool advise_traffic(GPtrArray *advice, const Run *run) {
    const Platform *platform = platform_of_run("traffic", run);
    if (platform) {
        g_autofree char *line = perf_line("run.csv", platform);
        SAY(advice, "To count memory traffic on %s: %s", platform->machine, line);
        return false;
    }
    advise_record(advice, "count memory traffic and stalls");
    return true;
}

static void advise_stalls(GPtrArray *advice, const Run *run, bool has_traffic) {
    const Platform *platform = platform_of_run("stalls", run);
    if (!platform) {
        advise_record(advice, "measure what the cores wait for");
        return;
    }
    g_autofree char *line = perf_line("cores.csv", platform);
    SAY(advice, "To measure what the cores wait for on %s%s: %s", platform->machine,
        has_traffic ? ", run this beside it, and give both logs with --merge" : "", line);
}

static void advise_collecting(GPtrArray *advice, const Summary *summary, unsigned needs) {
    const Run *run = summary->analysis->run;
    bool has_traffic = analysis_traffic(summary->analysis) != NULL;
    if (needs & NEEDS_HOST) {
        SAY(advice, "This machine hides its counters, as most virtual machines do. For a verdict without "
                    "them: " DIAGNOSE);
        SAY(advice,
            "For real counts, turn on the guest's virtual PMU, or measure on the host or on bare metal");
        return;
    }
    bool records = (needs & NEEDS_TRAFFIC) && advise_traffic(advice, run);
    bool knows_little = isnan(summary->conclusion.cited.readings.budget.costs[CAUSE_DRAM]) &&
                        summary->conclusion.verdict.ground != BY_TOPDOWN;
    if (records && knows_little && run_vendor(run) == VENDOR_ANY)
        SAY(advice,
            "To write the perf line yourself, take the events from the manual's recording.md, since they "
            "differ by CPU: on Xeon 6, for one, cas_count_read sees half of the traffic, and both its _sch0 "
            "and "
            "_sch1 events are needed");
    if ((needs & NEEDS_PEAK) && !records)
        SAY(advice, "To judge the traffic, bwlens needs that machine's peak bandwidth. Give --peak the "
                    "output of 'bwlens peak -o peak.json', of STREAM or of mlc --max_bandwidth. Or give the "
                    "memory type, as in --peak DDR4-3200x8");
    if ((needs & NEEDS_STALLS) && !records)
        advise_stalls(advice, run, has_traffic);
}

// `record` has tried the events on the machine itself, and knows why they are not there.
static void advise_recorded(GPtrArray *advice, const Summary *summary, unsigned needs) {
    const Facts *facts = summary->analysis->run->facts;
    bool diagnosed = facts_text(facts, FACT_LATENCY) != NULL;
    if (!diagnosed && (summary->conclusion.verdict.kind == VERDICT_UNKNOWN || (needs & NEEDS_PEAK)))
        SAY(advice,
            "To measure the machine too, and to simulate the cache where a guest has no counters: " DIAGNOSE);
    // The last of them is the most basic.
    for (guint i = facts->len; (needs & ~(unsigned)NEEDS_PEAK) && i-- > 0;) {
        const Fact *fact = facts->pdata[i];
        if (g_str_equal(fact->key, FACT_MISSING))
            SAY(advice, "On that machine, %s", fact->value);
    }
}

GPtrArray *verdict_advice(const Summary *summary) {
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    const Conclusion *conclusion = &summary->conclusion;
    if (facts_text(summary->analysis->run->facts, FACT_RECORDING))
        advise_recorded(advice, summary, conclusion->needs);
    else
        advise_collecting(advice, summary, conclusion->needs);
    const char *where = bottleneck_words(conclusion->verdict.bottleneck)->where;
    // Those of a simulation would take the counters that the machine lacks.
    if (where && conclusion->verdict.ground != BY_SIMULATION)
        SAY(advice, "%s", where);
    g_ptr_array_set_size(advice, (int)MIN(advice->len, MOST_STEPS));
    return advice;
}
