// One file to runs: tells its format, and hands it to that importer.
#pragma once

#include "ingest/read/import.h"

// At least one run; or NULL. The error is FAULT_NOT_A_LOG if no format knows the file. What the extractors
// find goes to `matches` either way, unless that is NULL.
GPtrArray *import_file(const char *path, const ReadOptions *options, GArray *matches, GError **error);
