// From the LOG and GROUP arguments of a command to named runs, with their levels, values and marks.
#pragma once

#include "ingest/load/copies.h"
#include "ingest/load/inputs.h"
#include "ingest/load/losses.h"
#include "ingest/load/overlaps.h"
#include "ingest/load/recordings.h"
#include "ingest/read/import.h"

typedef struct {
    Selection selection;
    ReadOptions read;
    char **starts; // each "TIME" or "LOG=TIME"; may be NULL
    bool merge, join;
    bool one_recording; // with `merge`: all the logs of a batch become one run, whether they overlap or not
    bool regions_apart; // else `join` adds up the regions of a marker run
    bool in_waves;      // a few files at a time, batch after batch, so that their samples can be let go
} LoadOptions;

typedef struct {
    const LoadOptions *options;
    Filter *filter;
    Warnings *warnings;
    Inputs *inputs;
    size_t next;       // the first input that is not read yet
    GHashTable *names; // by path
    Copies *seen;
    Overlaps *overlaps;
    Recordings *recordings;
    LossFinder losses; // into those of `inputs`
    bool passed_over;  // some log that `merge` would have taken
} Loader;

// Finds the files, and opens none. Borrows its arguments; warnings that are of no one run go to `warnings`.
Loader *loader_open(const LoadOptions *options, Filter *filter, Warnings *warnings, GError **error);
void loader_free(Loader *loader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loader, loader_free)
// The next wave of runs, which may be empty; or all of them, in the order of the arguments.
GPtrArray *loader_next(Loader *loader, GError **error);
// The batch that the next wave begins with; SIZE_MAX once all is read.
size_t loader_next_batch(const Loader *loader);
// Adds a copy of every path that the arguments name.
void loader_list_files(const Loader *loader, GPtrArray *paths);
