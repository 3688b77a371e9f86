// The logs of a command, read and analysed: what every command starts with.
#pragma once

#include "cli/commands/options.h"
#include "stats/run/summary.h"

typedef struct {
    Options *options;
    Loaded *loaded;
    GPtrArray *analyses;            // of every run, in order
    GPtrArray *members;             // per group, an array of its analyses
    GPtrArray *summaries, *repeats; // NULL until asked for
} Study;

// With `pooled`, all arguments form one group.
Study *study_open(Options *options, char **arguments, bool pooled, GError **error);
// As for `scaling`, where one argument may be a pattern with {N}.
Study *study_open_sweep(Options *options, char **arguments, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)
// A Summary per run, and a Repeats per group. The study owns them.
GPtrArray *study_summaries(Study *study);
GPtrArray *study_repeats(Study *study);
// The warnings of loading, and `own` or else every run's. A new list.
Warnings *study_warnings(const Study *study, const Warnings *own);
// Prints them to standard error.
void warnings_print(const Warnings *warnings);
