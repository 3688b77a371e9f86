#include "stats/math/excursions.h"

#include <gsl/gsl_cdf.h>

#define FEWEST_MEANS 8
#define PARTS 128
#define MOST_CANDIDATES 400
#define MOST_FOUND 150
// Without floors, a series that hardly varies would outweigh all others. This is a share of its level or
// range.
#define FLOOR 0.03
// With fewer means than this, a slow wave has no others to be held against. An excursion must then reach a
// share of its height close to an edge.
#define MANY_MEANS 128
#define STEEP 0.4
#define MEANS_BESIDE 16
#define LAST_MEANS 256
#define SHORTEST_LASTING 5

typedef struct {
    const Sequence *sequence;
    Floors floors;
    Pyramid pyramid;
    double median;
    double floor;
    double reach;                  // the highest of so many samples of normal noise, in standard deviations
    double scales[MOST_LAYERS][2]; // what a fall and a rise of a layer's means are measured by
    bool has_scales;               // from an earlier pass
    size_t layers;                 // those that have enough means
    GArray *candidates;            // Excursion, with rough edges
    double bar;                    // the strength that another candidate must pass
} Search;

// The median of the parts' extremes, as the standard deviation of the normal noise that has such extremes. So
// spikes that the series has all the time are usual, but a few incidents do not raise their own bar.
static double deviation_from(const float *extremes, size_t parts, size_t count) {
    double each = pow(0.5, (double)parts / (double)count);
    return floats_median(extremes, 0, parts) / gsl_cdf_ugaussian_Pinv((1 + each) / 2);
}

static int compare_strengths(const void *a, const void *b) {
    return compare_numbers(((const Excursion *)b)->strength, ((const Excursion *)a)->strength);
}

// Only the strongest are looked at, and a long log can have a million.
static void add_candidate(Search *search, Excursion candidate) {
    if (candidate.strength <= search->bar)
        return;
    g_array_append_val(search->candidates, candidate);
    if (search->candidates->len < 2 * MOST_CANDIDATES)
        return;
    g_array_sort(search->candidates, compare_strengths);
    g_array_set_size(search->candidates, MOST_CANDIDATES);
    search->bar = g_array_index(search->candidates, Excursion, MOST_CANDIDATES - 1).strength;
}

static void add_candidates(Search *search, size_t index, const float *rest, Slice part) {
    const Layer *layer = &search->pyramid.layers[index];
    const double *scales = search->scales[index];
    for (size_t i = part.from; i < part.to; i++) {
        if (rest[i] <= scales[1] && rest[i] >= -scales[0])
            continue;
        double scale = rest[i] > 0 ? scales[1] : -scales[0], top = rest[i] / scale;
        size_t from = i;
        for (; i + 1 < part.to && rest[i + 1] / scale > 1; i++)
            top = fmax(top, rest[i + 1] / scale);
        while (rest[from] / scale < top / 2)
            from++;
        size_t to = i + 1;
        while (rest[to - 1] / scale < top / 2)
            to--;
        Slice samples = {layer->skipped + from * layer->width, layer->skipped + to * layer->width};
        add_candidate(search, (Excursion){samples, top * scale, top});
    }
}

// A running median follows a change that lasts, so that is sought apart: ever closer to the end, in ever
// finer layers.
static void add_lasting_change(Search *search, size_t index) {
    const Layer *layer = &search->pyramid.layers[index];
    const float *means = layer->means;
    size_t count = layer->count, first = count - MIN(count, LAST_MEANS);
    float jumps[LAST_MEANS];
    for (size_t i = first + 2; i < count; i++)
        jumps[i - first - 2] = fabsf(means[i] - means[i - 2]);
    double drift = 2 * floats_median(jumps, 0, count - first - 2);
    for (size_t at = first + 1; at + 2 < count; at++) {
        double jump = means[at + 1] - means[at - 1], sign = jump > 0 ? 1 : -1;
        double scale = fmax(drift, search->scales[index][jump > 0]);
        if (fabs(jump) <= scale)
            continue;
        double before = floats_median(means, at - MIN(at, MEANS_BESIDE), at);
        double after = floats_quantile(means, at + 1, count, jump > 0 ? 0.1 : 0.9);
        double kept = fmin(sign * (after - before), sign * (means[count - 1] - before));
        double next = floats_median(means, at + 1, MIN(at + 1 + MEANS_BESIDE, count));
        double height = fmin(fmin(sign * jump, sign * (next - before)), 2 * kept);
        double strength = height / scale;
        Slice edge = {layer->skipped + (at - 1) * layer->width, layer->skipped + (at + 2) * layer->width};
        add_candidate(search, (Excursion){edge, jump, strength, true});
    }
}

