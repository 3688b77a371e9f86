#include "collect/peak.h"

#include "collect/allowance.h"
#include "ingest/base/quantity.h"

#include <unistd.h>

#define KERNEL_SECONDS 0.7
// Some machines have a cache that the kernel does not show.
#define LEAST_BYTES 0x1p30
#define TIMES_THE_CACHE 8
#define DOUBTFUL_TIMES_THE_CACHE 4
#define DOUBTFUL_BYTES 0x1p27
#define THREAD_STACK 0x1p23
#define SHARE_OF_MEMORY 0.7
#define QUIET_CPU_SHARE 0.9

static bool plan_trial(const GArray *cpus, size_t threads, Trial *trial, Warnings *doubts, GError **error) {
    double cache = last_level_cache((int *)cpus->data, threads);
    double room = SHARE_OF_MEMORY * fmax(allowed_memory() - (double)threads * THREAD_STACK, 0);
    *trial = (Trial){threads, fmin(fmax(TIMES_THE_CACHE * cache, LEAST_BYTES), room), cache};
    if (trial->bytes <= fmax(cache, DOUBTFUL_BYTES / 8))
        return FAIL(error,
                    "the memory limit leaves %s for the arrays, which would measure the cache; allow %s",
                    quantity(room, "B").text,
                    quantity(fmax(TIMES_THE_CACHE * cache, LEAST_BYTES) / SHARE_OF_MEMORY, "B").text);
    if (trial->bytes < fmax(DOUBTFUL_TIMES_THE_CACHE * cache, DOUBTFUL_BYTES) && threads == cpus->len)
        warnings_add(
            doubts, WARN_DOUBTFUL_PEAK,
            "the memory limit left only %s for the arrays, so the cache may have raised the peak; allow more",
            quantity(trial->bytes, "B").text);
    return true;
}

bool peak_measure(const Kernels *kernels, Speeds *speeds, Warnings *doubts, GError **error) {
    Trial *trials = speeds->trials;
    g_autoptr(GArray) cpus = allowed_cpus();
    if (cpus->len == 0)
        return FAIL(error, "the CPU set cannot be read; measure with STREAM");
    size_t count = MIN(cpus->len, 2);
    for (size_t i = 0; i < count; i++)
        if (!plan_trial(cpus, i ? cpus->len : 1, &trials[i], doubts, error))
            return false;
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    if (cpus->len < online)
        warnings_add(
            doubts, WARN_DOUBTFUL_PEAK,
            "the peak was measured on %u of %ld CPUs, and the whole machine's may be higher; measure without "
            "the CPU set or quota",
            cpus->len, online);
    if (!kernels->non_temporal)
        warnings_add(doubts, WARN_DOUBTFUL_PEAK,
                     "the peak may be too low, since copy and triad used plain stores; a CPU that reads each "
                     "line before it writes it moves up to 1.5 times the bytes that are counted");
    for (size_t i = 0; i < count; i++)
        if (!team_measure(kernels, (int *)cpus->data, trials[i].threads, (size_t)trials[i].bytes,
                          KERNEL_SECONDS, trials[i].best, error))
            return false;
    double share = 1;
    for (size_t k = 0; k < STREAM_KERNELS; k++)
        share = fmin(share, trials[count - 1].best[k].cpu_share);
    if (share < QUIET_CPU_SHARE)
        warnings_add(doubts, WARN_DOUBTFUL_PEAK,
                     "a thread had its CPU for only %s of its best pass, so the peak may be too low; measure "
                     "on a quiet machine",
                     quantity(share, "%").text);
    speeds->kernels = kernels;
    speeds->count = count;
    double chased = fmin(trials[0].bytes,
                         CLAMP(DOUBTFUL_TIMES_THE_CACHE * trials[0].cache, LEAST_BYTES / 2, LEAST_BYTES));
    return latency_measure(g_array_index(cpus, int, 0), (size_t)chased, trials[0].cache, &speeds->latency,
                           error);
}

const Trial *speeds_fastest(const Speeds *speeds, size_t *kernel) {
    const Trial *fastest = speeds->trials;
    *kernel = 0;
    for (const Trial *trial = speeds->trials; trial < speeds->trials + speeds->count; trial++) {
        for (size_t own = 0; own < STREAM_KERNELS; own++) {
            if (!(trial->best[own].rate > fastest->best[*kernel].rate))
                continue;
            fastest = trial;
            *kernel = own;
        }
    }
    return fastest;
}

double speeds_flops(const Speeds *speeds) {
    return fmax(speeds->trials[0].best[KERNEL_COMPUTE].rate,
                speeds->trials[speeds->count - 1].best[KERNEL_COMPUTE].rate);
}
