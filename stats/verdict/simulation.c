#include "stats/verdict/budget.h"

#define LINE_BYTES 64
// Callgrind's prefetcher takes two misses to find a stream again in each page of 64 lines.
#define STREAM_MISSES (2.0 / 64)

static double total_of(Analysis *analysis, const char *name) {
    const Metric *metric = analysis_builtin(analysis, name);
    return metric ? metric_value(metric) : NAN;
}

Simulation simulation_of(Analysis *analysis) {
    const Run *run = analysis->run;
    const Facts *facts = run->facts;
    double misses = facts_number(facts, FACT_MISSES);
    if (isnan(misses) || run->cropped || run->joined || levels_get(run->levels, FACTOR_PHASE))
        return (Simulation){0};
    double user = total_of(analysis, "user_time"), all = user + total_of(analysis, "system_time");
    Simulation simulation = {.cache = facts_number(facts, FACT_SIMULATED_CACHE),
                             .threads = fmax(all / run_seconds(run), 1),
                             .latency = facts_number(facts, FACT_LATENCY)};
    simulation.has_write_backs = facts_text(facts, FACT_WRITE_BACKS) != NULL;
    simulation.traffic =
        (misses + fmax(facts_number(facts, FACT_WRITE_BACKS), 0)) * LINE_BYTES / (user / simulation.threads);
    simulation.reach =
        fmin(simulation.threads * facts_number(facts, FACT_THREAD_PEAK), facts_number(facts, FACT_TEAM_PEAK));
    double unprefetched = facts_number(facts, FACT_UNPREFETCHED);
    simulation.irregular =
        isnan(unprefetched) ? misses : CLAMP(unprefetched - STREAM_MISSES * misses, 0, misses);
    simulation.ceiling = simulation.irregular * simulation.latency / user;
    simulation.prefetches = fmax(facts_number(facts, FACT_PREFETCHES), 0);
    simulation.unhidden = fmax(simulation.irregular - simulation.prefetches, 0) * simulation.latency / user;
    simulation.ipc = facts_number(facts, FACT_INSTRUCTIONS) / (user * facts_number(facts, FACT_CLOCK));
    simulation.present = isfinite(simulation.traffic / simulation.reach + simulation.ceiling);
    return simulation;
}
