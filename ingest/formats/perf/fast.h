// The fast path for intervals, in CSV, JSON or text. Rows come in the same order every interval, so the next
// is known in advance but for its numbers. Any row that differs goes to the general parser.
#pragma once

#include "ingest/formats/perf/block.h"

typedef struct {
    Slot *last;

    char stamp[40]; // the current interval's, as printed
    size_t stamp_length;
} FastPath;

// Remembers how the general parser read this line.
void fast_learn(FastPath *fast, Slot *slot, const char *line, const PerfRow *row, const char *separator);
// Records rows straight from the read buffer for as long as each is the one expected.
void fast_take_rows(FastPath *fast, Block *block);
