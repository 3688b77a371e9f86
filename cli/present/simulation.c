#include "cli/present/simulation.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

#define MOST_FUNCTIONS_NAMED 3
#define LEAST_SHARE_NAMED 0.02

static void cite_functions(const Facts *facts, GPtrArray *evidence) {
    g_autoptr(GString) list = g_string_new("");
    size_t named = 0;
    FOR_EACH (Fact, fact, facts) {
        double misses = 0;
        const char *name = g_str_equal(fact->key, FACT_FUNCTION) ? fact_split(fact, &misses) : NULL;
        double share = misses / facts_number(facts, FACT_MISSES);
        if (!name || !(share >= LEAST_SHARE_NAMED) || named++ >= MOST_FUNCTIONS_NAMED)
            continue;
        text_list_add(list, ", ", name);
        g_string_append_printf(list, " (%.0f%%)", 100 * share);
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

void cite_simulation(const Simulation *simulation, const Verdict *verdict, const Run *run,
                     GPtrArray *evidence) {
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
        cite_functions(run->facts, evidence);
    else
        cite_other_causes(simulation, evidence);
}

json_t *json_of_simulation(const Simulation *simulation, const Run *run) {
    if (!simulation->present)
        return json_null();
    json_t *functions = json_array();
    FOR_EACH (Fact, fact, run->facts) {
        double misses = 0;
        const char *name = g_str_equal(fact->key, FACT_FUNCTION) ? fact_split(fact, &misses) : NULL;
        if (name)
            json_array_append_new(functions, json_pack("{so so}", "name", json_of_text(name), "misses",
                                                       json_of_number(misses)));
    }
    return json_pack("{so so so so so so so}", "cache_bytes", json_of_number(simulation->cache), "traffic",
                     json_of_number(simulation->traffic), "reach", json_of_number(simulation->reach),
                     "irregular_misses", json_of_number(simulation->irregular), "latency_s",
                     json_of_number(simulation->latency), "ceiling", json_of_number(simulation->ceiling),
                     "functions", functions);
}
