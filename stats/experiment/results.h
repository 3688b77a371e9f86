// The one table at the centre: a row per run, grouped into cells by their levels. Every command that
// aggregates is a view of it.
#pragma once

#include "ingest/load/inputs.h"
#include "stats/experiment/factor.h"

typedef struct {
    const Query *query;
    const Selection *selection;
    OddRuns odd_runs;
    GPtrArray *rows, *cells, *factors;
    GHashTable *factors_by_name;
    bool by_phase;  // runs were split by their marks
    size_t grouped; // the rows that are in cells
    const char *primary;
    GPtrArray *losses; // Loss: all that are known
    GPtrArray *lost;   // those of them that no cell has, since none of their repeats is left
} Results;

// Borrows both.
Results *results_new(const Query *query, const Selection *selection, OddRuns odd_runs);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
// Makes cells of the rows added so far, up to the first of `open_batch`, which may yet get more.
void results_group(Results *results, size_t open_batch);
// Lists the factors, puts levels and cells in order, and gives the cells their losses. `filter` may be NULL.
void results_finish(Results *results, const Filter *filter);

// After a factor's levels have been put in another order.
void results_sort_cells(Results *results);
// NULL if there is none of that name.
Factor *results_find_factor(const Results *results, const char *name);
