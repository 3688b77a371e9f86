#include "ingest/model/percentiles.h"

#define SLICES 1024

typedef struct {
    double value;
    Nanos weight;
} Weighted;

typedef struct {
    Nanos weight; // the value wanted is the least with this much weight at or under it
    double *result;
} Target;

// Moves the items under `pivot` (or, with `equal`, at it) to the front without a branch, which noise would
// make unpredictable. Returns how many, and adds their weight to `weight`.
static size_t partition(Weighted *items, size_t count, double pivot, bool equal, Nanos *weight) {
    size_t front = 0;
    Nanos sum = 0;
    for (size_t i = 0; i < count; i++) {
        Weighted item = items[i];
        bool moves = (item.value < pivot) | (equal & (item.value == pivot));
        items[i] = items[front];
        items[front] = item;
        front += moves;
        sum += item.weight * moves;
    }
    *weight += sum;
    return front;
}

// Quickselect for several ascending targets at once: sorting would cost more than reading the log.
static void select_targets(Weighted *items, size_t count, Nanos below, const Target *targets, size_t wanted,
                           guint32 seed) {
    while (wanted > 0 && count > 0) {
        seed = seed * 1664525U + 1013904223U;
        double pivot = items[(uint64_t)seed * count >> 32].value;
        Nanos under = below;
        size_t less = partition(items, count, pivot, false, &under), left = 0;
        while (left < wanted && targets[left].weight <= under)
            left++;
        select_targets(items, less, below, targets, left, seed);
        if (left == wanted)
            return;
        below = under;
        less += partition(items + less, count - less, pivot, true, &below);
        for (; left < wanted && targets[left].weight <= below; left++)
            *targets[left].result = pivot;
        items += less;
        count -= less;
        targets += left;
        wanted -= left;
    }
}

static Nanos weight_of(const Curve *curve, size_t sample, Nanos from, Nanos to) {
    return isnan(curve->values[sample])
               ? 0
               : MAX(MIN(to, curve->edges[sample + 1]) - MAX(from, curve->edges[sample]), 0);
}

// Even slices of the range. Only those in which a target falls need a closer look.
typedef struct {
    double low, scale;
    Nanos weight[SLICES];
    bool wanted[SLICES];
} Slices;

static size_t slice_of(const Slices *slices, double value) {
    return (size_t)(long)((value - slices->low) * slices->scale);
}

// Lowers each target by the weight of the slices below it that are passed over.
static void choose_slices(Slices *slices, Target *targets, size_t count) {
    Nanos below = 0, passed_over = 0;
    for (size_t slice = 0, next = 0; slice < SLICES && next < count; slice++) {
        below += slices->weight[slice];
        for (; next < count && targets[next].weight <= below; next++) {
            slices->wanted[slice] = true;
            targets[next].weight -= passed_over;
        }
        passed_over += slices->wanted[slice] ? 0 : slices->weight[slice];
    }
}

// Rounds up, in whole numbers, so that a percentile that falls on an edge is exact.
static Nanos weight_at(Nanos total, double percent) {
    const Nanos whole = 1000000, parts = llround(percent * 1e4);
    return MAX(total / whole * parts + (total % whole * parts + whole - 1) / whole, 1);
}

void curve_percentiles(const Curve *curve, Nanos from, Nanos to, const double *percents, size_t wanted,
                       double *results) {
    size_t first = curve_index(curve, from), end = curve->count ? curve_index(curve, to) + 1 : 0, count = 0;
    while (end > first && curve->edges[end - 1] >= to)
        end--;
    if (first < end && curve->edges[first + 1] <= from)
        first++;
    double low = INFINITY, high = -INFINITY;
    for (size_t i = first; i < end; i++) {
        low = curve->values[i] < low ? curve->values[i] : low;
        high = curve->values[i] > high ? curve->values[i] : high;
    }
    for (size_t i = 0; i < wanted; i++)
        results[i] = low > high ? NAN : percents[i] > 50 ? high : low;
    double scale = (SLICES - 1) / (high - low);
    if (first >= end || !isfinite(scale) || !isfinite(high - low))
        return;
    Slices slices = {.low = low, .scale = scale};
    Nanos total = 0;
    for (size_t i = first; i < end; i++) {
        Nanos weight = weight_of(curve, i, from, to);
        total += weight;
        if (weight)
            slices.weight[slice_of(&slices, curve->values[i])] += weight;
    }
    g_autofree Target *targets = g_new(Target, wanted);
    size_t inner = 0;
    for (size_t i = 0; i < wanted; i++)
        if (percents[i] > 0 && percents[i] < 100)
            targets[inner++] = (Target){weight_at(total, percents[i]), &results[i]};
    choose_slices(&slices, targets, inner);
    g_autofree Weighted *items = g_new0(Weighted, end - first);
    for (size_t i = first; i < end; i++)
        if (!isnan(curve->values[i]) && slices.wanted[slice_of(&slices, curve->values[i])])
            items[count++] = (Weighted){curve->values[i], weight_of(curve, i, from, to)};
    select_targets(items, count, 0, targets, inner, 1);
}
