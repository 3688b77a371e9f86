// One file to runs: tells which tools wrote it, and hands it to their importers.
#pragma once

#include "ingest/read/import.h"

// At least one run; or NULL. The error is FAULT_NOT_A_LOG if no format knows the file. What the extractors
// find goes to `matches` either way, unless that is NULL.
GPtrArray *import_file(const char *path, const ReadOptions *options, GArray *matches, GError **error);

// The name of its format, if the file is a counter log, even a damaged one; else NULL.
const char *format_of_file(const char *path, const ReadOptions *options);
