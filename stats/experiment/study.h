// The logs of a command, read and analysed into results: what every command starts with.
#pragma once

#include "stats/experiment/keys.h"
#include "stats/experiment/plan.h"
#include "stats/time/incidents.h"
#include "stats/time/summary.h"

// What a command does with the runs.
typedef enum {
    VIEW_EACH,       // shows each by itself
    VIEW_REPEATS,    // aggregates them all
    VIEW_GROUPS,     // aggregates those of each argument
    VIEW_CELLS,      // aggregates by factors, and needs no samples
    VIEW_EXPERIMENT, // aggregates by factors, and shows the samples too
    VIEW_RECORDINGS, // takes all the logs with the same levels as one run, with every series
} View;

typedef struct {
    StudyPlan plan; // its query has the peak
    Results *results;
    GPtrArray *analyses;     // of every run, in order; empty if the samples are let go
    GPtrArray *summaries;    // NULL until asked for
    PostMortem *post_mortem; // likewise
    GPtrArray *files;        // every path that is an input
    Warnings *warnings;      // that are of no one run
    bool passed_over;        // as in Loader
} Study;

// What the plan points to must outlive the study. A new one is empty; one that is opened has read its logs.
Study *study_new(const StudyPlan *plan);
Study *study_open(const StudyPlan *plan, GError **error);
void study_free(Study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)
// A Summary per run. The study owns them.
GPtrArray *study_summaries(Study *study);
// The incidents of all runs, or what differs in the plan's windows. The study owns it. NULL if a window
// cannot be placed, or no series is long enough.
const PostMortem *study_post_mortem(Study *study, GError **error);
// That of the cell's typical run; see typical_row().
Summary *study_typical_summary(Study *study, const Cell *cell);
// The one cell, for a view with no factor. Fails if there are several.
Cell *study_only_cell(const Study *study, GError **error);
// Its own warnings, and `own` or else every run's. A new list.
Warnings *study_warnings(const Study *study, const Warnings *own);
