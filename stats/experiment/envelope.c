#include "stats/experiment/envelope.h"

#include "stats/math/spread.h"

#define MOST_BINS 300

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
    size_t bins = (size_t)fmin(median_of(values, count), MOST_BINS);
    Envelope *envelope = g_new(Envelope, 1);
    *envelope = (Envelope){
        bins, runs, g_new(Nanos, bins + 1), g_new(double, bins), g_new(double, bins), g_new(double, bins)};
    for (size_t bin = 0; bin <= bins; bin++)
        envelope->edges[bin] = llround(span * (double)bin / (double)bins);
    for (size_t bin = 0; bin < bins; bin++) {
        for (size_t i = 0; i < count; i++) {
            const Oddness *run = &cell->oddness[i];
            values[i] = NAN;
            if (run->curve.count > 0 && !(cell->drops_odd && is_odd(run)))
                values[i] = curve_mean(&run->curve, warp_to_run(&run->warp, (double)bin / (double)bins),
                                       warp_to_run(&run->warp, (double)(bin + 1) / (double)bins), NULL);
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
