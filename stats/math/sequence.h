// One series as the search for incidents sees it: its measured samples, without the gaps between them.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    float *values; // half the memory of doubles, and twice the speed
    const Nanos *starts, *ends;
    size_t count;
} Sequence;

static inline Sequence sequence_part(const Sequence *whole, size_t from, size_t to) {
    return (Sequence){whole->values + from, whole->starts + from, whole->ends + from, to - from};
}

// The first sample whose middle is not before `time`; `count` if there is none.
size_t sequence_index(const Sequence *sequence, Nanos time);
// The median time from one sample to the next.
Nanos sequence_step(const Sequence *sequence);

float *floats_new(size_t count);
// Of the values [from, to), which must not be empty. A quantile of many is that of an even choice of them.
double floats_mean(const float *values, size_t from, size_t to);
double floats_quantile(const float *values, size_t from, size_t to, double share);
static inline double floats_median(const float *values, size_t from, size_t to) {
    return floats_quantile(values, from, to, 0.5);
}
// The highest value in [from, to), and in `low` the lowest.
float floats_extremes(const float *values, size_t from, size_t to, float *low);

// The means of 1, 2, 4 ... samples. Blocks are counted back from the last sample, so that the newest is
// whole.

#define MOST_LAYERS 40

typedef struct {
    const float *means;
    size_t count;
    size_t width, skipped; // block i begins at sample skipped + i * width
} Layer;

typedef struct {
    Layer layers[MOST_LAYERS];
    size_t count;
    float *room;
} Pyramid;

// Borrows the values for its first layer.
Pyramid pyramid_new(const Sequence *sequence);
void pyramid_clear(Pyramid *pyramid);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pyramid, pyramid_clear)
// Fills `rest` with each mean of a layer, less the median of the 36 around it.
void pyramid_rest(const Pyramid *pyramid, size_t layer, float *rest);

// The stretch of [from, to) in which the values lie beyond half of `depth` from a line, as far as can be.

typedef struct {
    size_t from, to;
} Slice;

// The line has the value `first` at sample `from`. The stretch is empty if no value lies that far.
Slice deepest_slice(const float *values, Slice within, double first, double slope, double depth);
