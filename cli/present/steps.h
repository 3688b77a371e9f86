// A curve as compact JSON, for the report's script.
#pragma once

#include "ingest/model/regrid.h"

#include <jansson.h>

// {start, tick, lengths, means}: the lengths are whole ticks, and the values are over `divisor`. With more
// than `most` samples, `joined` of them make a step, which also has `lows`, `highs` and, if one sample stands
// out, an entry in `spikes`.
json_t *json_of_steps(const Curve *curve, double divisor, size_t most);