static void scan_layer(Search *search, size_t index, float *rest) {
    const Layer *layer = &search->pyramid.layers[index];
    size_t parts = MIN(layer->count, PARTS);
    float highs[PARTS], lows[PARTS], extremes[PARTS], depths[PARTS];
    pyramid_rest(&search->pyramid, index, rest);
    for (size_t part = 0; part < parts; part++) {
        highs[part] = floats_extremes(rest, part * layer->count / parts, (part + 1) * layer->count / parts,
                                      &lows[part]);
        depths[part] = -lows[part];
        extremes[part] = fmaxf(highs[part], depths[part]);
    }
    double floor = fmax(search->floor, search->floors.grain / sqrt((double)layer->width));
    for (int rises = 0; rises < 2 && !search->has_scales; rises++) {
        // A series that often spikes upwards may never dip, but that takes many means to see.
        const float *own = layer->count < 8 * parts ? extremes : rises ? highs : depths;
        double scale = search->reach * deviation_from(own, parts, layer->count);
        // Few means can agree by chance.
        double finer = index ? search->scales[index - 1][rises] * M_SQRT1_2 : 0;
        search->scales[index][rises] = fmax(fmax(scale, finer), floor);
    }
    for (size_t part = 0; part < parts; part++) {
        Slice means = {part * layer->count / parts};
        while (part < parts && fmax(highs[part] / search->scales[index][1],
                                    depths[part] / search->scales[index][0]) > search->bar)
            means.to = ++part * layer->count / parts;
        add_candidates(search, index, rest, means);
    }
    if (!search->floors.longest)
        add_lasting_change(search, index);
}

// The levels on both sides of a stretch, and the line through them.
typedef struct {
    Slice within;
    double before, after;
    double first, slope;
} Sides;

static Sides sides_of(const Sequence *sequence, Slice stretch, size_t margin, size_t side) {
    size_t count = sequence->count;
    Slice left = {0, MAX(stretch.from - MIN(stretch.from, margin), MIN(stretch.from / 2 + 1, side))};
    Slice right = {MIN(stretch.to + margin, count - MIN((count - stretch.to) / 2 + 1, side))};
    left.from = left.to - MIN(left.to, side);
    right.to = MIN(right.from + side, count);
    Sides sides = {{left.from, right.to},
                   floats_median(sequence->values, left.from, left.to),
                   floats_median(sequence->values, right.from, right.to)};
    sides.slope = (sides.after - sides.before) / ((double)(right.from + right.to - left.from - left.to) / 2);
    sides.first = sides.before - sides.slope * (double)(left.to - left.from) / 2;
    return sides;
}

static double line_at(const Sides *sides, Slice stretch) {
    return sides->first +
           sides->slope * ((double)(stretch.from + stretch.to) / 2 - (double)sides->within.from);
}

// How far the mean of the `near` samples after an edge lies above that of those before it.
static double jump_at(const Sequence *sequence, size_t edge, size_t near) {
    return floats_mean(sequence->values, edge, MIN(edge + near, sequence->count)) -
           floats_mean(sequence->values, edge - MIN(edge, near), edge);
}

// The shares of the height that are reached within `near` samples of each edge.
static void steepness(const Sequence *sequence, const Excursion *excursion, size_t near, double *onset,
                      double *ending) {
    *onset = fmin(jump_at(sequence, excursion->samples.from, near) / excursion->height, 1);
    *ending = fmin(-jump_at(sequence, excursion->samples.to, near) / excursion->height, 1);
}

// On a slow wave, a long excursion is small beside the wave, but its edges are not. So they are held against
// the noise of finer layers too.
static double strength_of(const Search *search, const Excursion *excursion, size_t length) {
    size_t own = MIN(g_bit_storage(length) - 1, search->layers - 1);
    double height = fabs(excursion->height), onset = 0, ending = 0;
    bool has_peers = search->sequence->count / length >= MANY_MEANS || length < FEWEST_MEANS;
    steepness(search->sequence, excursion, length / 8 + 1, &onset, &ending);
    if (!has_peers && fmax(onset, ending) < STEEP)
        return 0;
    double strength = height / search->scales[own][excursion->height > 0];
    for (size_t layer = own - MIN(own, 4); layer < own; layer++) {
        steepness(search->sequence, excursion, (size_t)1 << layer, &onset, &ending);
        strength =
            fmax(strength, height * (onset + ending) / 2 / search->scales[layer][excursion->height > 0]);
    }
    return strength;
}

