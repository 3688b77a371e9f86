// A table of a system monitor: what its heading says, by data/monitors.tsv, and how a row becomes values.
#pragma once

#include "ingest/read/samples.h"

// The columns that say what a row is of. Where a table has several, the first of these names the part.
typedef enum {
    KEY_PROCESS,
    KEY_DEVICE,
    KEY_CORE,
    KEY_NODE,
    KEY_SOCKET,
    KEY_COMMAND,
    KEY_TIME,
    KEY_INTERVAL,
    KEY_OTHER,
    KEYS,
} Key;

typedef struct Section Section;
struct Section {
    char **names;
    size_t width;
    int keys[KEYS];  // columns, or -1
    bool *is_key;    // by column
    double *scales;  // likewise: what the printed number is multiplied by
    GArray *outputs; // the series that a row gives
    GHashTable *parts;
    Scope scope;        // of a table without a column that names a part
    bool lists_active;  // a process or device that has no row was idle
    bool stamp_leads;   // each row begins with a time, which is no column
    StampCursor cursor; // from a file, sar prints each table for the whole time before the next
    int gpu;            // the number of the row's GPU, where no column names it; else -1
    size_t last_cell_length;
    Section *beside; // dstat has several tables side by side; else NULL
};

// Takes `names`. An empty one is a column of another table. `taken` maps the series that have been given a
// column's own name to the first column of their table.
Section *section_new(const char *tool, char **names, GHashTable *taken);
void section_free(Section *section);

// What the row is of. NULL for a row that repeats part of another, as a thread's does.
typedef struct Member Member;
Member *section_member(Section *section, char **cells);
size_t *member_seen(Member *member);
// `numbers` has a value for each column, or NAN. `cpus` is the machine's, or 0 if that is unknown.
void section_store(const Section *section, Member *member, const double *numbers, Samples *samples, int cpus);
