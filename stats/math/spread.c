#include "stats/math/spread.h"

#include <gsl/gsl_statistics_double.h>

#include "ingest/base/parallel.h"
#include "ingest/model/stream.h"

static Spread spread_in_stream(Stream stream, Nanos from, Nanos to) {
    static const double percents[] = {0, 5, 25, 50, 75, 95, 100};
    double at[G_N_ELEMENTS(percents)];
    stream_percentiles(&stream, from, to, percents, G_N_ELEMENTS(percents), at);
    return (Spread){at[0], at[1], at[2], at[3], at[4], at[5], at[6]};
}

Spread spread_within(const Curve *curve, Nanos from, Nanos to) {
    return spread_in_stream(curve_stream(curve), from, to);
}

Spread spread_of_stream(Stream stream) {
    return spread_in_stream(stream, INT64_MIN, INT64_MAX);
}

Spread spread_of(const Curve *curve) {
    return spread_within(curve, INT64_MIN, INT64_MAX);
}

typedef struct {
    const Nanos *edges;
    double low, high;
    Nanos *inside, *measured; // per thread
} Band;

WIDE_VECTORS static void measure_band(StreamBlock block, void *data) {
    const Band *band = data;
    const Nanos *edges = band->edges + block.first;
    double low = band->low, high = band->high;
    Nanos inside = 0, measured = 0;
    for (size_t i = 0; i < block.count; i++) {
        Nanos length = edges[i + 1] - edges[i];
        measured += isnan(block.values[i]) ? 0 : length;
        inside += ((block.values[i] >= low) & (block.values[i] < high)) ? length : 0;
    }
    band->inside[block.share] += inside;
    band->measured[block.share] += measured;
}

double spread_share(const Curve *curve, double low, double high) {
    size_t shares = parallel_share_count(curve->count);
    g_autofree Nanos *inside = g_new0(Nanos, shares);
    g_autofree Nanos *measured = g_new0(Nanos, shares);
    Stream stream = curve_stream(curve);
    stream_visit(&stream, 0, curve->count, measure_band, &(Band){curve->edges, low, high, inside, measured});
    for (size_t i = 1; i < shares; i++) {
        *inside += inside[i];
        *measured += measured[i];
    }
    return *measured ? (double)*inside / (double)*measured : NAN;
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

size_t spread_highest(const Curve *curve) {
    size_t top = 0;
    double highest = -INFINITY;
    for (size_t i = 0; i < curve->count; i++) {
        if (G_UNLIKELY(curve->values[i] > highest)) {
            highest = curve->values[i];
            top = i;
        }
    }
    return top;
}

double median_of(const double *values, size_t count) {
    g_autoptr(GArray) known = g_array_sized_new(false, false, sizeof(double), (guint)count);
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            g_array_append_vals(known, &values[i], 1);
    return known->len ? gsl_stats_median(&g_array_index(known, double, 0), 1, known->len) : NAN;
}
