// The times of a native log's rows, where they are numbers.
#pragma once

#include "ingest/read/import.h"

// Zeroed, it has no rows.
typedef struct {
    // Nanos: where the first row begins, or -1; each row's end; and room for more. A log without gaps gives
    // this very array to its track.
    GArray *edges;
    size_t rows;
    GArray *late; // the rows that begin after the one before has ended, with their starts
} RowTimes;

void row_times_clear(RowTimes *times);
// For row_times_add(): the cases that are not a plain append.
void row_times_prepare(RowTimes *times, Nanos start);
static inline Nanos row_times_end(const RowTimes *times, size_t row) {
    return g_array_index(times->edges, Nanos, row + 1);
}
// A start of -1 is the end of the row before.
static inline void row_times_add(RowTimes *times, Nanos start, Nanos end) {
    if (start >= 0 || times->rows == 0 || times->rows + 1 == times->edges->len)
        row_times_prepare(times, start);
    g_array_index(times->edges, Nanos, ++times->rows) = end;
}
Nanos row_times_start(const RowTimes *times, size_t row);
// Gives the import's track these times. They then count from the run's start.
void row_times_finish(RowTimes *times, Import *import);
