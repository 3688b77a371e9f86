// Holds every built-in metric against what is possible, by data/physics.tsv.
#pragma once

#include "stats/run/analysis.h"

// Turns the counts behind impossible samples, and those of dead counters, into gaps. Warns in the run.
void physics_clean(Run *run, const Catalog *catalog);
// Warns of the metrics in use whose means are impossible, alone or beside each other, and of traffic
// that is partly stuck at 0.
void physics_check(Analysis *analysis);
// Whether a built-in metric can have this mean; and whether it can beside that of another. NAN is allowed.
bool physics_allows(const char *metric, double mean);
bool physics_allows_pair(const char *metric, double mean, const char *other, double other_mean);

// The doubts that go with a run's figures, whichever command gives them.

// Warns of how the metrics in use were measured and merged, and of a peak that they pass.
void check_run(Analysis *analysis);
// Warns, once, if this utilisation is more than the peak allows.
void check_peak_passed(Analysis *analysis, double utilisation);
