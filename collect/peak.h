// Measures the bandwidth that this machine sustains.
#pragma once

#include "collect/team.h"
#include "ingest/base/warnings.h"

typedef struct {
    size_t threads;
    double bytes, cache; // that it streamed through, and of its last-level caches; that may be 0
    Pass best[KERNEL_COUNT];
} Trial;

// Fills in one thread's trial, and that of all where there are more. Returns how many, or 0 on failure.
size_t peak_measure(const Kernels *kernels, Trial trials[2], Warnings *doubts, GError **error);
