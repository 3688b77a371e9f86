// What is known of one perf invocation while its rows are read.
#pragma once

#include "ingest/read/import.h"

typedef struct Hybrid Hybrid;
typedef struct RowPattern RowPattern;
typedef struct Slot Slot;

// One event in one scope, as the rows spell them.
struct Slot {
    Series *series;
    size_t seen; // the last sample with a row, plus 1
    double value, running;
    double running_sum;
    size_t rows;
    bool has_twin; // another row of its name had a slightly different count, with no multiplexing to explain
                   // it
    Slot *repeat;  // the same event in perf's next group, where the groups take turns; may be NULL
    Hybrid *hybrid;
    RowPattern *pattern; // see fast.h; may be NULL
};

typedef struct {
    Nanos end;
    double enabled;  // ns that its first counter was enabled, or NAN
    bool after_loss; // a row was lost before it, and perhaps a whole interval
} Interval;

// A share of one core type, until the sample has shown which type did the work.
typedef struct {
    Slot *slot;
    int core_type;
    double value, running;
} HeldShare;

typedef struct {
    Import *import;
    GArray *intervals; // empty for totals
    GHashTable *slots, *hybrids;
    GHashTable *readers; // per kind of memory controller, the CPUs that read it
    GPtrArray *touched;  // the Hybrids with a row in this interval
    GArray *held_shares;
    int core_type; // that the last line named; -1 if none has
    Slot *first;
    double first_total; // of the first slot, to know a closing summary by

    double elapsed, user_seconds, system_seconds; // from the footer, or NAN
    double implied_length;                        // a clock over perf's "CPUs utilized", or NAN
} Block;

static inline bool block_has_intervals(const Block *block) {
    return block->intervals->len > 0;
}
// The index of the sample being read.
static inline size_t block_sample(const Block *block) {
    return MAX(block->intervals->len, 1) - 1;
}
static inline Interval *block_interval(const Block *block, size_t index) {
    return &g_array_index(block->intervals, Interval, index);
}
static inline Nanos block_stamp(const Block *block) {
    return block_has_intervals(block) ? block_interval(block, block->intervals->len - 1)->end : 0;
}

// What perf's stamps and clocks say about a finished block.

void perf_set_times(Block *block);
// CSV and JSON do not say whether -a was given, and a system-wide clock must not be read as CPUs busy.
void perf_infer_coverage(Block *block);
