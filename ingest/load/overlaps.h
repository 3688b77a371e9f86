// Finds unlike logs that overlap on the wall clock, and so may be meant for --merge.
#pragma once

#include "ingest/model/run.h"

// When each run took place, which is kept since they may be read in different waves.
typedef GArray Overlaps;

Overlaps *overlaps_new(void);
void overlaps_note(Overlaps *overlaps, const Run *run);
// Warns of the first pair in each batch.
void overlaps_tell(Overlaps *overlaps, Warnings *warnings);
