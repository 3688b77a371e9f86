// Lines up the curves of repeated runs, which begin a little earlier or later and run a little faster or
// slower.
#pragma once

#include "ingest/model/regrid.h"

#define ALIGN_BINS 100
// Each run is compared with at most this many, so that the work grows only with the number of runs.
#define PANEL_SIZE 12

// Maps the common grid, from 0 to 1, to a run's own time.
typedef struct {
    Nanos origin;
    double span; // the median length of the runs, in ns
    double lag, stretch;
} Warp;

Nanos warp_to_run(const Warp *warp, double position);
double warp_to_grid(const Warp *warp, Nanos time);

typedef struct {
    Warp warp;
    double bins[ALIGN_BINS]; // with brief spikes taken out; NAN where the run does not reach
    int blur;                // by how many more bins than one its long samples can smear an edge
} Aligned;

// Up to PANEL_SIZE indexes, spread evenly over `count` runs. Returns how many.
size_t align_panel(size_t count, size_t *panel);
void align_curves(const Curve *curves, size_t count, Aligned *aligned);
