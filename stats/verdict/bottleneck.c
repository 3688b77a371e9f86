#include "stats/verdict/bottleneck.h"

static const char *const names[BOTTLENECKS] = {
    [BOTTLENECK_UNKNOWN] = "unknown",
    [BOTTLENECK_IDLE] = "idle",
    [BOTTLENECK_WAITING] = "waiting",
    [BOTTLENECK_CPU_QUEUE] = "cpu-queue",
    [BOTTLENECK_DISK] = "disk",
    [BOTTLENECK_SWAP] = "swap",
    [BOTTLENECK_STEAL] = "steal",
    [BOTTLENECK_KERNEL] = "kernel",
    [BOTTLENECK_INSTRUCTIONS] = "instructions",
    [BOTTLENECK_FRONT_END] = "front-end",
    [BOTTLENECK_BRANCHES] = "branches",
    [BOTTLENECK_BACK_END] = "back-end",
    [BOTTLENECK_CORE] = "core",
    [BOTTLENECK_MEMORY] = "memory",
    [BOTTLENECK_CACHE] = "cache",
    [BOTTLENECK_STORES] = "stores",
    [BOTTLENECK_DRAM] = "dram",
    [BOTTLENECK_DRAM_BANDWIDTH] = "dram-bandwidth",
    [BOTTLENECK_DRAM_LATENCY] = "dram-latency",
};

const char *bottleneck_name(Bottleneck bottleneck) {
    return names[bottleneck];
}

Bottleneck bottleneck_named(const char *name) {
    for (Bottleneck bottleneck = 0; bottleneck < BOTTLENECKS; bottleneck++)
        if (g_str_equal(names[bottleneck], name))
            return bottleneck;
    return BOTTLENECK_UNKNOWN;
}
