// On a hybrid CPU, perf prints an event once per core type. This makes their true sum.
#pragma once

#include "ingest/formats/perf/slot.h"

struct Hybrid {
    Series *sum;
    GPtrArray *members;
    bool touched;
};

void hybrid_free(void *data);
// Makes the slot a member of its event's sum, if it is a core type's.
void hybrid_join(Block *block, Slot *slot);
// Sets each sum that had a row in the current sample.
void hybrids_close_interval(Block *block);
// Warns where a metric's counters cover different core types.
void hybrids_note_mismatches(Block *block);
