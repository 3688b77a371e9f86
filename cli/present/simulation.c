#include "cli/present/verdict.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

#define MOST_FUNCTIONS_NAMED 3
#define LEAST_SHARE_NAMED 0.02
#define SEVERAL_THREADS 1.15

static void cite_functions(const GArray *functions, GPtrArray *evidence) {
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < MIN(functions->len, MOST_FUNCTIONS_NAMED); i++) {
        const Function *function = &g_array_index(functions, Function, i);
        if (!(function->share >= LEAST_SHARE_NAMED))
            continue;
        text_list_add(list, ", ", function->name);
        g_string_append_printf(list, " (%.0f%%)", 100 * function->share);
    }
    if (list->len)
        SAY(evidence, "The most misses are in %s.", list->str);
}

static void cite_blind_spots(const Simulation *simulation, const Verdict *verdict, GPtrArray *evidence) {
    if (verdict->kind == VERDICT_UNKNOWN)
        SAY(evidence,
            "The program also runs %s prefetch instructions, which valgrind ignores, so they may hide those "
            "misses. "
            "Only real counters can tell.",
            quantity(simulation->prefetches, "1").text);
    else if (simulation->threads >= SEVERAL_THREADS && simulation->ipc < threshold("stalled.ipc"))
        SAY(evidence,
            "Its threads ran at an IPC of only about %.2f. They may fight over a cache line or spin on a "
            "lock, which "
            "the simulation cannot see, since it runs them in turn; perf c2c can, on real counters.",
            simulation->ipc);
}

void cite_simulation(const Summary *summary, GPtrArray *evidence) {
    const Simulation *simulation = &summary->conclusion.cited.readings.simulation;
    const Verdict *verdict = &summary->conclusion.verdict;
    Phrase threads = simulation->threads < SEVERAL_THREADS ? (Phrase){"one thread"}
                                                           : phrase("%.1f busy threads", simulation->threads);
    SAY(evidence,
        "With a simulated cache of %s, its misses%s come to %s. That is %.0f%% of the %s that "
        "%s "
        "can move here; from %.0f%% memory counts as the limit.",
        quantity(simulation->cache, "B").text, simulation->has_write_backs ? " and write-backs" : "",
        quantity(simulation->traffic, "B/s").text, 100 * simulation->traffic / simulation->reach,
        quantity(simulation->reach, "B/s").text, threads.text, 100 * threshold("simulated.traffic"));
    if (verdict->bottleneck != BOTTLENECK_DRAM_BANDWIDTH) {
        Phrase share = simulation->ceiling >= 1 ? (Phrase){"all"}
                                                : phrase("about %.0f%%", ceil(100 * simulation->ceiling));
        SAY(evidence,
            "At most %s misses are scattered, so that a prefetcher cannot hide them. At %s each, and if none "
            "overlap, they take %s of the user time; from %.0f%% memory counts as the limit.",
            quantity(round(simulation->irregular), "1").text, quantity(simulation->latency, "s").text,
            share.text, 100 * threshold("simulated.ceiling"));
    }
    if (verdict_blames_memory(verdict->kind))
        cite_functions(summary->evidence.functions, evidence);
    else
        cite_blind_spots(simulation, verdict, evidence);
}

json_t *json_of_simulation(const Summary *summary) {
    const Simulation *simulation = &summary->conclusion.cited.readings.simulation;
    if (!simulation->present)
        return json_null();
    json_t *functions = json_array();
    for (size_t i = 0; i < summary->evidence.functions->len; i++) {
        const Function *function = &g_array_index(summary->evidence.functions, Function, i);
        json_array_append_new(functions, json_pack("{so so}", "name", json_of_text(function->name), "misses",
                                                   json_of_number(function->misses)));
    }
    return json_pack("{so so so so so so so}", "cache_bytes", json_of_number(simulation->cache), "traffic",
                     json_of_number(simulation->traffic), "reach", json_of_number(simulation->reach),
                     "irregular_misses", json_of_number(simulation->irregular), "latency_s",
                     json_of_number(simulation->latency), "ceiling", json_of_number(simulation->ceiling),
                     "functions", functions);
}
