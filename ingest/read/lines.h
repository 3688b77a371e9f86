// Streams the lines of a file, which may be compressed, or of standard input as UTF-8.
#pragma once

#include "ingest/read/scan.h"

typedef struct Lines Lines;

typedef struct {
    char *text; // without its line end; the reader may change it, and it lasts until the next line
    size_t length;
    size_t number;
    bool unended;    // the file stops within this line
    bool cut_number; // and perhaps within a number, which would still parse
    // What the scanner with this plan made of it, if anything. It no longer holds once `length` has changed.
    const RowPlace *record;
    const void *plan;
    size_t scanned_length;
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
// The whole lines at hand, up to `*end`, each ending in a newline. NULL if there are none.
const char *lines_ahead(const Lines *lines, const char **end);
// From now on, lines are scanned ahead. Stop that before the plan changes or is freed.
void lines_start_scanning(Lines *lines, Scanner scanner);
// Does nothing if another plan has taken its place.
void lines_stop_scanning(Lines *lines, const void *plan);
// The usual rows that come next, which are scanned now, with `hint`, unless another thread has done so. This
// may overwrite the current line's record. lines_pass() then moves past those that were taken.
RowWalk lines_walk(Lines *lines, const void *hint);
void lines_pass(Lines *lines, const RowWalk *walk);
// A copy of up to `size` bytes that follow the current line.
char *lines_peek(const Lines *lines, size_t size);
uint64_t lines_bytes_read(const Lines *lines);
// The bytes that stood outside the gzip streams, once all lines are read.
size_t lines_stray_bytes(const Lines *lines);
