#include "ingest/base/parallel.h"

#include <sys/resource.h>

// Each thread reserves address space of its own, which a ulimit counts.
#define BYTES_PER_THREAD ((rlim_t)512 << 20)

#define SAMPLES_PER_THREAD 40000

// This thread is one of a pool that keeps every core busy, so more threads would only cost their start.
static _Thread_local bool in_full_pool;

size_t parallel_threads(void) {
    struct rlimit limit;
    size_t cores = g_get_num_processors();
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return MIN(cores, MAX(limit.rlim_cur / BYTES_PER_THREAD, 1));
    return cores;
}

typedef struct {
    GFunc work;
    void *data;
    bool is_full;
} Pool;

static void work_in_pool(void *item, void *data) {
    const Pool *pool = data;
    in_full_pool = pool->is_full;
    pool->work(item, pool->data);
}

void parallel_each(const GPtrArray *items, GFunc work, const void *data) {
    Pool own = {work, (void *)data, items->len >= 4 * parallel_threads()};
    int threads = (int)MIN(parallel_threads(), items->len);
    GThreadPool *pool = threads > 1 ? g_thread_pool_new(work_in_pool, &own, threads, true, NULL) : NULL;
    FOR_EACH (void, item, items) {
        if (pool)
            g_thread_pool_push(pool, item, NULL);
        else
            work(item, (void *)data);
    }
    if (pool)
        g_thread_pool_free(pool, false, true);
}

size_t parallel_share_count(size_t samples) {
    size_t worthwhile = samples / SAMPLES_PER_THREAD;
    size_t count = worthwhile < 2 || in_full_pool ? 1 : MIN(worthwhile, parallel_threads());
    return MAX(count, 1);
}

typedef struct {
    Share share;
    void (*work)(Share share, void *data);
    void *data;
    GThread *thread;
} Job;

static void *do_job(void *data) {
    const Job *job = data;
    job->work(job->share, job->data);
    return NULL;
}

void parallel_pass(size_t first, size_t end, size_t unit, void (*work)(Share share, void *data), void *data) {
    size_t count = parallel_share_count(end - first);
    size_t size = ((end - first) / count / unit + 1) * unit;
    g_autofree Job *jobs = g_new(Job, count);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = (Job){{i, MIN(first + i * size, end), MIN(first + (i + 1) * size, end)}, work, data};
        jobs[i].thread = i ? g_thread_try_new("pass", do_job, &jobs[i], NULL) : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        if (jobs[i].thread)
            g_thread_join(jobs[i].thread);
        else
            do_job(&jobs[i]);
    }
}
