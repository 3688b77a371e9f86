// A file's content, unpacked if it is gzip or zstd.
#pragma once

#include "ingest/read/bytes.h"

typedef struct Unpacker Unpacker;

// Borrows both.
Unpacker *unpacker_new(Bytes *bytes, const char *path);
void unpacker_free(Unpacker *unpacker);
// Fills the buffer, unless the end comes first.
bool unpacker_read(Unpacker *unpacker, char *buffer, size_t size, size_t *count, GError **error);
// Whether the file is compressed. Ask only after the first read.
bool unpacker_unpacks(const Unpacker *unpacker);
// How many bytes, other than padding, have stood outside the gzip streams.
size_t unpacker_stray_bytes(const Unpacker *unpacker);
