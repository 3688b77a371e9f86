// The warnings of a pivot, which are the same whichever command asks for it.
#pragma once

#include "stats/experiment/change.h"
#include "stats/experiment/results.h"

#define CROPPED_DURATION "duration is the length of the part that is kept, not of the whole run"

// Each field is as in Pivot.
typedef struct {
    const Results *results;
    const GPtrArray *metrics;
    size_t featured, listed;
    Cell *const *baselines;
    const Change *changes;
} Compared;

void cautions_add(const Compared *compared, Warnings *warnings);
