// What `record` puts beside its runs.
#pragma once

#include "ingest/base/base.h"

#define RECORDING_NOTE "machine.txt"
#define RECORDING_FAILURES "failed"
// Begins each line of the note that says what could not be counted, and what would help.
#define RECORDING_MISSING "missing: "
// Begins a line with a configuration's folder: in the note each, in the order given; in a failure's file its
// own.
#define RECORDING_CONFIGURATION "configuration: "
#define RECORDING_REASON ".reason"

bool recorded_are_failures(const char *folder);
// The folder of the recording that holds this log, or NULL. Only a run that has ended well gets a place
// there.
char *recorded_folder(const char *log);
// What follows `key` on each line that begins with it, in a new array. It is empty if `folder` is NULL.
GPtrArray *recorded_lines(const char *folder, const char *file, const char *key);
