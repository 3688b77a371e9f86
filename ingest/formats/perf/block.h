// Assembles the rows of one perf invocation into a run.
#pragma once

#include "ingest/formats/perf/row.h"
#include "ingest/formats/perf/slot.h"

Block *block_new(Import *import);
void block_free(Block *block);

// `stamp` must be later than the last. `enabled` as in Interval.
void block_begin_interval(Block *block, Nanos stamp, double enabled);
// The row's slot, new if `may_add`; else perhaps NULL.
Slot *block_slot(Block *block, const PerfRow *row, bool may_add);
void block_record(Block *block, Slot *slot, double value, double running);
void block_add_row(Block *block, Slot *slot, const PerfRow *row);
// Sets the track's times, and says what the rows leave in doubt.
void block_finish(Block *block);
