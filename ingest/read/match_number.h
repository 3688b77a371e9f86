// The number that the match of a --value stands for.
#pragma once

#include "ingest/base/warnings.h"
#include "ingest/read/extract.h"

// In the extractor's unit, or NAN. The text may bring a unit of its own, as in "220.76MB" or "4.47k"; `unit`
// is set to the one that holds.
double match_number(const Match *match, const char *path, Warnings *warnings, const char **unit);
