// The top-down shares that perf prints beside its counts. On a hybrid CPU it prints them for each core type.
#pragma once

#include "ingest/formats/perf/row.h"
#include "ingest/formats/perf/slot.h"

// A group of metrics names its core type only on its first line, so every line must be shown.
void shares_note_core_type(Block *block, const char *line);
// Keeps the row's share until the sample is over. False if it is no core type's.
bool shares_hold(Block *block, Slot *slot, const PerfRow *row);
// Records the shares of the core type that did the most work in the current sample.
void shares_close_interval(Block *block);
