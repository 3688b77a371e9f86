// What the recordings among a command's logs say beyond their runs: the order of the levels, and what failed.
#pragma once

#include "ingest/inputs.h"

typedef struct {
    GHashTable *ranks; // by "factor=level": its place in the order in which `record` was given them, from 1
    char *lost;        // a configuration that was asked for, and of which every run failed; or NULL
} Recordings;

// Warns of the runs that failed, among those that the arguments and the filter ask for.
Recordings recordings_read(const Inputs *inputs, Filter *filter, Warnings *warnings);
void recordings_clear(Recordings *recordings);
// 0 if no recording has that level.
int recordings_rank(const Recordings *recordings, const char *factor, const char *level);
