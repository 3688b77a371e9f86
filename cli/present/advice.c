#include "cli/present/advice.h"

#include "ingest/metrics/platforms.h"

static char *perf_line(const char *file, const char *events) {
    const char *quote = strchr(events, '{') ? "'" : "";
    return g_strdup_printf("perf stat -a -x, -I 100 -o %s -e %scycles,instructions%s%s%s -- PROGRAM", file,
                           quote, *events ? "," : "", events, quote);
}

static void advise_traffic(GPtrArray *advice, const Run *run) {
    g_autoptr(GPtrArray) platforms = platforms_for_run("traffic", run);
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
    unsigned needs = summary->conclusion.needs;
    if (needs & NEEDS_HOST)
        SAY(advice,
            "Hardware counters are <not supported>, as in a virtual machine that hides them; turn on the "
            "guest's virtual PMU, or measure on the host or on bare metal");
    if (needs & NEEDS_TRAFFIC)
        advise_traffic(advice, summary->analysis->run);
    if (needs & NEEDS_PEAK)
        SAY(advice, "To judge the traffic, give the machine's peak with --peak stream.log (STREAM or mlc "
                    "--max_bandwidth, on all cores), or by memory type, as in --peak DDR4-3200x8");
    if (needs & NEEDS_STALLS)
        advise_stalls(advice, summary->analysis->run);
    return advice;
}