// Gives it exact edges, and measures it again against both of its sides. False if it is a mere step, or lies
// at an end of the sequence, as a warm-up does.
static bool refine(const Search *search, Excursion *excursion) {
    const Sequence *sequence = search->sequence;
    Slice stretch = excursion->samples;
    double sign = excursion->height > 0 ? 1 : -1;
    for (int round = 0; round < 4; round++) {
        size_t length = stretch.to - stretch.from;
        Sides sides = sides_of(sequence, stretch, length + 2, length + 6);
        double depth = floats_quantile(sequence->values, stretch.from, stretch.to, 0.5 + sign / 4) -
                       line_at(&sides, stretch);
        if (sign * depth <= 0)
            return false;
        Slice exact = deepest_slice(sequence->values, sides.within, sides.first, sides.slope, depth);
        if (exact.from == 0 || exact.to == sequence->count || exact.to == exact.from)
            return false;
        // One that fills its window grows with each round, and is not brief.
        bool is_open = exact.from == sides.within.from || exact.to == sides.within.to;
        if (search->floors.longest && (is_open || exact.to - exact.from > search->floors.longest))
            return false;
        bool settled = exact.from == stretch.from && exact.to == stretch.to;
        stretch = exact;
        if (settled)
            break;
    }
    size_t length = stretch.to - stretch.from;
    Sides sides = sides_of(sequence, stretch, length / 4, length / 2 + 4);
    double mean = floats_mean(sequence->values, stretch.from, stretch.to);
    double height = fmin(sign * (mean - line_at(&sides, stretch)),
                         2 * fmin(sign * (mean - sides.before), sign * (mean - sides.after)));
    *excursion = (Excursion){stretch, sign * height};
    excursion->strength = height > 0 ? strength_of(search, excursion, length) : 0;
    return excursion->strength > 1;
}

static bool refine_lasting(const Search *search, Excursion *excursion) {
    const Sequence *sequence = search->sequence;
    Slice edge = excursion->samples;
    size_t width = (edge.to - edge.from) / 3, from = edge.from;
    double before = floats_median(sequence->values, edge.from, edge.from + width), sum = 0, least = 0;
    for (size_t i = edge.from; i < edge.to; i++) {
        sum += (sequence->values[i] - before) / excursion->height - 0.5;
        from = sum < least ? i + 1 : from;
        least = fmin(least, sum);
    }
    excursion->samples = (Slice){from, sequence->count};
    if (from < SHORTEST_LASTING || sequence->count - from < SHORTEST_LASTING)
        return false;
    // The return from a long excursion is no change.
    double usual = floats_median(sequence->values, 0, from),
           now = floats_median(sequence->values, from, sequence->count);
    double start = floats_median(sequence->values, 0, from / 4 + 1);
    if (fmin((now - usual) / excursion->height, fabs((now - start) / excursion->height) * 2) < 0.5)
        return false;
    return jump_at(sequence, from, width / 2 + 1) / excursion->height >= STEEP;
}

static bool is_known(const GArray *found, const Excursion *excursion) {
    for (size_t i = 0; i < found->len; i++) {
        const Excursion *other = &g_array_index(found, Excursion, i);
        bool covers =
            other->samples.from <= excursion->samples.from && other->samples.to >= excursion->samples.to;
        if (other->lasts ? excursion->lasts : covers && (other->height > 0) == (excursion->height > 0))
            return true;
    }
    return false;
}

static void scan(Search *search, const Sequence *sequence) {
    g_autofree float *rest = floats_new(sequence->count);
    pyramid_clear(&search->pyramid);
    search->sequence = sequence;
    search->pyramid = pyramid_new(sequence);
    g_array_set_size(search->candidates, 0);
    search->bar = search->floors.longest ? STRONG / 2 : 1;
    size_t measured = search->layers;
    for (search->layers = 0; search->pyramid.layers[search->layers].count >= FEWEST_MEANS; search->layers++) {
        if (search->has_scales && search->layers >= measured)
            memcpy(search->scales[search->layers], search->scales[measured - 1], sizeof *search->scales);
        scan_layer(search, search->layers, rest);
    }
}

static bool adjoins(const Excursion *first, const Excursion *next, size_t slack) {
    return first->samples.to + slack >= next->samples.from && next->samples.from + slack >= first->samples.to;
}

