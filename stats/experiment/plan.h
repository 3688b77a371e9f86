// What to read, and what to make of it.
#pragma once

#include "ingest/load/loader.h"
#include "stats/experiment/cell.h"
#include "stats/run/prepare.h"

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
