#include "cli/present/explorer.h"

#include "cli/present/json.h"
#include "ingest/base/quantity.h"

// A sample this far from its step's mean keeps its own time.
#define SPIKE 0.2
#define FINE_STEPS 400

// More digits than a read-out shows would only swell the page.
static json_t *json_of_value(double value) {
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return isfinite(value)
               ? json_real(g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.4g", value), NULL))
               : json_null();
}

static void add_extremes(json_t *steps, const Curve *part, double mean, double divisor) {
    double low = NAN, high = NAN;
    size_t farthest = 0;
    for (size_t i = 0; i < part->count; i++) {
        low = fmin(low, part->values[i]);
        high = fmax(high, part->values[i]);
        if (fabs(part->values[i] - mean) > fabs(part->values[farthest] - mean) ||
            isnan(part->values[farthest]))
            farthest = i;
    }
    json_t *lows = json_object_get(steps, "lows");
    double others = fabs(part->values[farthest] == high ? mean - low : high - mean),
           distance = fabs(part->values[farthest] - mean);
    if (distance > SPIKE * fabs(mean) && (distance > 1.5 * others || part->count == 2))
        json_object_set_new(json_object_get(steps, "spikes"), phrase("%zu", json_array_size(lows)).text,
                            json_pack("[ffo]", to_seconds(part->edges[farthest]),
                                      to_seconds(part->edges[farthest + 1]),
                                      json_of_value(part->values[farthest] / divisor)));
    json_array_append_new(lows, json_of_value(low / divisor));
    json_array_append_new(json_object_get(steps, "highs"), json_of_value(high / divisor));
}

// How many samples to join from `first` on.
static size_t stride_at(const Curve *curve, size_t first, size_t stride, const GArray *fine) {
    for (size_t i = 0; fine && i < fine->len; i++) {
        Span span = g_array_index(fine, Span, i);
        size_t from = curve_index(curve, span.start), to = curve_index(curve, span.end);
        if (first < from)
            stride = MIN(stride, from - first);
        else if (first <= to)
            stride = MIN(stride, (to - from) / FINE_STEPS + 1);
    }
    return MIN(stride, curve->count - first);
}

json_t *json_of_steps(const Curve *curve, double divisor, size_t most, const GArray *fine) {
    // A joined step holds three values.
    size_t stride = curve->count <= most ? 1 : (2 * curve->count + most - 1) / most;
    Nanos start = curve->edges[0], tick = 1, done = 0;
    while (tick * 1000 <= (curve->edges[curve->count] - start) / (Nanos)curve->count)
        tick *= 10;
    json_t *lengths = json_array(), *means = json_array();
    json_t *steps = json_pack("{sf sf sI so so}", "start", to_seconds(start), "tick", to_seconds(tick),
                              "joined", (json_int_t)stride, "lengths", lengths, "means", means);
    if (stride > 1)
        json_object_update_new(steps, json_pack("{s[] s[] s{}}", "lows", "highs", "spikes"));
    for (size_t first = 0; first < curve->count;) {
        Curve part = {curve->edges + first, curve->values + first, stride_at(curve, first, stride, fine)};
        first += part.count;
        double mean = curve_mean(&part, INT64_MIN, INT64_MAX, NULL);
        Nanos ticks = (part.edges[part.count] - start + tick / 2) / tick;
        json_array_append_new(lengths, json_integer(ticks - done));
        done = ticks;
        json_array_append_new(means, json_of_value(mean / divisor));
        if (stride > 1)
            add_extremes(steps, &part, mean, divisor);
    }
    return steps;
}
