// The loops that stream through memory, for each kind of vector instructions.
#pragma once

#include "ingest/base/base.h"

// A kernel's count is a multiple of this, and its arrays are aligned to as many values.
#define KERNEL_BLOCK 64
#define TRIAD_SCALE 3

typedef struct {
    const char *name;
    bool non_temporal;                                // its stores bypass the cache
    double (*read)(const double *from, size_t count); // gives the sum
    void (*copy)(double *to, const double *from, size_t count);
    void (*triad)(double *to, const double *plain, const double *scaled, size_t count);
} Kernels;

// Those that this CPU can run, the widest first. The array is new.
GPtrArray *kernels_available(void);
