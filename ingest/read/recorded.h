// What `record` puts beside its runs. Any of these files may have been compressed since.
#pragma once

#include "ingest/base/base.h"

#define RECORDING_NOTE "machine.txt"
#define RECORDING_PEAK "peak.json"
#define RECORDING_FAILURES "failed"
#define RECORDING_SIMULATIONS "simulated"
#define RECORDING_REASON ".reason"
// In a folder, "run1.output" is what the program of "run1.csv" printed.
#define OUTPUT_SUFFIX ".output"

// How lines of the note begin. A failure's reason has a line for its configuration, and one for its round.
#define NOTE_RECORDING "recording: "
#define NOTE_MISSING "missing: "
#define NOTE_CONFIGURATION "configuration: "
#define NOTE_COMMAND "command: "
#define NOTE_COMMAND_LINE "made_by: "
#define NOTE_ROUND "round: "

// The path, or that of its compressed copy; NULL if there is neither.
char *recorded_file(const char *folder, const char *name);
// Whether it is one of a recording's folders that hold no runs.
bool recorded_is_aside(const char *folder);
// The folder of the recording that holds this log, or NULL. Only a run that has ended well gets a place
// there.
char *recorded_folder(const char *log);
// Whether a recording needs this file, though it is no log.
bool recorded_owns(const char *path);
// What follows `key` on each line that begins with it, in a new array. It is empty if there is no such file.
GPtrArray *recorded_lines(const char *folder, const char *file, const char *key);
// The same, over the reasons of all failed runs.
GPtrArray *recorded_failures(const char *folder, const char *key);
