#include "stats/math/sequence.h"

#include <gsl/gsl_statistics_double.h>
#include <gsl/gsl_statistics_float.h>

#define MOST_CHOSEN 255
// The median around a mean is that of nine blocks, each of four means.
#define AROUND 9
#define LANES 16

size_t sequence_index(const Sequence *sequence, Nanos time) {
    size_t low = 0, high = sequence->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if ((sequence->starts[middle] + sequence->ends[middle]) / 2 < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Nanos sequence_step(const Sequence *sequence) {
    double steps[MOST_CHOSEN];
    size_t count = MIN(sequence->count, MOST_CHOSEN);
    for (size_t i = 0; i < count; i++) {
        size_t at = i * sequence->count / count;
        steps[i] = (double)(sequence->ends[at] - (at ? sequence->ends[at - 1] : sequence->starts[0]));
    }
    return count ? llround(gsl_stats_median(steps, 1, count)) : 0;
}

float *floats_new(size_t count) {
    return prefer_huge_pages(g_new(float, count));
}

double floats_mean(const float *values, size_t from, size_t to) {
    double sum = 0;
    for (size_t i = from; i < to; i++)
        sum += values[i];
    return sum / (double)(to - from);
}

double floats_quantile(const float *values, size_t from, size_t to, double share) {
    float chosen[MOST_CHOSEN];
    size_t count = MIN(to - from, MOST_CHOSEN);
    for (size_t i = 0; i < count; i++)
        chosen[i] = values[from + i * (to - from) / count];
    return gsl_stats_float_select(chosen, 1, count, (size_t)lround(share * (double)(count - 1)));
}

// In lanes, since the compiler may not reorder one running maximum.
WIDE_VECTORS float floats_extremes(const float *values, size_t from, size_t to, float *low) {
    float highs[LANES], lows[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        highs[lane] = lows[lane] = values[from];
    for (; from + LANES <= to; from += LANES) {
#pragma GCC unroll 1
        for (size_t lane = 0; lane < LANES; lane++) {
            highs[lane] = MAX(values[from + lane], highs[lane]);
            lows[lane] = MIN(values[from + lane], lows[lane]);
        }
    }
    float high = highs[0];
    *low = lows[0];
    for (size_t lane = 0; lane < LANES; lane++) {
        float rest = from + lane < to ? values[from + lane] : high;
        high = MAX(high, MAX(highs[lane], rest));
        *low = MIN(*low, MIN(lows[lane], rest));
    }
    return high;
}

WIDE_VECTORS static void halve(const float *restrict pairs, size_t count, float *restrict means) {
    for (size_t i = 0; i < count; i++)
        means[i] = (pairs[2 * i] + pairs[2 * i + 1]) / 2;
}

Pyramid pyramid_new(const Sequence *sequence) {
    Pyramid pyramid = {{{sequence->values, sequence->count, 1, 0}}, 1, floats_new(sequence->count + 1)};
    float *free_room = pyramid.room;
    for (const Layer *below = pyramid.layers; below->count >= 2 && pyramid.count < MOST_LAYERS; below++) {
        Layer layer = {free_room, below->count / 2, 2 * below->width};
        layer.skipped = sequence->count - layer.count * layer.width;
        halve(below->means + below->count % 2, layer.count, free_room);
        free_room += layer.count;
        pyramid.layers[pyramid.count++] = layer;
    }
    return pyramid;
}

void pyramid_clear(Pyramid *pyramid) {
    g_clear_pointer(&pyramid->room, g_free);
}

static inline float lowest(float a, float b, float c) {
    return MIN(MIN(a, b), c);
}

static inline float highest(float a, float b, float c) {
    return MAX(MAX(a, b), c);
}

static inline float middle(float a, float b, float c) {
    float low = MIN(a, b), high = MAX(a, b), capped = MIN(high, c);
    return MAX(low, capped);
}

// Exact, and without a branch: no value is the median that is the highest of three highs, and so on.
static inline float median_of_nine(const float *v) {
    return middle(highest(lowest(v[0], v[1], v[2]), lowest(v[3], v[4], v[5]), lowest(v[6], v[7], v[8])),
                  middle(middle(v[0], v[1], v[2]), middle(v[3], v[4], v[5]), middle(v[6], v[7], v[8])),
                  lowest(highest(v[0], v[1], v[2]), highest(v[3], v[4], v[5]), highest(v[6], v[7], v[8])));
}

WIDE_VECTORS static void subtract_medians(const float *restrict means, const float *restrict blocks,
                                          size_t count, float *restrict rest) {
    for (size_t block = 0; block < count; block++) {
        float around = median_of_nine(blocks + block);
        for (size_t i = 0; i < 4; i++)
            rest[4 * block + i] = means[4 * block + i] - around;
    }
}

static void subtract(const float *means, size_t from, size_t to, float level, float *rest) {
    for (size_t i = from; i < to; i++)
        rest[i] = means[i] - level;
}

void pyramid_rest(const Pyramid *pyramid, size_t layer, float *rest) {
    const float *means = pyramid->layers[layer].means;
    size_t count = pyramid->layers[layer].count;
    if (count / 4 < AROUND) {
        subtract(means, 0, count, (float)floats_median(means, 0, count), rest);
        return;
    }
    const Layer *blocks = &pyramid->layers[layer + 2];
    size_t first = count % 4 + 4 * (size_t)(AROUND / 2), inner = blocks->count - AROUND + 1;
    subtract(means, 0, first, median_of_nine(blocks->means), rest);
    subtract_medians(means + first, blocks->means, inner, rest + first);
    subtract(means, first + 4 * inner, count, median_of_nine(blocks->means + inner - 1), rest);
}

Slice deepest_slice(const float *values, Slice within, double first, double slope, double depth) {
    Slice best = {within.from, within.from};
    double sum = 0, most = 0, per_depth = 1 / depth;
    for (size_t i = within.from, from = i; i < within.to; i++) {
        sum += (values[i] - first - slope * (double)(i - within.from)) * per_depth - 0.5;
        if (sum <= 0) {
            sum = 0;
            from = i + 1;
        } else if (sum > most) {
            most = sum;
            best = (Slice){from, i + 1};
        }
    }
    return best;
}
