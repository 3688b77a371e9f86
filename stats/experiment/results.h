// The one table at the centre: a row per run, grouped into cells by their levels. Every command that
// aggregates is a view of it.
#pragma once

#include "ingest/inputs.h"
#include "stats/experiment/cell.h"

typedef struct {
    char *name;
    bool numeric;
    bool varies;       // a cell that has no level counts as one
    GPtrArray *levels; // as written, in their order
    GHashTable *ranks;
} Factor;

typedef struct {
    const Query *query;
    const Selection *selection;
    OddRuns odd_runs;
    GPtrArray *rows, *cells, *factors;
    bool by_phase;  // runs were split by their marks
    size_t grouped; // the rows that are in cells
    const char *lead;
} Results;

// Borrows both.
Results *results_new(const Query *query, const Selection *selection, OddRuns odd_runs);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)
// Makes cells of the rows added so far, up to the first of `open_batch`, which may yet get more.
void results_group(Results *results, size_t open_batch);
// Lists the factors, and puts levels and cells in order. `filter` may be NULL.
void results_finish(Results *results, const Filter *filter);

// Whether its levels, such as 1.9 and 1.10, have another order as versions than as decimals.
bool factor_may_be_versions(const Factor *factor);
// Takes its levels as names, and puts them in the order of their first runs. False if one has no clock.
bool results_order_by_start(Results *results, Factor *factor);

// `flag` is the one that named it, for the message that lists what there is.
Factor *results_factor(const Results *results, const char *flag, const char *name, GError **error);
const char *factor_level(const Factor *factor, const char *flag, const char *text, GError **error);
// The first factor that varies and is not among `taken`, which may be NULL; or NULL.
Factor *results_next_varying(const Results *results, const GPtrArray *taken);
// The place of the cell's level; the number of levels if it has none.
size_t cell_rank(const Cell *cell, const Factor *factor);
// Equal for cells that have the same levels of these factors, leaving `except` aside.
char *cell_key(const Cell *cell, const GPtrArray *factors, const Factor *except);
// Fails if another factor varies among cells that have the same levels of these, which would be averaging
// different things. `remedy` is how the command could show it, such as "add it to --rows".
bool results_check_apart(const Results *results, const GPtrArray *factors, const char *remedy,
                         GError **error);

// The factor of a view along one: the one named, or the arguments' groups, or the first that varies. It is
// NULL if there is none. Fails if another varies too.
bool results_along(const Results *results, const char *flag, const char *name, Factor **factor,
                   GError **error);
// Reads "FACTOR=LEVEL", or a level alone if only one factor has it.
bool results_baseline(const Results *results, const char *text, Factor **factor, const char **level,
                      GError **error);
