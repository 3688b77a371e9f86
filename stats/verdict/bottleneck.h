// What can limit a program. docs/verdict.md explains each.
#pragma once

#include "ingest/base/base.h"

typedef enum {
    BOTTLENECK_UNKNOWN,
    BOTTLENECK_IDLE,
    BOTTLENECK_WAITING,
    BOTTLENECK_CPU_QUEUE,
    BOTTLENECK_DISK,
    BOTTLENECK_SWAP,
    BOTTLENECK_STEAL,
    BOTTLENECK_KERNEL,
    BOTTLENECK_INSTRUCTIONS,
    BOTTLENECK_FRONT_END,
    BOTTLENECK_BRANCHES,
    BOTTLENECK_BACK_END,
    BOTTLENECK_CORE,
    BOTTLENECK_MEMORY,
    BOTTLENECK_CACHE,
    BOTTLENECK_STORES,
    BOTTLENECK_DRAM,
    BOTTLENECK_DRAM_BANDWIDTH,
    BOTTLENECK_DRAM_LATENCY,
    BOTTLENECKS,
} Bottleneck;

// Time off the CPU, with or without its cause.
static inline bool bottleneck_is_waiting(Bottleneck bottleneck) {
    return bottleneck >= BOTTLENECK_WAITING && bottleneck <= BOTTLENECK_STEAL;
}
const char *bottleneck_name(Bottleneck bottleneck);
// BOTTLENECK_UNKNOWN for any other text.
Bottleneck bottleneck_named(const char *name);
