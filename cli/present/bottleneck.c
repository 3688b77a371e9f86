#include "cli/present/verdict.h"

static const BottleneckWords words[BOTTLENECKS] = {
    [BOTTLENECK_WAITING] =
        {.limit =
             "time off the CPU: the program sleeps, or waits for I/O, a lock, another process or a free CPU",
         .help = "Waiting less: batch the I/O, hold locks for less time, and run on a machine "
                 "that is not busy. Faster code gains little.",
         .where = "To see which system calls it waits in: strace -f -c -w PROGRAM"},
    [BOTTLENECK_CPU_QUEUE] =
        {.limit = "waiting for a free CPU",
         .help = "Fewer busy threads for each CPU: move, pin or renice what runs beside the program.",
         .where = "To see which processes take the CPUs: pidstat -u 1"},
    [BOTTLENECK_DISK] = {.limit = "waiting for a disk",
                         .help = "Fewer and larger requests, more of the data in memory, or a faster disk.",
                         .where = "To see which processes use the disk: pidstat -d 1"},
    [BOTTLENECK_SWAP] = {.limit = "waiting for memory that was swapped out",
                         .help = "A smaller working set, fewer programs at once, or more memory.",
                         .where = "To see which processes hold the memory: pidstat -r 1"},
    [BOTTLENECK_STEAL] =
        {.limit = "CPU time that the hypervisor gave to others",
         .help = "Dedicated CPUs, a less busy host, or an instance without a quota of CPU time."},
    [BOTTLENECK_KERNEL] =
        {.limit = "the kernel's work for the program, such as system calls and page faults",
         .help = "Fewer and larger system calls, and reusing memory, or using huge pages, in place of "
                 "mapping it anew.",
         .where = "To see what the kernel is doing: perf record -g PROGRAM, and then perf report"},
    [BOTTLENECK_INSTRUCTIONS] =
        {.limit = "the number of instructions, which the cores get through with few stalls",
         .help = "Doing less work: a better algorithm, vector instructions, or more threads.",
         .where = "To see which functions run them: perf record PROGRAM, and then perf report"},
    [BOTTLENECK_FRONT_END] =
        {.limit = "fetching and decoding instructions",
         .help = "Smaller and straighter hot code: profile-guided optimisation, less inlining and unrolling, "
                 "or huge pages for the code.",
         .where =
             "To see which code misses: perf record -e L1-icache-load-misses PROGRAM, and then perf report"},
    [BOTTLENECK_BRANCHES] =
        {.limit = "mispredicted branches",
         .help = "Making branches predictable, as by sorting the data, or replacing them with conditional "
                 "moves or tables.",
         .where = "To see which branches: perf record -e branch-misses PROGRAM, and then perf report"},
    [BOTTLENECK_BACK_END] = {.limit =
                                 "the back end, which waits either for memory or for its execution units"},
    [BOTTLENECK_CORE] =
        {.limit = "the execution units, as with divisions or long chains of dependent instructions",
         .help = "Shorter dependency chains, fewer divisions and square roots, and vector instructions.",
         .where = "To see which instructions: perf record PROGRAM, and then perf annotate"},
    [BOTTLENECK_MEMORY] =
        {.limit = "waiting for data, from the caches or from DRAM",
         .help = "A smaller working set, and using data in the order in which it lies in memory.",
         .where = "To see which code misses: perf record -e cache-misses PROGRAM, and then perf report"},
    [BOTTLENECK_CACHE] =
        {.limit = "waiting for data that the caches hold, or for its address translation",
         .help = "Blocking loops to fit a nearer cache, denser data, huge pages, and not sharing written "
                 "lines between threads.",
         .where =
             "To see which code misses: perf record -e L1-dcache-load-misses PROGRAM, and then perf report"},
    [BOTTLENECK_STORES] =
        {.limit = "waiting for stores to complete",
         .help = "Writing less and in order, streaming stores for large outputs, and not sharing written "
                 "lines between threads.",
         .where = "To see whether threads share lines: perf c2c record PROGRAM, and then perf c2c report"},
    [BOTTLENECK_DRAM] =
        {.limit = "waiting for DRAM",
         .help = "Missing the last-level cache less often: blocking loops, smaller data types and better "
                 "locality.",
         .where = "To see which code misses: perf record -e cache-misses PROGRAM, and then perf report"},
    [BOTTLENECK_DRAM_BANDWIDTH] =
        {.limit = "the rate at which data comes from DRAM",
         .help = "Moving fewer bytes: blocking or fusing loops, smaller data types, and streaming stores. "
                 "Prefetching will not help.",
         .where =
             "To see which code moves the data: perf record -e cache-misses PROGRAM, and then perf report"},
    [BOTTLENECK_DRAM_LATENCY] =
        {.limit = "the time that each access to DRAM takes",
         .help = "Better locality, prefetching, huge pages, or more threads and more independent accesses in "
                 "flight.",
         .where = "To see which code misses: perf record -e cache-misses PROGRAM, and then perf report"},
};

const BottleneckWords *bottleneck_words(Bottleneck bottleneck) {
    return &words[bottleneck];
}
