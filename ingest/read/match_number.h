// The number that the match of a --value stands for.
#pragma once

#include "ingest/base/warnings.h"
#include "ingest/model/run.h"
#include "ingest/read/extract.h"

// In the extractor's unit, or NAN. The text may bring a unit of its own, as in "220.76MB" or "4.47k"; `unit`
// is set to the one that holds.
double match_number(const Match *match, const char *path, Warnings *warnings, const char **unit);

// The unit or prefix that follows the number where the value has none of its own, as the "ms" of
// "latency: 901 ms" follows the group of 'latency: ([\d.]+)'. A new text, or NULL.
char *match_unit_left_out(const Match *match);
// By the facts of a run: what that unit would multiply the value by; 1 if there is none.
double scale_left_out(const Facts *facts, const char *value);
// Gives the run's values those units, and says so.
void values_take_units(Run *run);
