// From the flags of a table to its pivot and its gates.
#pragma once

#include "cli/commands/gates.h"

// `keys` gets the rows' factors, and then `across`. With neither named, every factor that varies is a row.
bool choose_table_factors(const Results *results, char **rows, const char *columns, GPtrArray *keys,
                          Factor **across, GError **error);

typedef struct {
    Gating gating;
    Study *study;
    GPtrArray *keys;
    Factor *across;
    Pivot *pivot;
} Tabulation;

// `table` must be zeroed; clear it whether this fails or not.
bool tabulate(Tabulation *table, Options *options, GError **error);
void tabulation_clear(Tabulation *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tabulation, tabulation_clear)
