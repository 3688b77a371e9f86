// Times the kernels on pinned threads, each in memory that it has touched first.
#pragma once

#include "ingest/base/base.h"

// The loops that stream through memory or compute, for each kind of vector instructions.

// A kernel's count is a multiple of this, and its arrays are aligned to as many values.
#define KERNEL_BLOCK 64
#define TRIAD_SCALE 3
// Enough multiply-adds that do not wait for each other to fill the units of any CPU.
#define COMPUTE_CHAINS 12

typedef struct {
    const char *name;
    bool non_temporal;                                // its stores bypass the cache
    double (*read)(const double *from, size_t count); // gives the sum
    void (*copy)(double *to, const double *from, size_t count);
    void (*triad)(double *to, const double *plain, const double *scaled, size_t count);
    // Each chain, in each lane, adds seed[0] so many times, by a multiply-add. Gives their mean.
    double (*compute)(const double *seed, size_t steps);
    size_t lanes;
} Kernels;

// Those that this CPU can run, the widest first. The array is new.
GPtrArray *kernels_available(void);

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
