#include "stats/experiment/envelope.h"

#include "stats/math/spread.h"

#include <gsl/gsl_sort_double.h>

#define MOST_BINS 300
#define FEW_SAMPLES 30
// Edges closer than this part of the whole are one.
#define FINEST 1000

static void fill_bin(Envelope *envelope, size_t bin, const double *values, size_t count, Band band) {
    Estimate estimate = estimate_of(values, count);
    // Where most runs have ended, the rest would pass for the whole.
    bool known = 2 * estimate.n > envelope->runs;
    double low = band == BAND_RANGE ? NAN : estimate_floor(&estimate),
           high = band == BAND_RANGE ? NAN : estimate.high;
    for (size_t i = 0; band == BAND_RANGE && i < count; i++) {
        low = fmin(low, values[i]);
        high = fmax(high, values[i]);
    }
    envelope->median[bin] = known ? estimate.median : NAN;
    envelope->low[bin] = known ? low : NAN;
    envelope->high[bin] = known ? high : NAN;
}

// From 0 to 1. Where the samples are few, a bin that spanned the edge of one would show a value that no run
// had, so every run's own edges are taken. `samples` is NAN for a run that does not count.
static GArray *choose_edges(const Cell *cell, const double *samples, size_t even_bins) {
    GArray *edges = g_array_new(false, false, sizeof(double));
    bool few = even_bins > 1 && even_bins <= FEW_SAMPLES;
    for (size_t bin = 0, bins = few ? 1 : even_bins; bin <= bins; bin++)
        g_array_append_val(edges, ((double){(double)bin / (double)bins}));
    for (size_t i = 0; few && i < MIN(cell->rows->len, MOST_BINS); i++) {
        const Oddness *run = &cell->oddness[i];
        for (size_t edge = 0; samples[i] <= MOST_BINS && edge <= run->curve.count; edge++) {
            double place = round(warp_to_grid(&run->warp, run->curve.edges[edge]) * FINEST) / FINEST;
            g_array_append_val(edges, ((double){CLAMP(place, 0, 1)}));
        }
    }
    double *all = &g_array_index(edges, double, 0);
    gsl_sort(all, 1, edges->len);
    guint kept = 1;
    for (size_t i = 1; i < edges->len; i++)
        if (all[i] > all[kept - 1])
            all[kept++] = all[i];
    return g_array_set_size(edges, kept);
}

Envelope *envelope_new(const Cell *cell, Band band) {
    size_t count = cell->rows->len, runs = 0;
    g_autofree double *values = g_new(double, count);
    double span = NAN;
    for (size_t i = 0; i < count; i++) {
        const Oddness *run = &cell->oddness[i];
        bool counts = run->curve.count > 0 && !(cell->drops_odd && is_odd(run));
        values[i] = counts ? (double)run->curve.count : NAN;
        span = counts ? run->warp.span : span;
        runs += counts;
    }
    if (runs == 0)
        return NULL;
    g_autoptr(GArray) places = choose_edges(cell, values, (size_t)fmin(median_of(values, count), MOST_BINS));
    const double *edges = &g_array_index(places, double, 0);
    size_t bins = places->len - 1;
    Envelope *envelope = g_new(Envelope, 1);
    *envelope = (Envelope){.count = bins,
                           .runs = runs,
                           .edges = g_new(Nanos, bins + 1),
                           .median = g_new(double, bins),
                           .low = g_new(double, bins),
                           .high = g_new(double, bins)};
    for (size_t bin = 0; bin <= bins; bin++)
        envelope->edges[bin] = llround(span * edges[bin]);
    for (size_t bin = 0; bin < bins; bin++) {
        for (size_t i = 0; i < count; i++) {
            const Oddness *run = &cell->oddness[i];
            values[i] = NAN;
            if (run->curve.count > 0 && !(cell->drops_odd && is_odd(run)))
                values[i] = curve_mean(&run->curve, warp_to_run(&run->warp, edges[bin]),
                                       warp_to_run(&run->warp, edges[bin + 1]), NULL);
        }
        fill_bin(envelope, bin, values, count, band);
    }
    return envelope;
}

void envelope_free(Envelope *envelope) {
    g_free(envelope->edges);
    g_free(envelope->median);
    g_free(envelope->low);
    g_free(envelope->high);
    g_free(envelope);
}
