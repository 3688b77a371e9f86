// Completes a run from the facts that `record` put at the end of its log.
#pragma once

#include "ingest/read/import.h"

// Gives it its exact start and length, its CPU times, its peak and its values. Without such facts, it does
// nothing.
void recorded_run_complete(Run *run);
// The path of what its program printed; NULL if the run is not recorded, or the file is gone.
char *recorded_run_output(const Run *run);
// Adds the native log that its program printed, if it printed one. `output` may be NULL.
void recorded_run_merge_output(Run *run, const char *output, const ReadOptions *options);
