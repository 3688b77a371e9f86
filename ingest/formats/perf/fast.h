// The fast path for intervals, in CSV, JSON or text. Rows come in the same order every interval, so the next
// is known in advance but for its numbers. Any row that differs goes to the general parser.
#pragma once

#include "ingest/formats/perf/block.h"

// Zeroed, it has learnt nothing.
typedef struct {
    GPtrArray *patterns; // it is scanning once this is not NULL
    RowPattern *last;    // of the row that was read last; may be NULL
} FastPath;

// Call it before the slots are freed.
void fast_forget(FastPath *fast, Import *import);
// Remembers how the general parser read this line.
void fast_learn(FastPath *fast, Import *import, Slot *slot, const char *line, const PerfRow *row,
                const char *separator);
// Records the scanned rows that follow, for as long as each is the one expected.
void fast_take_rows(FastPath *fast, Block *block);
