// From a command's arguments to the files to read, with the levels that their paths give. Nothing is opened.
#pragma once

#include "ingest/load/filter.h"
#include "ingest/load/pairing.h"
#include "ingest/model/loss.h"

// What the arguments are to each other. A label always gives the factor `group`.
typedef enum {
    GROUPS_POOLED,      // repeats, whatever their labels
    GROUPS_BY_ARGUMENT, // each is a group
    GROUPS_AS_NEEDED,   // folders and globs are groups, unless their levels tell them apart
} Grouping;

typedef struct {
    char **arguments;
    Grouping grouping;
    bool typed_folders; // a folder such as threads=8 is a factor even within what the user typed
    bool pairs_by_name; // as in pair_files()
    char **pooled;      // factors whose levels are repeats; may be NULL
} Selection;

typedef struct {
    char *text;  // without the label
    char *label; // or NULL
    size_t inputs, runs;
} Argument;

typedef struct {
    GPtrArray *arguments;
    GPtrArray *inputs;
    GPtrArray *files;  // per side of each argument, an array that owns its LogFiles
    GPtrArray *losses; // Loss: the folders without logs, and the files without a partner
} Inputs;

bool selection_pools(const Selection *selection, const char *factor);
Inputs *inputs_find(const Selection *selection, Filter *filter, Warnings *warnings, GError **error);
void inputs_free(Inputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inputs, inputs_free)
