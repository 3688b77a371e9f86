// What to read, and what to make of it.
#pragma once

#include "ingest/formats/peak.h"
#include "ingest/load/loader.h"
#include "ingest/read/import.h"
#include "stats/experiment/cell.h"
#include "stats/experiment/results.h"
#include "stats/time/prepare.h"

typedef struct {
    LoadOptions load; // with `in_waves`, samples are let go, and only the results remain
    char **where;     // may be NULL
    char **peaks;     // each PEAK or LEVEL=PEAK, as the user wrote it; may be NULL
    Query query;
    Window window;
    bool by_phase; // each phase that marks name is a row of its own
    OddRuns odd_runs;
    bool strict;
    bool keeps_failed; // runs that failed are rows like any other
    bool takes_units;  // a value gets the unit that follows its number, though its expression leaves that out
    // May be NULL.
    void (*progress)(const char *stage, size_t done, size_t count);
} StudyPlan;

// From runs to rows: each is cropped, split into its phases and analysed.

// A run on its way to a row. Each step is done for many at once, on all cores.
typedef struct {
    Run *run;
    GPtrArray *phases; // NULL unless it is split
    Analysis *analysis;
    Row *row;
    GError *error;
} Task;

// A Task with its row for each run, or phase of one, that --where keeps. Empties `runs`.
GPtrArray *tasks_run(const StudyPlan *plan, GPtrArray *runs, Filter *filter, Warnings *warnings,
                     GError **error);

// Finds the names in --pool, --label and --peak that no run has.

bool check_pooled(const StudyPlan *plan, const Results *results, GError **error);
void check_labels(const StudyPlan *plan, const Results *results, const Filter *filter, Warnings *warnings);
void check_level_peaks(const Results *results, const Filter *filter, Warnings *warnings);

// The peak that the user names: a rate, a memory type, a benchmark's report or a counter log.

// Adds a copy of each path that it reads to `files`.
bool peak_read(const char *text, const ReadOptions *options, Peak *peak, GPtrArray *files, GError **error);
// What follows the level in "LEVEL=PEAK" or "FACTOR=LEVEL=PEAK"; `text` itself if it names no level.
const char *peak_after_level(const char *text);
