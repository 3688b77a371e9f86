// The runs of a recording that failed, as its other runs know of them.
#pragma once

#include "stats/experiment/row.h"

// Warns of all that these rows know of.
void failures_note(const GPtrArray *rows, Warnings *warnings);
// How many runs failed of the configurations that these rows are runs of.
size_t failures_among(const GPtrArray *rows);
// A configuration of which every run failed; or NULL.
const char *failures_lost(const GPtrArray *rows);
