#include "stats/verdict/budget.h"

#include "ingest/base/builtin.h"

const char *cause_metric(Cause cause) {
    static const char *const metrics[CAUSES] = {[CAUSE_DRAM] = "dram_cost",
                                                [CAUSE_BRANCHES] = "branch_cost",
                                                [CAUSE_CACHE] = "cache_cost",
                                                [CAUSE_TLB] = "tlb_cost",
                                                [CAUSE_FETCH] = "fetch_cost"};
    return metrics[cause];
}

Budget budget_read(Analysis *analysis, Nanos from, Nanos to) {
    Budget budget;
    for (Cause cause = 0; cause < CAUSES; cause++) {
        const Metric *metric = analysis_builtin(analysis, cause_metric(cause));
        // Every program has some of each, so none at all is a counter that this CPU lacks.
        budget.costs[cause] = metric && metric->mean > 0 ? metric_mean(metric, from, to) : NAN;
    }
    return budget;
}

bool budget_rules_out(const Budget *budget, Cause cause) {
    return budget->costs[cause] < threshold("budget.ruled_out");
}

double budget_dram_ceiling(const Budget *budget) {
    if (!isnan(budget->costs[CAUSE_DRAM]))
        return budget->costs[CAUSE_DRAM];
    return DRAM_CYCLES / CACHE_CYCLES * budget->costs[CAUSE_CACHE];
}
