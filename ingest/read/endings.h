// The lines in which perf, a shell or another tool says that the measured program did not end well.
#pragma once

#include "ingest/read/lines.h"

// A new array for endings_note().
GArray *endings_new(void);
// Remembers the line if it is such a message.
void endings_note(GArray *endings, const Line *line);
// Gives each message, as a fact, to the run of the file that it speaks of.
void endings_apply(const GArray *endings, const GPtrArray *runs);
