#include "ingest/base/doubles.h"

#include <sys/mman.h>

#define HUGE_FROM ((size_t)8 << 20)
#define PAGE 4096

double *doubles_renew(double *values, size_t count) {
    values = g_renew(double, values, count);
    size_t into_page = (uintptr_t)values % PAGE;
    // All of its pages are named: advice on only some would split the mapping, which then cannot grow in
    // place.
    if (count * sizeof *values >= HUGE_FROM)
        madvise((char *)values - into_page, into_page + count * sizeof *values, MADV_HUGEPAGE);
    return values;
}
