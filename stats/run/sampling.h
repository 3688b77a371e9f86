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
