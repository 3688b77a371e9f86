// How a log was sampled, and what that leaves in doubt.
#pragma once

#include "stats/run/analysis.h"

// Of the samples that have values, in seconds; each sample counts once.
typedef struct {
    size_t samples;
    double min, p5, p50, p95, max;
} Spacing;

Spacing spacing_of(const Track *track);
// The time between changes, if values change regularly and more slowly than the samples come; else 0.
Nanos stair_period(const Curve *curve);
// Warns of multiplexing and rounding in the metrics in use.
void check_measurement(Analysis *analysis);
// Warns of uneven spacing and of stair steps.
void check_sampling(Analysis *analysis, const Spacing *spacing);

// What two logs of one run say about each other.

// Moves a log whose start is only good to a second to where a signal that it shares with another fits best.
// Warns of the move, or of the doubt that remains.
void refine_offsets(Run *run, const Catalog *catalog);
// Where two logs give one metric, says which is used and how they differ.
void check_two_sources(Analysis *analysis);
