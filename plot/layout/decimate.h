// A curve as the corners of its steps, thinned to what can be seen.
#pragma once

#include "ingest/model/regrid.h"
#include "plot/canvas/scene.h"

// Points of (seconds, value). In each column of `column` seconds, only the first, lowest, highest and last
// stay (M4), so every spike survives. A point of NAN marks a gap.
GArray *decimate_steps(const Curve *curve, double column);
