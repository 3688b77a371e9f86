#include "ingest/base/parallel.h"

#include <sys/resource.h>

// Each thread reserves address space of its own, which a ulimit counts.
#define BYTES_PER_THREAD ((rlim_t)512 << 20)

size_t parallel_threads(void) {
    struct rlimit limit;
    size_t cores = g_get_num_processors();
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        return MIN(cores, MAX(limit.rlim_cur / BYTES_PER_THREAD, 1));
    return cores;
}

void parallel_each(const GPtrArray *items, GFunc work, const void *data) {
    int threads = (int)MIN(parallel_threads(), items->len);
    GThreadPool *pool = threads > 1 ? g_thread_pool_new(work, (void *)data, threads, true, NULL) : NULL;
    FOR_EACH (void, item, items) {
        if (pool)
            g_thread_pool_push(pool, item, NULL);
        else
            work(item, (void *)data);
    }
    if (pool)
        g_thread_pool_free(pool, false, true);
}
