// Streams the lines of a file, which may be compressed, or of standard input as UTF-8.
#pragma once

#include "ingest/base/base.h"

typedef struct Lines Lines;

typedef struct {
    char *text; // without its line end; the reader may change it, and it lasts until the next line
    size_t length;
    size_t number;
    bool unended;    // the file stops within this line
    bool cut_number; // and perhaps within a number, which would still parse
} Line;

// `path` "-" is standard input. `encoding` may be NULL; a byte-order mark overrides it.
Lines *lines_open(const char *path, const char *encoding, GError **error);
void lines_close(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_close)

// False at the end, or with `error` set.
bool lines_next(Lines *lines, Line *line, GError **error);
// Keeps a copy of `line` among the last few hundred; lines_replay() then gives those once more.
void lines_remember(Lines *lines, const Line *line);
void lines_replay(Lines *lines);
// For a reader that finds the line ends itself: the whole lines at hand, up to `*end`, each ending in a
// newline. NULL if there are none. lines_skip() then moves past those that it has used.
const char *lines_ahead(const Lines *lines, const char **end);
void lines_skip(Lines *lines, const char *to, size_t count);
// A copy of up to `size` bytes that follow the current line.
char *lines_peek(const Lines *lines, size_t size);
uint64_t lines_bytes_read(const Lines *lines);
// The bytes that stood outside the gzip streams, once all lines are read.
size_t lines_stray_bytes(const Lines *lines);
