// From runs to rows: each is cropped, split into its phases and analysed.
#pragma once

#include "stats/experiment/plan.h"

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
