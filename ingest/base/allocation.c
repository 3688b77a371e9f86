#include "ingest/base/base.h"

#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

// In a smaller block, the unused part of the last huge page would be a large share.
#define LARGE ((size_t)8 << 20)

// CPUs fetch lines in pairs.
#define LINE_PAIR 128

void *prefer_huge_pages(void *block) {
    size_t size = malloc_usable_size(block);
    if (size < LARGE)
        return block;
    // The whole mapping, or realloc could no longer move it without a copy.
    size_t before = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)block - before, before + size, MADV_HUGEPAGE);
    return block;
}

void *allocate_apart(size_t size) {
    size = (size / LINE_PAIR + 1) * LINE_PAIR;
    void *block = aligned_alloc(LINE_PAIR, size);
    if (!block)
        abort();
    return memset(block, 0, size);
}
