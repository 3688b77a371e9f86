// Measures what this machine sustains: bandwidth, latency, cache and floating-point rate.
#pragma once

#include "collect/latency.h"
#include "collect/team.h"
#include "ingest/base/warnings.h"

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

bool peak_measure(const Kernels *kernels, Speeds *speeds, Warnings *doubts, GError **error);
