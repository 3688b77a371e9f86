// What `record` puts beside its runs.
#pragma once

#include "ingest/base/base.h"

#define RECORDING_NOTE "machine.txt"
#define RECORDING_FAILURES "failed"
// Begins each line of the note that says what could not be counted, and what would help.
#define RECORDING_MISSING "missing: "

bool recorded_are_failures(const char *folder);
// Whether the log is in a recording, where only a run that has ended well gets a place.
bool recorded_holds(const char *log);
// Those lines of the recording that holds this log, in a new array; empty for any other log.
GPtrArray *recorded_missing(const char *log);
