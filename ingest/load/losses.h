// Finds the runs that failed, are missing or are partial, while the logs are read.
#pragma once

#include "ingest/load/inputs.h"

typedef struct {
    GPtrArray *list;      // Loss; borrowed
    GHashTable *recorded; // by recording and configuration, the Loss of its failed runs
} LossFinder;

LossFinder loss_finder_new(GPtrArray *list);
void loss_finder_clear(LossFinder *finder);
// Notes what the run's facts say of itself, and of the other runs of its recording.
void losses_from_run(LossFinder *finder, const Run *run);
// Once all is read: notes the files that were passed over, though they stand where a log should.
void losses_from_inputs(LossFinder *finder, const Inputs *inputs, Filter *filter);
