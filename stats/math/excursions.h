// Finds the stretches in which one series leaves its usual level, at every length. docs/post-mortems.md has
// the method.
#pragma once

#include "stats/math/sequence.h"

// From this strength on, an excursion is worth telling by itself.
#define STRONG 3.0

typedef struct {
    Slice samples;
    double height;   // over the level around it; negative for a fall
    double strength; // that height, over the highest that the series' own noise would give
    bool lasts;      // to the end of the sequence
} Excursion;

// What is too small to matter, however quiet the series is.
typedef struct {
    double least;   // a change, in the values' unit
    double grain;   // what one more adds to a count; 0 for a series that counts nothing
    size_t longest; // in samples, where only strong and brief excursions are wanted; else 0
} Floors;

// Adds those of a strength over 1 to `found`, the strongest first. Returns the smallest change of one sample
// that would have been strong, or NAN if there are too few samples to tell.
double find_excursions(const Sequence *sequence, Floors floors, GArray *found);
