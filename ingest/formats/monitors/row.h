// One line of a monitor, as cells and numbers.
#pragma once

#include "ingest/formats/monitors/monitor.h"
#include "ingest/read/fields.h"

#define MOST_CELLS 4096

typedef struct {
    char *cells[MOST_CELLS];
    double numbers[MOST_CELLS];
    size_t count;
    Fields fields;
} Row;

// `last` is the number of a cell that takes the rest of the line, or 0.
void row_split(Row *row, char *text, char separator, size_t last);
// Returns how many cells that should be numbers are not.
size_t row_read_numbers(const Monitor *monitor, Row *row, size_t *read);
// pcm-pcie puts a blank before a suffix, and ends a row with what it counts. False for a row that is a part
// of another.
bool row_mend_pcie(Row *row);
// Why the row does not fit its heading, or NULL.
const char *row_fault(Monitor *monitor, Row *row);
