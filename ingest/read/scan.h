// Turns the usual rows of a log into numbers ahead of its importer, on whichever core is free. A scanner
// changes nothing: the importer takes each row in order, and reads any other line itself.
#pragma once

#include "ingest/base/base.h"

// Begins each record; the rest is the scanner's own.
typedef struct {
    guint32 start, next; // where its line and the next one begin in the text
} RowPlace;

// What a scanner may carry from one line to the next.
typedef struct {
    const void *hint;        // its own; at first what the importer gave, or NULL on another thread
    size_t misses;           // lines since the last that it took
    const RowPlace *before;  // the record of the line before, or NULL if it has none
    const char *line_before; // that line
} ScanState;

typedef struct {
    // Fills `record`, and returns where the next line begins; or NULL if this is no usual row. The text up to
    // `end` is whole lines. Several threads call it at once.
    const char *(*scan)(const void *plan, ScanState *state, const char *line, const char *end,
                        RowPlace *record);
    const void *plan;
    size_t record_size; // a multiple of 8
} Scanner;

// The records of one text, in the order of their lines.
typedef struct {
    char *records;
    size_t record_size;
    size_t used, capacity, passed; // bytes
} ScannedRows;

// Each replaces what `rows` held with the rows of `text` from offset `from` to `to`, which are whole lines.
void scan_all(const Scanner *scanner, const char *text, size_t from, size_t to, ScannedRows *rows);
// This one stops at the first line that is no usual row.
void scan_while_usual(const Scanner *scanner, const void *hint, const char *text, size_t from, size_t to,
                      ScannedRows *rows);
// The first record whose line begins at `offset` or later, or NULL. Offsets must not go back.
const RowPlace *scanned_from(ScannedRows *rows, size_t offset);

// Walks over the records of lines that follow each other.
typedef struct {
    ScannedRows *rows;
    const char *text;
    const char *record, *end;
    size_t record_size;
    size_t offset; // of the line that comes next
    size_t taken;
} RowWalk;

// NULL if the next line has no record.
static inline const void *walk_peek(const RowWalk *walk) {
    const RowPlace *place = (const void *)walk->record;
    return walk->record != walk->end && place->start == walk->offset ? place : NULL;
}
static inline void walk_take(RowWalk *walk) {
    walk->offset = ((const RowPlace *)(const void *)walk->record)->next;
    walk->record += walk->record_size;
    walk->taken++;
    // Another core has written them.
    __builtin_prefetch(walk->record + 512);
}
