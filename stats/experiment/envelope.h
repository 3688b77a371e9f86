// The median of aligned runs over time, with a band around it.
#pragma once

#include "stats/experiment/cell.h"

typedef enum { BAND_RANGE, BAND_INTERVAL } Band;

typedef struct {
    size_t count, runs;
    Nanos *edges; // on the common grid, from 0 to the median length
    double *median, *low, *high;
} Envelope;

// The band is the runs' range, or the 95% interval of their mean. NULL if no run has a curve.
Envelope *envelope_new(const Cell *cell, Band band);
void envelope_free(Envelope *envelope);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Envelope, envelope_free)
