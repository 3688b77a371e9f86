// Which factors make the rows and the columns of a table.
#pragma once

#include "stats/experiment/results.h"

// `keys` gets the rows' factors, and then `across`. With neither named, every factor that varies is a row.
bool choose_table_factors(const Results *results, char **rows, const char *columns, GPtrArray *keys,
                          Factor **across, GError **error);
