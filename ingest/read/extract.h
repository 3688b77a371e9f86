// Regular expressions that find factors, values and marks in the text around a log's rows.
#pragma once

#include "ingest/read/lines.h"
#include "ingest/read/literal.h"

typedef enum { EXTRACT_FACTOR, EXTRACT_VALUE, EXTRACT_MARK } ExtractKind;

typedef struct {
    ExtractKind kind;
    char *name; // empty for the mark that ends a phase
    char *unit;
    GRegex *expression;
    char *literal;      // which each match contains; may be empty
    PairSet pairs;      // of that
    int time_group;     // the number of the group called time, or -1
    bool is_summarised; // a formula takes the mean or another statistic of its matches
} Extractor;

// "NAME=EXPRESSION". A value's name may end in a unit, as in "requests [1/s]".
Extractor *extractor_parse(ExtractKind kind, const char *text, GError **error);
void extractor_free(Extractor *extractor);
// "--factor", "--value" or "--mark".
const char *extractor_flag(ExtractKind kind);

typedef struct {
    const Extractor *extractor;
    size_t line;
    char *text;    // the expression's first group
    char *time;    // its group called time, or NULL
    char rest[20]; // the start of what follows it, unless the expression goes on
} Match;

GArray *matches_new(void);
bool extract_from_line(const GPtrArray *extractors, const char *path, const Line *line, GArray *matches,
                       GError **error);
bool extract_from_file(const GPtrArray *extractors, const char *path, const char *encoding, GArray *matches,
                       GError **error);
