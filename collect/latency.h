// What one thread gets of this machine: the time that a load from DRAM takes, the last-level cache, and the
// clock.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    double seconds; // of a dependent load from DRAM, with ordinary pages
    double cache;   // bytes within which such loads stay fast
    double clock;   // Hz
} Latency;

// `bytes` must be far more than any cache. `stated_cache` is what the kernel says, or 0.
bool latency_measure(int cpu, size_t bytes, double stated_cache, Latency *latency, GError **error);
