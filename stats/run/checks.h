// The doubts that go with a run's figures, whichever command gives them.
#pragma once

#include "stats/run/analysis.h"

// Warns of how the metrics in use were measured and merged, and of a peak that they pass.
void check_run(Analysis *analysis);
// Warns, once, if this utilisation is more than the peak allows.
void check_peak_passed(Analysis *analysis, double utilisation);
