// What to do next about a verdict.
#pragma once

#include "stats/run/summary.h"

// At most two sentences, the most useful first, in a new array.
GPtrArray *verdict_advice(const Summary *summary);
