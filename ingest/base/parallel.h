// Work that is spread over the machine's cores.
#pragma once

#include "ingest/base/base.h"

size_t parallel_threads(void);
// Calls `work` with each element of `items`, none of which may be NULL, and returns when all are done.
void parallel_each(const GPtrArray *items, GFunc work, const void *data);
