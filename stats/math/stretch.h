// A lasting departure of one run from its peers, in its own time and at its own level. Fitting and scaling a
// run, as shape.h does, would hide one that fills most of it or makes it longer.
#pragma once

#include "ingest/model/regrid.h"

typedef struct {
    Nanos from, to;
    double share;    // of the peers' usual length
    double size;     // its mean distance from what the peers show, as a share of their level; 0 for none
    double contrast; // by how much the run's ratio to them differs from that in the rest of it
    double peers;    // the like size, among the peers themselves, over a stretch as long
} Stretch;

// Takes 2 to PANEL_SIZE peers, whose median length is `span` ns.
Stretch find_stretch(const Curve *run, const Curve *peers, size_t count, double span);
