// Reads the rows of a wide table, one column per series, converting only the columns in demand.
#pragma once

#include "ingest/read/import.h"
#include "ingest/read/sheet_scan.h"

typedef struct {
    guint index;
    Series *series;
    size_t pick; // its place among the picks
} SheetColumn;

typedef struct {
    Import *import;
    Fields cells;
    GArray *columns;
    GArray *needed;  // guint: cells that the importer reads itself
    SheetPlan *plan; // NULL unless its rows are scanned
    size_t rows;
} Sheet;

// Starts a table under a new heading. `sheet` must be zeroed, or in use.
void sheet_begin(Sheet *sheet, Import *import, char separator);
void sheet_clear(Sheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)
static inline bool sheet_is_open(const Sheet *sheet) {
    return sheet->import != NULL;
}

// NULL if an earlier column has this name and scope.
Series *sheet_bind(Sheet *sheet, size_t index, const char *name, const char *unit, Scope scope);
// `index` may be -1, for a column that the log lacks.
void sheet_need(Sheet *sheet, int index);
// Call after the last binding. From then on, only wanted and needed cells can be read.
void sheet_select(Sheet *sheet);
// The same, but every cell can still be read, which is slower.
void sheet_select_keeping_cells(Sheet *sheet);
// The place of a wanted or needed cell among the picks; SIZE_MAX for -1.
size_t sheet_pick_of(const Sheet *sheet, int index);

// Splits the current line. False for one that holds nothing.
bool sheet_split(Sheet *sheet);
// Adds the line's cells as the next row.
void sheet_store(Sheet *sheet);
// Adds the rows that a walk has taken since its record `first`, and moves past their lines.
void sheet_store_walk(Sheet *sheet, const SheetRecord *first, const RowWalk *walk);
// NAN where the cell is empty or the column is -1.
double sheet_number(Sheet *sheet, int index);
// Why the current line is no whole row of a table this wide, or NULL. The last two cells must be needed.
// `last_length` keeps the length of the last cell from row to row.
const char *sheet_row_fault(Sheet *sheet, size_t width, bool ends_in_text, size_t *last_length);
// That length, of a scanned row.
size_t sheet_last_cell_length(const Sheet *sheet, const RowWalk *walk, const SheetRecord *record,
                              size_t width);
// For a line that is no row: drops it with a warning if it looks as if it had been one.
void sheet_reject(Sheet *sheet, size_t width, const char *cause);
