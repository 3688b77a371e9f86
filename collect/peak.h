// Measures what this machine sustains: bandwidth, latency, cache and floating-point rate.
#pragma once

#include "collect/team.h"
#include "ingest/base/base.h"
#include "ingest/base/warnings.h"

// What one thread gets of this machine: the time that a load from DRAM takes, the last-level cache, and the
// clock.

typedef struct {
    double seconds; // of a dependent load from DRAM, with ordinary pages
    double cache;   // bytes within which such loads stay fast
    double clock;   // Hz
} Latency;

// `bytes` must be far more than any cache. `stated_cache` is what the kernel says, or 0.
bool latency_measure(int cpu, size_t bytes, double stated_cache, Latency *latency, GError **error);

typedef struct {
    size_t threads;
    double bytes, cache; // that it streamed through, and of its last-level caches; that may be 0
    Pass best[KERNEL_COUNT];
} Trial;

typedef struct {
    const Kernels *kernels;
    Trial trials[2]; // of one thread, and of all where there are more
    size_t count;
    Latency latency;
} Speeds;

// The trial with the highest bandwidth. `kernel` gets the one that reached it.
const Trial *speeds_fastest(const Speeds *speeds, size_t *kernel);
double speeds_flops(const Speeds *speeds);
bool peak_measure(const Kernels *kernels, Speeds *speeds, Warnings *doubts, GError **error);
