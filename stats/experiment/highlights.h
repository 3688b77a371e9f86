// What stands out in a whole experiment, for the first screen of its report.
#pragma once

#include "stats/experiment/consensus.h"
#include "stats/experiment/pivot.h"

// The cells whose first metric changes most, the largest first; none that its test does not bear out. A new
// array of size_t.
GArray *largest_changes(const Pivot *pivot);

typedef struct {
    size_t highest, lowest; // cells; SIZE_MAX unless two have the metric
    double high, low;
} Extremes;

Extremes extremes_of(const Pivot *pivot, size_t metric);

typedef struct {
    const char *region;
    double share;
} TimeShare;

// Each region's share of the time of all cells, the largest first. A new array, which is empty without
// regions.
GArray *shares_of_regions(const Results *results);

typedef struct {
    Verdict verdict;
    size_t cells;
} Tally;

// How many cells have each bottleneck, in a new array of Tally. `unknown` gets the number of the rest.
GArray *tally_bottlenecks(const Results *results, size_t *unknown);
// The factor that is likeliest to hold alternatives, and the level to hold them against. False if none does.
bool likely_baseline(const Pivot *pivot, const Factor **factor, const char **level);
