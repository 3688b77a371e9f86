#include "cli/present/advice.h"

#include "ingest/metrics/platforms.h"
#include "ingest/read/recorded.h"

static char *perf_line(const char *file, const char *events) {
    const char *quote = strchr(events, '{') ? "'" : "";
    return g_strdup_printf("perf stat -a -x, -I 100 -o %s -e %scycles,instructions%s%s%s -- PROGRAM", file,
                           quote, *events ? "," : "", events, quote);
}

static void advise_traffic(GPtrArray *advice, const Run *run) {
    g_autoptr(GPtrArray) platforms = platforms_for_run("traffic", run);
    SAY(advice, "To have the events chosen on the machine itself: bwlens record -o runs PROGRAM");
    FOR_EACH (Platform, platform, platforms) {
        g_autofree char *line = perf_line("run.csv", platform->events);
        SAY(advice, "On %s: %s", platform->machine, line);
    }
    if (run_vendor(run) == VENDOR_ANY || run_vendor(run) == VENDOR_INTEL)
        SAY(advice, "On any Intel CPU, Windows too: pcm 0.1 -csv=run.csv -- PROGRAM");
}

static void advise_stalls(GPtrArray *advice, const Run *run) {
    g_autoptr(GPtrArray) platforms = platforms_for_run("stalls", run);
    for (size_t i = 0; i < MAX(platforms->len, 1); i++) {
        const Platform *platform = platforms->len ? platforms->pdata[i] : NULL;
        g_autofree char *line = perf_line("cores.csv", platform ? platform->events : "");
        SAY(advice, "To see whether the cores wait for memory%s%s, record beside it, then add --merge: %s",
            platform ? " on " : "", platform ? platform->machine : "", line);
    }
}

GPtrArray *verdict_advice(const Summary *summary) {
    GPtrArray *advice = g_ptr_array_new_with_free_func(g_free);
    const Run *run = summary->analysis->run;
    unsigned needs = summary->conclusion.needs;
    // `record` has tried the events on the machine itself, and knows why they are not there.
    g_autofree char *recording =
        needs && needs != NEEDS_PEAK ? recorded_folder(run_first_track(run)->path) : NULL;
    g_autoptr(GPtrArray) missing = recorded_lines(recording, RECORDING_NOTE, RECORDING_MISSING);
    FOR_EACH (char, line, missing) {
        SAY(advice, "On that machine, %s", line);
        needs &= NEEDS_PEAK;
    }
    if (needs & NEEDS_HOST)
        SAY(advice,
            "Hardware counters are <not supported>, as in a virtual machine that hides them; turn on the "
            "guest's virtual PMU, or measure on the host or on bare metal");
    if (needs & NEEDS_TRAFFIC)
        advise_traffic(advice, run);
    if (needs & NEEDS_PEAK)
        SAY(advice, "To judge the traffic, give --peak the file of 'bwlens peak -o peak.json', STREAM or mlc "
                    "--max_bandwidth on that machine, or its memory type, as in --peak DDR4-3200x8");
    if (needs & NEEDS_STALLS)
        advise_stalls(advice, run);
    return advice;
}
