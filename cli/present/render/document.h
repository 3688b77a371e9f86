// Findings, laid out once as headings, notes and tables. Each output format renders this.
#pragma once

#include "ingest/base/quantity.h"

#include <stdio.h>

typedef enum {
    FOR_ALL,
    FOR_PEOPLE,   // left out of CSV
    FOR_SCREENS,  // left out of CSV and LaTeX
    FOR_PROGRAMS, // in CSV alone
} Audience;

typedef struct {
    const char *name;
    bool numeric;
    Audience audience;
    const char *over; // a heading that it shares with its neighbours; may be NULL
} Column;

typedef struct {
    char *text;
    double number; // in base units, for CSV; NAN for text, or where it is unknown
    bool is_number;
    size_t cell; // of the results, counted from 1; 0 for none
} TableEntry;

typedef struct {
    const char *name; // for --table
    Column *columns;
    size_t width;
    GArray *cells; // row by row
    Audience audience;
    size_t closing_rows; // the last ones, which sum up the rest
    const char *key;     // a line that explains its marks, and is printed with it; may be NULL
    GStringChunk *texts;
} Table;

typedef enum { TONE_PLAIN, TONE_ANSWER, TONE_ALERT } Tone;

typedef enum {
    ELEMENT_HEADING,
    ELEMENT_NOTE,
    ELEMENT_ITEM,
    ELEMENT_CODE,
    ELEMENT_TABLE,
    ELEMENT_MARKUP
} ElementKind;

typedef struct {
    ElementKind kind;
    Tone tone;
    char *text;
    size_t cell;        // that a sentence is about, counted from 1; 0 for none
    const char *figure; // that shows it: a metric's name, or "roofline"; NULL for the first
    Table table;
} Element;

typedef GPtrArray Document;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, g_ptr_array_unref)

Document *document_new(void);
// ELEMENT_MARKUP is finished HTML, which only a page shows; all other text is plain.
void document_add(Document *document, ElementKind kind, Tone tone, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
// The first is the headline, and later ones are items under it.
void document_answer(Document *document, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Moves the elements of `part`, which it takes, to this place.
void document_insert(Document *document, size_t place, Document *part);
// Says which cell the last element is about.
void document_point_to(Document *document, size_t cell);
void document_point_into(Document *document, size_t cell, const char *figure);
void document_items(Document *document, const GPtrArray *sentences);
// `columns` ends with one that has no name.
Table *document_table(Document *document, const char *name, const Column *columns);

void table_set_key(Table *table, const char *key);
// Adds a last column, for programs, that has this text in every row.
void table_add_constant(Table *table, const char *name, const char *text);
// The one that CSV gives, or NULL.
Table *document_first_for_programs(const Document *document);
// Joins the tables of one name, each of one run, and shows whose each row is. Drops all else.
Document *document_of_joined_tables(const Document *document, const char *name);
// Renames each heading and cell that is exactly a key of `labels`, which may be NULL.
void document_relabel(Document *document, GHashTable *labels);

// A blank as wide as a digit, and one as wide as a decimal point. They end a number, to line it up.
#define DIGIT_BLANK "\u2007"
#define POINT_BLANK "\u2008"
// A copy with those blanks replaced by `blank`.
char *entry_text(const TableEntry *cell, const char *blank);

// Each adds the next cell.
void table_text(Table *table, const char *text);
void table_number(Table *table, double number, Phrase text);
void table_quantity(Table *table, double value, const char *unit);
void table_count(Table *table, size_t count);
// Says whose the last entry is.
void table_own_entry(Table *table, size_t cell);
// Three cells: the range for people, and its two ends for programs.
void table_range(Table *table, double low, double high, Phrase text);
static inline size_t table_rows(const Table *table) {
    return table->cells->len / table->width;
}
static inline const TableEntry *table_entry(const Table *table, size_t row, size_t column) {
    return &g_array_index(table->cells, TableEntry, row * table->width + column);
}
// Whether people are shown the column: it is meant for them, and some row has a value in it.
bool table_shows(const Table *table, size_t column, bool on_screen);

// How many of the shown columns from this one on share its `over`; 0 if it continues an earlier one's.
size_t table_span(const Table *table, const bool *shown, size_t column);
bool table_has_spans(const Table *table);

static inline bool element_is_for_people(const Element *element) {
    return element->kind != ELEMENT_TABLE || element->table.audience != FOR_PROGRAMS;
}

void render_text(FILE *out, const Document *document, bool colour);
void render_markdown(FILE *out, const Document *document);
// Each table is set to fit a column of this many points; with `may_split`, in several parts if need be.
void render_latex(FILE *out, const Document *document, double width, bool may_split);
// One table: all those named like the first, under one heading.
void render_csv(FILE *out, const Document *document);
// The body's elements, without the page around them.
void render_html(FILE *out, const Document *document);
// A text cell of CSV, which a spreadsheet will not take for a formula.
void csv_write_text(FILE *out, const char *text);
