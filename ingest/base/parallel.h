// Work that is spread over the machine's cores.
#pragma once

#include "ingest/base/base.h"

size_t parallel_threads(void);
// Calls `work` with each element of `items`, none of which may be NULL, and returns when all are done.
void parallel_each(const GPtrArray *items, GFunc work, const void *data);

// A part of a pass over many samples.
typedef struct {
    size_t number;
    size_t first, end;
} Share;

// Into how many shares a pass over this many samples is split: 1 unless they are very many.
size_t parallel_share_count(size_t samples);
// Calls `work` with each share of [first, end), and returns when all are done. Shares begin at multiples of
// `unit` from `first`.
void parallel_pass(size_t first, size_t end, size_t unit, void (*work)(Share share, void *data), void *data);