// On a slow wave, the level to which an excursion returns may be one that the series has not had before.
static bool is_return(const GArray *found, const Excursion *step) {
    for (size_t i = 0; step->lasts && i < found->len; i++) {
        const Excursion *other = &g_array_index(found, Excursion, i);
        size_t slack = (other->samples.to - other->samples.from) / 8 + 2;
        if (!other->lasts && adjoins(other, step, slack) && other->height / step->height < -0.6)
            return true;
    }
    return false;
}

// Whether it lies further from the level of the whole series than a third of its height.
static bool is_unusual(const Search *search, const Excursion *excursion) {
    double level = floats_median(search->sequence->values, excursion->samples.from, excursion->samples.to);
    return fabs(level - search->median) > fabs(excursion->height) / 3;
}

// Seen from its sides, the calm between two dips is a rise.
static bool is_lull(const Search *search, const GArray *found, const Excursion *excursion) {
    size_t length = excursion->samples.to - excursion->samples.from, slack = length / 4 + 2;
    if (excursion->lasts || length < FEWEST_MEANS || is_unusual(search, excursion))
        return false;
    for (size_t i = 0; i < found->len; i++) {
        const Excursion *other = &g_array_index(found, Excursion, i);
        bool is_beside = adjoins(other, excursion, slack) || adjoins(excursion, other, slack);
        if (is_beside && other->height / excursion->height < -0.6 && is_unusual(search, other))
            return true;
    }
    return false;
}

static void keep_sound(const Search *search, GArray *found) {
    g_array_set_size(found, 0);
    g_array_sort(search->candidates, compare_strengths);
    for (size_t i = 0; i < MIN(search->candidates->len, MOST_CANDIDATES) && found->len < MOST_FOUND; i++) {
        Excursion excursion = g_array_index(search->candidates, Excursion, i);
        size_t longest = search->floors.longest, length = excursion.samples.to - excursion.samples.from;
        if ((longest && length > 2 * longest) || is_known(found, &excursion))
            continue;
        bool holds = excursion.lasts ? refine_lasting(search, &excursion) : refine(search, &excursion);
        if (holds && !is_known(found, &excursion))
            g_array_append_val(found, excursion);
    }
    for (guint i = found->len; i-- > 0;)
        if (is_lull(search, found, &g_array_index(found, Excursion, i)))
            g_array_remove_index(found, i);
    for (guint i = found->len; i-- > 0;)
        if (is_return(found, &g_array_index(found, Excursion, i)))
            g_array_remove_index(found, i);
    g_array_sort(found, compare_strengths);
}

// In a short log, trouble fills so many samples that it passes for noise. The noise is then measured without
// it.
static void measure_again(Search *search, const Sequence *sequence, GArray *found) {
    g_autofree float *values = g_new(float, sequence->count);
    Sequence calm = {values};
    for (size_t i = 0; i < sequence->count; i++) {
        bool is_calm = true;
        for (size_t j = 0; j < found->len; j++) {
            const Excursion *excursion = &g_array_index(found, Excursion, j);
            is_calm &=
                excursion->strength < STRONG / 2 || i < excursion->samples.from || i >= excursion->samples.to;
        }
        if (is_calm)
            values[calm.count++] = sequence->values[i];
    }
    if (10 * calm.count > 9 * sequence->count || 2 * calm.count < sequence->count ||
        calm.count < (size_t)3 * FEWEST_MEANS)
        return;
    scan(search, &calm);
    search->has_scales = true;
    scan(search, sequence);
    keep_sound(search, found);
}

double find_excursions(const Sequence *sequence, Floors floors, GArray *found) {
    if (sequence->count < FEWEST_MEANS)
        return NAN;
    float low = 0, high = floats_extremes(sequence->values, 0, sequence->count, &low);
    double median = floats_median(sequence->values, 0, sequence->count);
    double floor = fmax(FLOOR * fmax(fabs(median), high - low), floors.least / STRONG);
    if (high == low)
        return STRONG * fmax(floor, floors.grain);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Excursion));
    Search search = {.floors = floors,
                     .median = median,
                     .floor = floor,
                     .reach = gsl_cdf_ugaussian_Qinv(0.5 / (double)MAX(sequence->count, 100)),
                     .candidates = candidates};
    scan(&search, sequence);
    keep_sound(&search, found);
    if (found->len && sequence->count < (size_t)8 * PARTS)
        measure_again(&search, sequence, found);
    pyramid_clear(&search.pyramid);
    return STRONG * fmax(search.scales[0][0], search.scales[0][1]);
}
