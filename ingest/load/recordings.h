// What a recording's folder says beyond its logs: which runs failed and, if the logs are of its first format,
// their rounds and their order. It all becomes facts of the runs.
#pragma once

#include "ingest/load/inputs.h"
#include "ingest/model/run.h"

// The folders that have been read so far.
typedef GHashTable Recordings;

Recordings *recordings_new(void);
// Of the failures, the run gets those that the arguments and the filter ask for. A log that has been taken
// out of its folder, and has no levels, gets those that it was recorded with.
void recordings_complete(Recordings *recordings, Run *run, const Inputs *inputs, Filter *filter);
