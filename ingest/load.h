// From the LOG and GROUP arguments of a command to named runs.
#pragma once

#include "ingest/read/import.h"

typedef struct {
    char *name;
    bool labelled; // the user gave the name
    GPtrArray *runs;
} Group;

typedef struct {
    ReadOptions read;
    char **starts; // each "TIME" or "LOG=TIME"; may be NULL
    bool merge;
} LoadOptions;

typedef struct {
    GPtrArray *groups;
    GPtrArray *files; // every path that was read
    Warnings *warnings;
} Loaded;

// One group per argument; or with `pooled`, one group of them all. Files are read in parallel.
Loaded *load(char **arguments, bool pooled, const LoadOptions *options, GError **error);
void loaded_free(Loaded *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Loaded, loaded_free)
