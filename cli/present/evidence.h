// The figures behind a verdict, in sentences.
#pragma once

#include "stats/run/summary.h"

// In a new array.
GPtrArray *verdict_evidence(const Summary *summary);
// Whether memory limits this phase in another way than the run's verdict says.
bool phase_is_troubled(const Phase *phase, const Conclusion *conclusion);
