// Compresses what is written to a file named *.gz or *.zst.
#pragma once

#include "ingest/base/warnings.h"

#include <stdio.h>

// Warns of a name that promises a compression which is not written. `path` may be NULL.
void pack_check_name(const char *path, Warnings *warnings);
// A stream that packs into `out` as the path's ending says. Closing it finishes the data, and leaves `out`
// open.
FILE *pack_open(const char *path, FILE *out);
