#include "stats/verdict/conclusion.h"

#include "stats/math/spread.h"
#include "stats/verdict/activity.h"

static double mean_of(Analysis *analysis, const char *name) {
    const Metric *metric = analysis_metric(analysis, name);
    return metric ? metric->mean : NAN;
}

static void find_highest_traffic(Analysis *analysis, const GArray *phases, Citations *evidence) {
    const Metric *traffic = analysis_traffic(analysis);
    if (!traffic || traffic->samples < 2 || traffic->per_run)
        return;
    for (size_t i = 0; phases->len > 1 && i < phases->len; i++) {
        const Phase *phase = &g_array_index(phases, Phase, i);
        double mean = metric_mean(traffic, phase->start, phase->end);
        if (!(mean > evidence->busiest_traffic))
            continue;
        evidence->busiest = phase;
        evidence->busiest_traffic = mean;
    }
    const Curve *curve = metric_curve(traffic);
    size_t top = spread_highest(curve);
    evidence->top_traffic = curve->values[top];
    evidence->top_start = curve->edges[top];
    evidence->top_end = curve->edges[top + 1];
}

static GArray *functions_of(const Facts *facts) {
    GArray *functions = g_array_new(false, false, sizeof(Function));
    FOR_EACH (Fact, fact, facts) {
        Function function = {0};
        if (g_str_equal(fact->key, FACT_FUNCTION))
            function.name = fact_split(fact, &function.misses);
        if (!function.name)
            continue;
        function.share = function.misses / facts_number(facts, FACT_MISSES);
        g_array_append_val(functions, function);
    }
    return functions;
}

Citations citations_of(Analysis *analysis, const GArray *phases, const Conclusion *conclusion) {
    const Phase *cited = &conclusion->cited;
    const Run *run = analysis->run;
    bool has_figures = cited->verdict.kind != VERDICT_UNKNOWN || !isnan(cited->readings.bandwidth);
    Citations evidence = {.switch_rate = mean_of(analysis, "switch_rate"),
                          .fault_rate = mean_of(analysis, "fault_rate"),
                          .cpus = mean_of(analysis, "cpu"),
                          .per_cpu = analysis_activity(analysis)->per_cpu,
                          .of_a_phase =
                              has_figures && (cited->start > run_begin(run) || cited->end < run_end(run)),
                          .top_traffic = NAN,
                          .functions = functions_of(run->facts)};
    for (size_t i = 0; i < phases->len; i++)
        evidence.troubled += phase_is_troubled(&g_array_index(phases, Phase, i), conclusion);
    find_highest_traffic(analysis, phases, &evidence);
    return evidence;
}
