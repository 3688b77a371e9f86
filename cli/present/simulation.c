#include "cli/present/verdict.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

#define MOST_FUNCTIONS_NAMED 3
#define LEAST_SHARE_NAMED 0.02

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

static void cite_other_causes(const Simulation *simulation, GPtrArray *evidence) {
    const double *costs = simulation->budget.costs;
    if (isnan(simulation->ipc + costs[CAUSE_BRANCHES] + costs[CAUSE_CACHE]))
        return;
    SAY(evidence,
        "IPC works out at about %.1f. Mispredicted branches take about %.0f%% of the time, and loads that "
        "miss L1 "
        "but hit a later cache at most %.0f%%.",
        simulation->ipc, 100 * fmin(costs[CAUSE_BRANCHES], 1), 100 * fmin(costs[CAUSE_CACHE], 1));
}

void cite_simulation(const Summary *summary, GPtrArray *evidence) {
    const Simulation *simulation = &summary->conclusion.cited.readings.simulation;
    const Verdict *verdict = &summary->conclusion.verdict;
    Phrase threads = simulation->threads < 1.15 ? (Phrase){"one thread"}
                                                : phrase("%.1f busy threads", simulation->threads);
    SAY(evidence,
        "With a simulated cache of %s, its misses and write-backs come to %s. That is %.0f%% of the %s that "
        "%s "
        "can move here; from %.0f%% memory counts as the limit.",
        quantity(simulation->cache, "B").text, quantity(simulation->traffic, "B/s").text,
        100 * simulation->traffic / simulation->reach, quantity(simulation->reach, "B/s").text, threads.text,
        100 * threshold("simulated.traffic"));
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
        cite_other_causes(simulation, evidence);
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
