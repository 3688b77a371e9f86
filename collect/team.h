// Times the kernels on pinned threads, each in memory that it has touched first.
#pragma once

#include "collect/kernels.h"

typedef enum { KERNEL_READ, KERNEL_COPY, KERNEL_TRIAD, KERNEL_COMPUTE, KERNEL_COUNT } Kernel;
// Those that move memory come first.
#define STREAM_KERNELS KERNEL_COMPUTE

typedef struct {
    double rate;      // B/s; FLOP/s for KERNEL_COMPUTE
    double cpu_share; // of its time in which the least served thread had its CPU
} Pass;

// A thread on each CPU; they share `bytes` out, and each kernel streams through all of that. Gives each
// kernel's best pass in `seconds`. Fails if a result is wrong.
bool team_measure(const Kernels *kernels, const int *cpus, size_t count, size_t bytes, double seconds,
                  Pass best[KERNEL_COUNT], GError **error);
