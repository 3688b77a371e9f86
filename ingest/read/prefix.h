// What a launcher or a logger puts before every line: a time stamp, a rank, a host's or a file's name.
#pragma once

#include "ingest/read/lines.h"

typedef struct {
    bool present;
    char source[64]; // such as "0:"; empty where the prefix is only a stamp
} LinePrefix;

// The prefix of `line`, if the lines that follow it have one too.
LinePrefix prefix_find(const char *line, const Lines *lines);
// How many bytes it takes of this line. Sets `foreign` if they name another source.
size_t prefix_length(const LinePrefix *prefix, const char *line, bool *foreign);
