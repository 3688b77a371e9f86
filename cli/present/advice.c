#include "cli/present/advice.h"

#include "cli/present/bottleneck.h"
#include "ingest/base/text.h"
#include "ingest/metrics/platforms.h"
#include "ingest/read/recorded.h"

#define MOST_STEPS 2

static char *perf_line(const char *file, const char *events) {
    const char *quote = strchr(events, '{') ? "'" : "";
    return g_strdup_printf("perf stat -a -x, -I 100 -o %s -e %scycles,instructions%s%s%s -- PROGRAM", file,
                           quote, *events ? "," : "", events, quote);
}

static void advise_record(GPtrArray *advice, const char *purpose) {
    SAY(advice, "To %s, let bwlens choose perf's events on that machine: bwlens record -o runs PROGRAM",
        purpose);
}

// Returns whether the step also counts the stalls.
static bool advise_traffic(GPtrArray *advice, const Run *run) {
    const Platform *platform = platform_of_run("traffic", run);
    if (platform) {
        g_autofree char *line = perf_line("run.csv", platform->events);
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
    g_autofree char *line = perf_line("cores.csv", platform->events);
    SAY(advice, "To measure what the cores wait for on %s%s: %s", platform->machine,
        has_traffic ? ", run this beside it, and give both logs with --merge" : "", line);
}

static void advise_collecting(GPtrArray *advice, const Summary *summary, unsigned needs) {
    const Run *run = summary->analysis->run;
    bool has_traffic = analysis_traffic(summary->analysis) != NULL;
    if (needs & NEEDS_HOST)
        SAY(advice,
            "Hardware counters are <not supported>, as in a virtual machine that hides them; turn on the "
            "guest's virtual PMU, or measure on the host or on bare metal");
    bool records = (needs & NEEDS_TRAFFIC) && advise_traffic(advice, run);
    bool knows_little = isnan(summary->conclusion.cited.readings.budget.costs[CAUSE_DRAM]) &&
                        summary->conclusion.verdict.ground != BY_TOPDOWN;
    if (records && knows_little && run_vendor(run) == VENDOR_ANY)
        SAY(advice,
            "To write the perf line yourself, take the events from the manual's collecting.md, since they "
            "differ by CPU: on Xeon 6, for one, cas_count_read sees half of the traffic, and both its _sch0 "
            "and "
            "_sch1 events are needed");
    if (needs & NEEDS_PEAK)
        SAY(advice, "To judge the traffic, give --peak the file of 'bwlens peak -o peak.json', STREAM or mlc "
                    "--max_bandwidth on that machine, or its memory type, as in --peak DDR4-3200x8");
    if ((needs & NEEDS_STALLS) && !records)
        advise_stalls(advice, run, has_traffic);
}

GPtrArray *verdict_advice(const Summary *summary) {
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    const Run *run = summary->analysis->run;
    unsigned needs = summary->conclusion.needs;
    // `record` has tried the events on the machine itself, and knows why they are not there.
    g_autofree char *recording =
        needs && needs != NEEDS_PEAK ? recorded_folder(run_first_track(run)->path) : NULL;
    g_autoptr(GPtrArray) missing = recorded_lines(recording, RECORDING_NOTE, RECORDING_MISSING);
    FOR_EACH (char, line, missing)
        SAY(advice, "On that machine, %s", line);
    advise_collecting(advice, summary, recording ? needs & NEEDS_PEAK : needs);
    const char *where = bottleneck_words(summary->conclusion.verdict.bottleneck)->where;
    if (where)
        SAY(advice, "%s", where);
    g_ptr_array_set_size(advice, (int)MIN(advice->len, MOST_STEPS));
    return advice;
}
