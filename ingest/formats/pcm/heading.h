// The two heading rows of PCM's CSV: group labels, then column names.
#pragma once

#include "ingest/read/sheet.h"

typedef struct {
    char separator;
    size_t count;
    char **names;
    char **labels; // one per name; sparse ones are filled rightwards. All empty if the row is missing.
    bool sparse;
    bool closed;    // the row ends in a separator
    int date, time; // columns; `date` is -1 where `time` holds both, or there is none
} Heading;

// Whether the line names Date and Time columns, as both tools' headings do; or Time among PCM's own.
bool heading_is_stamped(const char *line);
// Whether it names PCM's other columns, but not those.
bool heading_is_unstamped(const char *line);
// `above` is the line before, which holds the labels unless a script has joined the two rows.
Heading *heading_new(const char *above, const char *line);
// Whether the line can be the upper row, which says whose each column is.
bool heading_may_be_labels(const char *line);
void heading_free(Heading *heading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Heading, heading_free)
// The first column of this name, or -1.
int heading_find(const Heading *heading, const char *names);

// Binds the columns of `pcm`. Adds a "Logical CPUs" series to `cpu_counts` for each scope with C0res%.
// Returns the least width of a whole row.
size_t heading_bind_pcm(const Heading *heading, Sheet *sheet, GPtrArray *cpu_counts);
