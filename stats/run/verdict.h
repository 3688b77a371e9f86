// Is it limited by memory? The rules for one stretch of time. See docs/verdict.md.
#pragma once

#include "stats/run/analysis.h"

typedef enum {
    VERDICT_BANDWIDTH_BOUND,
    VERDICT_LATENCY_BOUND,
    VERDICT_MEMORY_BOUND,
    VERDICT_NOT_MEMORY_BOUND,
    VERDICT_BELOW_PEAK,
    VERDICT_IDLE,
    VERDICT_UNKNOWN,
    VERDICT_KINDS,
} VerdictKind;

// NAN for what the log cannot give.
typedef struct {
    double bandwidth, utilisation; // of the busiest socket, if `socket` is set
    const char *socket;
    bool reads_only; // so the utilisation is only a floor
    double bus, memory_bound, backend_bound, ipc, llc_mpki, cycle_rate;
    double saturation; // the utilisation that counts as saturated
} Readings;

Readings readings_take(Analysis *analysis, Nanos from, Nanos to);
VerdictKind verdict_of(const Readings *readings);
bool readings_stalled(const Readings *readings);
// Whether it rests on IPC, or on nothing, and not on a measure of stalls or traffic.
bool verdict_is_clue(VerdictKind kind, const Readings *readings);
static inline bool verdict_blames_memory(VerdictKind kind) {
    return kind < VERDICT_NOT_MEMORY_BOUND;
}
const char *verdict_name(VerdictKind kind);
