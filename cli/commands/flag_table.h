// The one table of flags. Parsing, the help, completion and the man page's options all come from it.
#pragma once

#include "cli/commands/options.h"

// How a flag's text is read, and the type of its field.
typedef enum {
    PARSE_SWITCH, // bool
    PARSE_TEXT,   // char *; the last one given counts
    PARSE_TEXTS,  // char **
    PARSE_NAMES,  // char **, split at commas too
    PARSE_CHOICE, // an enum, in the order of the choices in `value`
    PARSE_COUNT,  // size_t
    PARSE_NUMBER, // double
    PARSE_TIME,   // Nanos, above 0
} Parser;

// A row without a name begins a group in the help, and `help` is its heading.
typedef struct {
    const char *name, *value;
    size_t field; // its offset in Options
    Parser parser;
    const char *places; // the commands that take it, parted by '|'. "plot" is every chart, and "plot bar" one
    const char *help;   // NULL for another spelling of a flag
    double least, most; // of a count or a number
} Flag;

extern const Flag flag_table[];
extern const size_t flag_count;

// `place` is a command, or a chart as in "plot bar".
bool flag_applies(const Flag *flag, const char *place);
// The 'o' of -o, or 0.
char flag_letter(const Flag *flag);
