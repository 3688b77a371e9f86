// What every importer's result goes through.
#pragma once

#include "ingest/model/run.h"

// Turns impossible values into gaps, cuts values past the last sample, and warns of counters that cannot be
// used.
void sanity_check(Track *track, Warnings *warnings);
