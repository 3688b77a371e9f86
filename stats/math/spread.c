#include "stats/math/spread.h"

#include <gsl/gsl_statistics_double.h>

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

Spread spread_within(const Curve *curve, Nanos from, Nanos to) {
    Spread spread = {INFINITY, NAN, NAN, NAN, NAN, NAN, -INFINITY};
    size_t first = curve_index(curve, from), end = curve->count ? curve_index(curve, to) + 1 : 0, count = 0;
    while (end > first && curve->edges[end - 1] >= to)
        end--;
    if (first < end && curve->edges[first + 1] <= from)
        first++;
    for (size_t i = first; i < end; i++) {
        spread.min = curve->values[i] < spread.min ? curve->values[i] : spread.min;
        spread.max = curve->values[i] > spread.max ? curve->values[i] : spread.max;
    }
    if (first >= end || spread.min > spread.max)
        return (Spread){NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    double scale = (SLICES - 1) / (spread.max - spread.min);
    if (!isfinite(scale) || !isfinite(spread.max - spread.min))
        return (Spread){spread.min, spread.min, spread.min, spread.min, spread.max, spread.max, spread.max};
    Slices slices = {.low = spread.min, .scale = scale};
    Nanos total = 0;
    for (size_t i = first; i < end; i++) {
        Nanos weight = weight_of(curve, i, from, to);
        total += weight;
        if (weight)
            slices.weight[slice_of(&slices, curve->values[i])] += weight;
    }
    Target targets[] = {
        {5, &spread.p5}, {25, &spread.p25}, {50, &spread.p50}, {75, &spread.p75}, {95, &spread.p95}};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++)
        targets[i].weight =
            MAX(total / 100 * targets[i].weight + (total % 100 * targets[i].weight + 99) / 100, 1);
    choose_slices(&slices, targets, G_N_ELEMENTS(targets));
    g_autofree Weighted *items = g_new(Weighted, end - first);
    for (size_t i = first; i < end; i++)
        if (!isnan(curve->values[i]) && slices.wanted[slice_of(&slices, curve->values[i])])
            items[count++] = (Weighted){curve->values[i], weight_of(curve, i, from, to)};
    select_targets(items, count, 0, targets, G_N_ELEMENTS(targets), 1);
    return spread;
}

Spread spread_of(const Curve *curve) {
    return spread_within(curve, INT64_MIN, INT64_MAX);
}

double spread_share(const Curve *curve, double low, double high) {
    Nanos inside = 0, measured = 0;
    for (size_t i = 0; i < curve->count; i++) {
        Nanos length = curve->edges[i + 1] - curve->edges[i];
        measured += isnan(curve->values[i]) ? 0 : length;
        inside += curve->values[i] >= low && curve->values[i] < high ? length : 0;
    }
    return measured ? (double)inside / (double)measured : NAN;
}

void spread_histogram(const Curve *curve, double low, double width, size_t count, double *seconds) {
    for (size_t i = 0; i < curve->count; i++)
        if (!isnan(curve->values[i]))
            seconds[(size_t)fmin(fmax((curve->values[i] - low) / width, 0), (double)count - 1)] +=
                to_seconds(curve->edges[i + 1] - curve->edges[i]);
}

bool spread_reach(const Curve *curve, double level, Nanos *from, Nanos *to) {
    size_t first = 0, end = curve->count;
    while (first < end && !(curve->values[first] >= level))
        first++;
    while (end > first && !(curve->values[end - 1] >= level))
        end--;
    *from = curve->edges[first];
    *to = curve->edges[end];
    return first < end;
}

double median_of(const double *values, size_t count) {
    g_autoptr(GArray) known = g_array_sized_new(false, false, sizeof(double), (guint)count);
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            g_array_append_vals(known, &values[i], 1);
    return known->len ? gsl_stats_median(&g_array_index(known, double, 0), 1, known->len) : NAN;
}
