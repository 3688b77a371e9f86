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
    // May be NULL.
    void (*progress)(const char *stage, size_t done, size_t count);
} StudyPlan;
