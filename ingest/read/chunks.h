// The unpacked bytes of a file or standard input, a chunk at a time. In a large file, the other cores read
// and scan the chunks that come next.
#pragma once

#include "ingest/read/scan.h"

typedef struct Chunks Chunks;

// `path` "-" is standard input.
Chunks *chunks_open(const char *path, GError **error);
void chunks_close(Chunks *chunks);
// The caller may change the bytes, which last until the next call. `count` is 0 at the end.
bool chunks_next(Chunks *chunks, char **bytes, size_t *count, GError **error);
// Replaces the scanner; NULL is none. Once this returns, no thread uses the old one.
void chunks_set_scanner(Chunks *chunks, const Scanner *scanner);
// What the present scanner has found in the current chunk; NULL if it has not seen it.
ScannedRows *chunks_scanned(Chunks *chunks);
// Those outside the gzip streams. Ask only after the last chunk.
size_t chunks_stray_bytes(const Chunks *chunks);
