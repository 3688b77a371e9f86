// Times the kernels on pinned threads, each in memory that it has touched first.
#pragma once

#include "collect/kernels.h"

typedef enum { KERNEL_READ, KERNEL_COPY, KERNEL_TRIAD, KERNEL_COUNT } Kernel;

// A thread on each CPU; they share `bytes` out, and each kernel streams through all of that. Gives each
// kernel's best rate in `seconds`, in B/s. Fails if a result is wrong.
bool team_measure(const Kernels *kernels, const int *cpus, size_t count, size_t bytes, double seconds,
                  double rates[KERNEL_COUNT], GError **error);
