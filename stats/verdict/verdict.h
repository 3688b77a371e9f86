// Is it limited by memory, and what is its bottleneck? The rules for one stretch of time. See
// docs/verdict.md.
#pragma once

#include "stats/verdict/readings.h"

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

// The evidence that names a bottleneck, in the order in which it is taken.
typedef enum { BY_TIME, BY_BUS, BY_TOPDOWN, BY_SIMULATION, BY_CLUES, BY_NOTHING } Ground;

typedef struct {
    VerdictKind kind;
    Bottleneck bottleneck;
    Ground ground;     // of the bottleneck
    bool kind_is_clue; // it rests on IPC or the budget, and not on a measure of time, stalls or traffic
} Verdict;

Verdict verdict_of(const Readings *readings);
// Whether the front end is flagged in a log that has no measure of mispredictions.
bool front_end_may_be_branches(const Readings *readings);
const char *verdict_name(VerdictKind kind);
// "measured" or "simulated"; or "clue" if either the kind or the bottleneck is a guess.
const char *verdict_basis(const Verdict *verdict);

static inline bool verdict_blames_memory(VerdictKind kind) {
    return kind < VERDICT_NOT_MEMORY_BOUND;
}

static inline bool verdicts_agree(const Verdict *one, const Verdict *other) {
    return one->kind == other->kind && one->bottleneck == other->bottleneck;
}
