#include "stats/time/phases.h"

#include "ingest/base/builtin.h"
#include "stats/math/segments.h"
#include "stats/math/spread.h"

// Samples; in fewer, a slow start is as likely the work itself.
#define LEAST_FOR_WARM_UP 30

typedef struct {
    Nanos from, to;
    double mean, weight;
} Piece;

// A rate weighs by the work done, so that a long idle stretch is never the main part. A ratio weighs by time.
static GArray *pieces_of(const Metric *metric, const Curve *curve) {
    g_autoptr(GArray) cuts = find_changes(curve);
    // With too few samples for phases, each is one.
    if (curve->count < 10)
        g_array_append_vals(cuts, curve->edges + 1, (guint)curve->count - 1);
    g_array_append_vals(cuts, &curve->edges[curve->count], 1);
    GArray *pieces = g_array_new(false, false, sizeof(Piece));
    bool is_rate =
        metric->total_unit || g_str_equal(metric->name, "cpu") || g_str_equal(metric->name, "utilisation");
    Nanos from = curve->edges[0];
    for (size_t i = 0; i < cuts->len; from = g_array_index(cuts, Nanos, i++)) {
        Piece piece = {from, g_array_index(cuts, Nanos, i)};
        piece.mean = curve_mean(curve, piece.from, piece.to, NULL);
        piece.weight = to_seconds(piece.to - piece.from) * (is_rate ? fabs(piece.mean) : 1);
        if (!isnan(piece.mean))
            g_array_append_val(pieces, piece);
    }
    return pieces;
}

// That of the pieces which weigh most together with those like them. `total` gets the weight of all.
static double main_level(const Piece *pieces, size_t count, double *total) {
    double level = 0, most = -1, like = threshold("steady.tail");
    for (size_t i = 0; i < count; i++) {
        double weight = pieces[i].weight;
        for (size_t other = 0; other < count; other++)
            weight += fabs(pieces[other].mean - pieces[i].mean) <= like * fabs(pieces[i].mean)
                          ? pieces[other].weight
                          : 0;
        level = weight > most ? pieces[i].mean : level;
        most = fmax(most, weight);
        *total += pieces[i].weight;
    }
    return level;
}

// A phase above the main level is set-up or tail only if it is a small part of the whole.
static bool is_outer(const Piece *piece, double level, double tolerance, double total) {
    return piece->mean < level - tolerance * fabs(level) ||
           (piece->mean > level + 2 * threshold("steady.tail") * fabs(level) && piece->weight < 0.2 * total);
}

static Curve part_of(const Curve *curve, const Steady *steady) {
    size_t first = curve_index(curve, steady->from), end = curve_index(curve, steady->to - 1) + 1;
    return (Curve){curve->edges + first, curve->values + first, end - first};
}

// The samples in which the work begins and ends are partly idle.
static void trim_edges(const Curve *curve, double level, Steady *steady) {
    Spread spread = spread_within(curve, steady->from, steady->to);
    double least =
        fmax(threshold("steady.level") * level,
             fmin((1 - threshold("steady.warm_up")) * level, spread.p25 - 1.5 * (spread.p75 - spread.p25)));
    Curve part = part_of(curve, steady);
    Nanos from = 0, to = 0;
    if (!spread_reach(&part, least, &from, &to))
        return;
    steady->from = from;
    steady->to = to;
}

static void hold_thirds(const Curve *curve, Nanos from, Nanos to, double level, Steady *steady) {
    Spread early = spread_within(curve, from, from + (to - from) / 3),
           late = spread_within(curve, to - (to - from) / 3, to);
    steady->first = early.p50;
    steady->last = late.p50;
    // Thirds whose middle halves overlap differ only by noise.
    steady->settled = !(fabs(late.p50 - early.p50) > threshold("steady.warm_up") * fabs(level) &&
                        (early.p75 < late.p25 || late.p75 < early.p25));
}

static bool find_within(const Metric *metric, const Curve *curve, Steady *steady) {
    g_autoptr(GArray) list = pieces_of(metric, curve);
    if (list->len == 0)
        return false;
    const Piece *first = &g_array_index(list, Piece, 0), *last = first + list->len - 1;
    double total = 0, level = main_level(first, list->len, &total);
    while (first < last && is_outer(first, level, threshold("steady.warm_up"), total))
        first++;
    while (last > first && is_outer(last, level, threshold("steady.tail"), total))
        last--;
    *steady = (Steady){first->from, last->to};
    trim_edges(curve, level, steady);
    // The last step of a ramp is level too, but is little of the busy time.
    Nanos from = steady->from, to = steady->to;
    if (!spread_reach(metric_curve(metric), level / 2, &from, &to) ||
        5 * (steady->to - steady->from) >= 2 * (to - from)) {
        from = steady->from;
        to = steady->to;
    }
    hold_thirds(metric_curve(metric), from, to, level, steady);
    return true;
}

bool find_steady(const Metric *metric, Steady *steady) {
    if (!metric || metric->samples < 2 || !find_within(metric, metric_curve(metric), steady))
        return false;
    // Beside an idle set-up, a warm-up is too small a step to be a phase.
    Curve part = part_of(metric_curve(metric), steady);
    Steady inner;
    if (!steady->settled && part.count >= LEAST_FOR_WARM_UP && steady->first < steady->last &&
        find_within(metric, &part, &inner) && inner.settled)
        *steady = inner;
    return true;
}
