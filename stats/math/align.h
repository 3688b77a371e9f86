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

// Odd runs by shape: where one aligned curve departs from the others by more than they do from each other.

typedef struct {
    bool found;
    double from, to; // on the common grid
    double margin;   // how many times its limits it departs by, at the least
} Departure;

// Needs at least three runs.
void find_departures(const Aligned *aligned, size_t count, Departure *departures);

// A lasting departure of one run from its peers, in its own time and at its own level. Fitting and scaling a
// run, as shape.h does, would hide one that fills most of it or makes it longer.

typedef struct {
    Nanos from, to;
    double share;    // of the peers' usual length
    double size;     // its mean distance from what the peers show, as a share of their level; 0 for none
    double contrast; // by how much the run's ratio to them differs from that in the rest of it
    double peers;    // the like size, among the peers themselves, over a stretch as long
} Stretch;

// Takes 2 to PANEL_SIZE peers, whose median length is `span` ns.
Stretch find_stretch(const Curve *run, const Curve *peers, size_t count, double span);
