// Memory that suits the hardware, for what is large or is read by other threads.
#pragma once

#include <stddef.h>

// Asks for huge pages if this block from malloc is large. A page fault costs as much as parsing what fills
// the page. Returns the block, which may be NULL.
void *prefer_huge_pages(void *block);
// Zeroed memory in cache lines of its own, so that writes nearby do not slow the threads that read it.
// Release it with free().
void *allocate_apart(size_t size);
