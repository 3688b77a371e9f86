// The bytes of a file or a pipe, as they are stored. A pipe gives its bytes only once, so its beginning is
// kept, and a small one can be opened again like a file.
#pragma once

#include "ingest/base/base.h"

typedef struct Bytes Bytes;

// `path` "-" is standard input.
Bytes *bytes_open(const char *path, GError **error);
void bytes_close(Bytes *bytes);
// Fills the buffer, unless the end comes first.
bool bytes_read(Bytes *bytes, void *buffer, size_t size, size_t *count, GError **error);
// The same from `skip` bytes further on, without moving. Several threads may call it at once on a file.
bool bytes_read_ahead(const Bytes *bytes, size_t skip, void *buffer, size_t size, size_t *count,
                      GError **error);
// A read from a pipe can block for ever.
bool bytes_may_block(const Bytes *bytes);
