// A factor: its levels, and their order.
#pragma once

#include "ingest/load/filter.h"
#include "stats/experiment/cell.h"

typedef struct {
    char *name;
    bool numeric;
    bool varies;       // a cell that has no level counts as one
    bool listed;       // --where gives the order of its levels
    GPtrArray *levels; // as written, in their order; borrowed
    GHashTable *ranks;
    // Each level's place by its name alone, among those too that --where leaves out. It chooses the colour.
    GHashTable *hues;
    Spellings spellings;
} Factor;

Factor *factor_new(const char *name);
void factor_free(Factor *factor);
// Does nothing if it has that level.
void factor_add_level(Factor *factor, char *level);

// Puts the levels in the order of --where, of the command line of `record`, or of their numbers and names.
// `filter` may be NULL. With `as_they_came`, only the first two count.
void factor_sort(Factor *factor, const GPtrArray *rows, const Filter *filter, bool as_they_came);
// These two take the levels as names. The first is false if a level has no run with a clock.
bool factor_sort_by_start(Factor *factor, const GPtrArray *rows);
void factor_sort_like(Factor *factor, const Factor *model, const GPtrArray *cells);
// Whether its levels, such as 1.9 and 1.10, have another order as versions than as decimals.
bool factor_may_be_versions(const Factor *factor);

// The level that the user's text means. `flag` is the one that named it, for the message.
const char *factor_level(const Factor *factor, const char *flag, const char *text, GError **error);
// One of its levels as a number; NAN if it is none.
double factor_number(const Factor *factor, const char *level);
// The place of the cell's level; the number of levels if it has none.
size_t cell_rank(const Cell *cell, const Factor *factor);
// The cell's level by the user's name for it, and after its factor's if it is a number: "threads=8". The text
// lasts.
const char *cell_level_title(const Cell *cell, const Factor *factor, const Query *query);
// Equal for cells that have the same levels of these factors, leaving `except` aside.
char *cell_key(const Cell *cell, const GPtrArray *factors, const Factor *except);
// Whether each level of one goes with just one level of the other, as a build's number does with its commit.
bool factors_are_twins(const Factor *one, const Factor *other, const GPtrArray *cells);
