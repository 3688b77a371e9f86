// Finds where a curve's level changes: PELT, with a penalty that allows for correlated noise.
#pragma once

#include "ingest/model/regrid.h"

// Under this many samples, a split is tentative.
#define SEGMENTS_SURE_FROM 200

// The times of the changes, ascending, each an edge of the curve. A new array of Nanos.
GArray *find_changes(const Curve *curve);
