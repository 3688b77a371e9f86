#include "stats/verdict/pressure.h"

#include "ingest/base/builtin.h"

typedef struct {
    const char *metric, *threshold;
    Bottleneck bottleneck;
    ScopeKind by; // the highest of these parts counts
} Sign;

// Swapping fills the disk, and stolen time fills the run queue, so they come before those.
static const Sign signs[] = {
    {"swap.in", "pressure.swap", BOTTLENECK_SWAP, SCOPE_SYSTEM},
    {"cpu.steal", "pressure.steal", BOTTLENECK_STEAL, SCOPE_SYSTEM},
    {"cpu.queued", "pressure.queued", BOTTLENECK_CPU_QUEUE, SCOPE_PROCESS},
    {"cpu.iowait", "pressure.iowait", BOTTLENECK_DISK, SCOPE_SYSTEM},
    {"disk.busy", "pressure.disk", BOTTLENECK_DISK, SCOPE_DEVICE},
    {"run_queue", "pressure.run_queue", BOTTLENECK_CPU_QUEUE, SCOPE_SYSTEM},
};

static bool is_reading(const Metric *metric) {
    return metric && metric_track(metric) && metric_track(metric)->holds == HOLDS_READINGS;
}

// NAN where the log does not give the number of CPUs that a run queue is held against.
static double limit_of(Analysis *analysis, const Sign *sign) {
    if (!g_str_equal(sign->metric, "run_queue"))
        return threshold(sign->threshold);
    const Metric *cpus = analysis_metric(analysis, "logical CPUs");
    if (!cpus)
        return NAN;
    const GArray *parts = cpus->term->parts;
    return threshold(sign->threshold) * cpus->mean * (parts ? parts->len : 1);
}

Pressure pressure_read(Analysis *analysis, Nanos from, Nanos to) {
    Pressure found = {0};
    FOR_EACH (Track, track, analysis->run->tracks)
        found.is_measured |= track->holds == HOLDS_READINGS;
    for (const Sign *sign = signs; found.is_measured && !found.metric && sign < signs + G_N_ELEMENTS(signs);
         sign++) {
        Metric *whole = analysis_metric(analysis, sign->metric);
        if (!is_reading(whole))
            continue;
        double limit = limit_of(analysis, sign);
        // No part waits longer than all of them together.
        if (sign->by == SCOPE_PROCESS && metric_mean(whole, from, to) < limit)
            continue;
        g_autoptr(GPtrArray) parts =
            sign->by == SCOPE_SYSTEM ? array_of(whole) : analysis_per_scope(analysis, sign->metric, sign->by);
        FOR_EACH (Metric, part, parts) {
            double value = metric_mean(part, from, to);
            if (value >= limit && value > found.value)
                found = (Pressure){sign->bottleneck, part, value, limit, true};
        }
    }
    return found;
}
