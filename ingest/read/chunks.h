// The unpacked bytes of a file or standard input, a chunk at a time. A large file is read ahead by a
// second thread.
#pragma once

#include "ingest/base/base.h"

typedef struct Chunks Chunks;

// `path` "-" is standard input.
Chunks *chunks_open(const char *path, GError **error);
void chunks_close(Chunks *chunks);
// The caller may change the bytes, which last until the next call. `count` is 0 at the end.
bool chunks_next(Chunks *chunks, char **bytes, size_t *count, GError **error);
// Those outside the gzip streams. Ask only after the last chunk.
size_t chunks_stray_bytes(const Chunks *chunks);
