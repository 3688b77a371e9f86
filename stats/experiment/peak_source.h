// The peak that the user names: a rate, a memory type, a benchmark's report or a counter log.
#pragma once

#include "ingest/formats/peak.h"
#include "ingest/read/import.h"

// Adds a copy of each path that it reads to `files`.
bool peak_read(const char *text, const ReadOptions *options, Peak *peak, GPtrArray *files, GError **error);
// What follows the level in "LEVEL=PEAK" or "FACTOR=LEVEL=PEAK"; `text` itself if it names no level.
const char *peak_after_level(const char *text);
