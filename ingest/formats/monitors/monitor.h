// System monitors print rows under headings. One reader finds those and their clocks; a Tool says the rest.
#pragma once

#include "ingest/formats/monitors/section.h"

typedef struct Monitor Monitor;

typedef struct {
    const Format *format;
    // Whether a line, without a stamp that leads it, is a heading. Those that were seen before are known.
    bool (*is_heading)(const Monitor *monitor, const char *line);
    // Takes a line that is neither a heading nor a row, such as a banner. False if it is none. May be NULL.
    bool (*take_other)(Monitor *monitor, const char *line);
    // Mends the names of a heading, and makes its section. NULL for section_new().
    Section *(*make_section)(Monitor *monitor, char **names);
    bool blanks_part;    // its cells may be parted by blanks, and not by a separator
    bool rows_end_early; // missing cells are no damage
    bool opens_unevenly; // its first sample may be since boot, or of no length
    double kilo;         // of a suffix such as k; 1024 where that always follows bytes
} Tool;

struct Monitor {
    const Tool *tool;
    Import *import;
    Samples samples;
    GHashTable *sections, *taken;
    Section *section, *first_section;
    char separator; // 0 for blanks
    StampCursor first_cursor;
    bool has_stamp; // a line of its own has given the time of the rows that follow
    Nanos stamp;
    Nanos next_start; // of the next sample, or 0
    int cpus;
    bool after_blank, line_has_stamp;
    bool opening;             // the rows are of such a first sample
    GHashTable *opening_rows; // the members that it has had
    bool left_out_opening, only_first_row, counts_bits, pages_unknown, stamps_trail;
    Nanos query_within, last_row; // rows that follow each other this soon are of the next GPU; may be 0
    Nanos last_step;
    size_t rows_since_heading;
    char *host;      // the first that the log names; may be NULL
    bool other_host; // the lines are not of that one
    char *groups;    // dstat's upper heading
};

void monitor_read(Import *import, const Tool *tool);
// The tool begins anew: at a banner, or where a log was appended to.
void monitor_restart(Monitor *monitor);
// Warns if so.
bool monitor_is_other_host(Monitor *monitor, const char *name, size_t length);
// All of `text` is the time of the rows that follow.
bool monitor_take_stamp(Monitor *monitor, const char *text);
