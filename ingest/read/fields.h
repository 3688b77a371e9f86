// Splits a line of a separated table into cells. Only lines that hold a quote go through libcsv.
#pragma once

#include "ingest/base/number.h"

#include <stdio.h>

typedef struct {
    char separator;
    char decimal_mark; // 0 where no cell has proved it
    size_t width;      // cells in the last line, picked or not
    GArray *picks;     // ascending guint: the only cells that a wide row needs; empty for all
    GPtrArray *starts;
    GString *unquoted;
    const double *numbers; // of each pick, where a scanner has read the line; else NULL
    bool terminated;       // every cell already ends in NUL
} Fields;

void fields_init(Fields *cells, char separator);
void fields_clear(Fields *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fields, fields_clear)

// The most frequent of comma, semicolon, tab and bar outside quotes.
char fields_guess_separator(const char *heading);
// The decimal mark that most cells of `rows` prove, or 0.
char fields_guess_mark(const char *rows, char separator);

// `line` must outlive the cells, and is changed. Broken quoting gives a width of 0.
void fields_split(Fields *cells, char *line, size_t length);
// Moves past `*left` separators, and counts it down. Stops short at `end`, a newline or a quote.
const char *fields_skip(const char *at, const char *end, char separator, size_t *left);
// Makes room in `starts` for every pick.
void fields_expect_picks(Fields *cells);
// Trimmed; empty past the row's end.
char *fields_text(Fields *cells, size_t index);
// The usual case of fields_number(): digits with a decimal point, and nothing around them.
static inline bool fields_plain_number(const Fields *cells, size_t index, double *value) {
    const char *end = index < cells->width && cells->decimal_mark != ','
                          ? number_scan(cells->starts->pdata[index], value)
                          : NULL;
    return end && ((*end == cells->separator && !cells->terminated) || *end == '\0');
}
// Blanks and a percent sign are passed over.
bool fields_number(Fields *cells, size_t index, double *value);
bool fields_all_empty(Fields *cells);
// All cells of `line` as a new vector. `line` is left alone.
char **fields_copy(const char *line, char separator);
// Writes one cell of comma-separated output, quoted if it needs to be.
void fields_write(FILE *out, const char *text);
