// The CPUs and the memory that this process is given.
#pragma once

#include "ingest/base/base.h"

#define MAX_CPUS 8192

// The numbers of those in its CPU set, as ints; no more than its control group's quota keeps busy.
GArray *allowed_cpus(void);
// Bytes that it may still take, under ulimit and its control groups, and without making the machine swap.
double allowed_memory(void);
// Bytes in the last-level caches of these CPUs together; 0 if the kernel does not say.
double last_level_cache(const int *cpus, size_t count);
// Keeps the calling thread on this CPU.
bool pin_thread(int cpu);
