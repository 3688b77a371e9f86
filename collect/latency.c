#include "collect/peak.h"

#include "collect/allowance.h"

#include <sys/mman.h>

#define LINE_BYTES 64
#define LOADS 200000
#define TRIES 3
#define SMALLEST_CACHE ((size_t)512 << 10)
// A working set fits the cache while its loads take under this share of the time of DRAM's.
#define FITS 0.4
// A last-level cache that excludes the others holds a little more than its own size.
#define MOST_OVER_STATED 1.1
#define ADDITIONS 20000000

typedef struct Line Line;
struct Line {
    Line *next;
    char rest[LINE_BYTES - sizeof(Line *)];
};

// Sattolo's shuffle makes one cycle through all of them, in an order that no prefetcher can follow.
static void link_lines(Line *lines, size_t count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < count; i++)
        lines[i].next = &lines[i];
    for (size_t i = count - 1; i > 0; i--) {
        Line *other = &lines[g_rand_int_range(random, 0, (gint32)i)], *next = lines[i].next;
        lines[i].next = other->next;
        other->next = next;
    }
}

static const Line *follow(const Line *line, size_t loads) {
    for (size_t i = 0; i < loads; i++)
        line = *(Line *const volatile *)&line->next;
    return line;
}

static double seconds_since(gint64 microseconds) {
    return (double)MAX(g_get_monotonic_time() - microseconds, 1) / 1e6;
}

// The best of a few tries, since other work can only slow it.
static double time_loads(Line *lines, size_t bytes, bool warm) {
    size_t count = bytes / sizeof(Line);
    link_lines(lines, count);
    const Line *line = follow(lines, warm ? 2 * count : LOADS);
    double best = INFINITY;
    for (int try = 0; try < TRIES; try++) {
        gint64 began = g_get_monotonic_time();
        line = follow(line, LOADS);
        best = fmin(best, seconds_since(began) / LOADS);
    }
    return best;
}

static Line *map_lines(size_t bytes, int advice) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    madvise(memory, bytes, advice);
    return memory;
}

// A guest is told of the whole chip's cache, which it shares with others. Huge pages keep the TLB out of it.
static double find_cache(Line *lines, size_t bytes, double stated) {
    double dram = time_loads(lines, bytes, false);
    double most = fmin(stated > 0 ? MOST_OVER_STATED * stated : INFINITY, (double)bytes / 4);
    size_t fitting = SMALLEST_CACHE;
    for (size_t power = SMALLEST_CACHE;; power *= 2) {
        for (size_t halves = 3; halves <= 4; halves++) {
            size_t size = power * halves / 2;
            if ((double)size > most || time_loads(lines, size, true) > FITS * dram)
                return (double)fitting;
            fitting = size;
        }
    }
}

// Each addition waits for the one before, and takes one cycle on every CPU.
static double measure_clock(void) {
    double best = 0;
    for (int try = 0; try < TRIES; try++) {
        guint64 sum = 0, step = 1;
        gint64 began = g_get_monotonic_time();
        _Pragma("GCC unroll 16") for (size_t i = 0; i < ADDITIONS; i++) {
            __asm__ volatile("" : "+r"(sum), "+r"(step));
            sum += step;
        }
        best = fmax(best, ADDITIONS / seconds_since(began));
    }
    return best;
}

typedef struct {
    int cpu;
    size_t bytes;
    double stated_cache;
    Latency result;
} Probe;

// Returns the probe, or NULL if memory ran out.
static void *run_probe(void *data) {
    Probe *probe = data;
    pin_thread(probe->cpu);
    Line *lines = map_lines(probe->bytes, MADV_NOHUGEPAGE);
    if (!lines)
        return NULL;
    probe->result.seconds = time_loads(lines, probe->bytes, false);
    munmap(lines, probe->bytes);
    lines = map_lines(probe->bytes, MADV_HUGEPAGE);
    if (!lines)
        return NULL;
    probe->result.cache = find_cache(lines, probe->bytes, probe->stated_cache);
    munmap(lines, probe->bytes);
    probe->result.clock = measure_clock();
    return probe;
}

// On a thread of its own, so that the commands that are recorded later do not inherit its pinning.
bool latency_measure(int cpu, size_t bytes, double stated_cache, Latency *latency, GError **error) {
    Probe probe = {.cpu = cpu, .bytes = bytes, .stated_cache = stated_cache};
    if (!g_thread_join(g_thread_new(NULL, run_probe, &probe)))
        return FAIL(error, "there is no memory to measure the latency in; raise the limit");
    *latency = probe.result;
    return true;
}
