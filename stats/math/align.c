#include "stats/math/align.h"

#include "stats/math/spread.h"

#include <gsl/gsl_filter.h>

#define CELLS 1000
#define LAG_STEPS 14
#define STRETCH_STEPS 2
// A shift must bring the loss down to this share of what it is without one.
#define WORTHWHILE 0.75

// A curve's running integral on an even grid, so that any bin's mean takes two look-ups.
typedef struct {
    double length; // ns
    double value[CELLS + 1], measured[CELLS + 1];
} RunningSum;

Nanos warp_to_run(const Warp *warp, double position) {
    return warp->origin + llround(warp->span * (0.5 + warp->lag + (position - 0.5) * warp->stretch));
}

double warp_to_grid(const Warp *warp, Nanos time) {
    return ((double)(time - warp->origin) / warp->span - 0.5 - warp->lag) / warp->stretch + 0.5;
}

// A spike of a sample or two is noise where a bin holds several samples; with few samples it is all there is.
static double *without_spikes(const Curve *curve) {
    double *smooth = g_memdup2(curve->values, curve->count * sizeof *smooth);
    if (curve->count < (size_t)3 * ALIGN_BINS)
        return smooth;
    for (size_t i = 0; i < curve->count; i++)
        if (isnan(smooth[i]))
            smooth[i] = i ? smooth[i - 1] : 0;
    gsl_vector_view view = gsl_vector_view_array(smooth, curve->count);
    gsl_filter_median_workspace *workspace = gsl_filter_median_alloc(5);
    gsl_filter_median(GSL_FILTER_END_PADVALUE, &view.vector, &view.vector, workspace);
    gsl_filter_median_free(workspace);
    // Smaller wiggles stay, since a median is noisier than a mean.
    for (size_t i = 0; i < curve->count; i++)
        if (!(fabs(curve->values[i] - smooth[i]) > 0.2 * fabs(smooth[i])))
            smooth[i] = curve->values[i];
    return smooth;
}

static void integrate(const Curve *curve, RunningSum *integral) {
    g_autofree double *values = without_spikes(curve);
    Curve smooth = {curve->edges, values, curve->count};
    integral->length = (double)(curve->edges[curve->count] - curve->edges[0]);
    integral->value[0] = integral->measured[0] = 0;
    for (int i = 0; i < CELLS; i++) {
        Nanos measured = 0;
        double mean = curve_mean(&smooth, curve->edges[0] + llround(integral->length * i / CELLS),
                                 curve->edges[0] + llround(integral->length * (i + 1) / CELLS), &measured);
        integral->value[i + 1] = integral->value[i] + (measured ? mean * (double)measured : 0);
        integral->measured[i + 1] = integral->measured[i] + (double)measured;
    }
}

static double interpolate(const double *table, double cell) {
    int index = MIN(MAX((int)cell, 0), CELLS - 1);
    return table[index] + (cell - index) * (table[index + 1] - table[index]);
}

static void fill_bins(const RunningSum *integral, const Warp *warp, double *bins) {
    double scale = warp->span / integral->length * CELLS, width = scale * warp->stretch / ALIGN_BINS;
    double cell = scale * (0.5 + warp->lag - 0.5 * warp->stretch), value = interpolate(integral->value, cell),
           measured = interpolate(integral->measured, cell);
    for (int i = 0; i < ALIGN_BINS; i++) {
        double next_value = interpolate(integral->value, cell + width),
               next_measured = interpolate(integral->measured, cell + width);
        bool covered = cell > -1e-6 && cell + width < CELLS + 1e-6 &&
                       next_measured - measured > 0.5 * width * integral->length / CELLS;
        bins[i] = covered ? (next_value - value) / (next_measured - measured) : NAN;
        cell += width;
        value = next_value;
        measured = next_measured;
    }
}

// How far two shapes differ, whatever their levels.
static double loss_between(const double *bins, const double *reference) {
    double own = 0, other = 0, loss = 0;
    int shared = 0;
    for (int i = 0; i < ALIGN_BINS; i++) {
        if (isnan(bins[i] + reference[i]))
            continue;
        own += bins[i];
        other += reference[i];
        shared++;
    }
    if (shared < ALIGN_BINS / 2 || own <= 0 || other <= 0)
        return INFINITY;
    for (int i = 0; i < ALIGN_BINS; i++)
        if (!isnan(bins[i] + reference[i]))
            loss += fabs(bins[i] * other - reference[i] * own);
    return loss / (own * other);
}

// One curve's best warp so far against one reference.
typedef struct {
    const double *reference;
    Aligned aligned;
    double loss;
} Fit;

static void try_warp(const RunningSum *integral, const Warp *trial, int distance, Fit *fits, size_t count) {
    double bins[ALIGN_BINS];
    fill_bins(integral, trial, bins);
    for (Fit *own = fits; own < fits + count; own++) {
        // The small term settles a tie between flat curves in favour of no change.
        double loss = (loss_between(bins, own->reference) + 1e-9) * (1 + 0.002 * distance);
        if (!(loss < own->loss))
            continue;
        own->loss = loss;
        own->aligned.warp = *trial;
    }
}

// Searches around no change, and around the stretch that gives the run the usual length. The references are
// tried together, since warping the curve is most of the work.
static void fit(const RunningSum *integral, Fit *fits, size_t count) {
    Warp trial = fits->aligned.warp;
    double bins[ALIGN_BINS], own_length = integral->length / trial.span;
    for (int centre = 0; centre < (fabs(own_length - 1) > 0.04 ? 2 : 1); centre++) {
        for (int lag = -LAG_STEPS; lag <= LAG_STEPS; lag++) {
            for (int stretch = -STRETCH_STEPS; stretch <= STRETCH_STEPS; stretch++) {
                trial.lag = (centre ? (own_length - 1) / 2 : 0) + 0.005 * lag;
                trial.stretch = (centre ? own_length : 1) + 0.02 * stretch;
                try_warp(integral, &trial, abs(lag) + abs(stretch) + centre, fits, count);
            }
        }
    }
    // A curve without features fits a little better at some shift by chance, which would only misplace it.
    trial.lag = 0;
    trial.stretch = 1;
    fill_bins(integral, &trial, bins);
    for (Fit *own = fits; own < fits + count; own++) {
        if (own->loss > WORTHWHILE * loss_between(bins, own->reference))
            own->aligned.warp = trial;
        fill_bins(integral, &own->aligned.warp, own->aligned.bins);
    }
}

size_t align_panel(size_t count, size_t *panel) {
    size_t size = MIN(count, PANEL_SIZE);
    for (size_t i = 0; i < size; i++)
        panel[i] = i * count / size;
    return size;
}

static void median_shape(const Aligned *members, size_t size, double *median) {
    double means[PANEL_SIZE] = {0};
    for (int i = 0; i < ALIGN_BINS; i++) {
        bool shared = true;
        for (size_t m = 0; m < size; m++)
            shared &= !isnan(members[m].bins[i]);
        for (size_t m = 0; shared && m < size; m++)
            means[m] += members[m].bins[i];
    }
    for (int i = 0; i < ALIGN_BINS; i++) {
        double values[PANEL_SIZE];
        size_t covering = 0;
        for (size_t m = 0; m < size; m++)
            if (!isnan(members[m].bins[i]) && means[m] > 0)
                values[covering++] = members[m].bins[i] / means[m];
        median[i] = 2 * covering > size ? median_of(values, covering) : NAN;
    }
}

// Fits the panel to its most central member, and takes the median of the result.
static void find_reference(const Curve *curves, const Aligned *unfitted, size_t count, double *reference) {
    size_t panel[PANEL_SIZE] = {0}, size = align_panel(count, panel);
    g_autofree RunningSum *integrals = g_new(RunningSum, size);
    double centres[PANEL_SIZE][ALIGN_BINS], totals[PANEL_SIZE] = {0};
    Fit fits[PANEL_SIZE][PANEL_SIZE]; // by member, and then by centre
    for (size_t m = 0; m < size; m++) {
        integrate(&curves[panel[m]], &integrals[m]);
        fill_bins(&integrals[m], &unfitted[panel[m]].warp, centres[m]);
    }
    for (size_t m = 0; m < size; m++) {
        for (size_t centre = 0; centre < size; centre++)
            fits[m][centre] = (Fit){centres[centre], unfitted[panel[m]], INFINITY};
        fit(&integrals[m], fits[m], size);
        for (size_t centre = 0; centre < size; centre++)
            totals[centre] += fmin(fits[m][centre].loss, 2);
    }
    size_t central = 0;
    for (size_t centre = 1; centre < size; centre++)
        central = totals[centre] < totals[central] ? centre : central;
    Aligned best[PANEL_SIZE] = {0};
    for (size_t m = 0; m < size; m++)
        best[m] = fits[m][central].aligned;
    median_shape(best, size, reference);
}

static int blur_of(const Curve *curve, double span) {
    g_autofree double *lengths = g_new(double, curve->count);
    for (size_t i = 0; i < curve->count; i++)
        lengths[i] = isnan(curve->values[i]) ? NAN : (double)(curve->edges[i + 1] - curve->edges[i]);
    double long_sample = spread_of(&(Curve){curve->edges, lengths, curve->count}).p95;
    return long_sample > 0 ? (int)fmin(ceil(long_sample / (span / ALIGN_BINS) - 1e-9) - 1, ALIGN_BINS) : 0;
}

void align_curves(const Curve *curves, size_t count, Aligned *aligned) {
    g_autofree double *lengths = g_new(double, count);
    g_autofree RunningSum *integral = g_new(RunningSum, 1);
    double reference[ALIGN_BINS];
    for (size_t i = 0; i < count; i++)
        lengths[i] = (double)(curves[i].edges[curves[i].count] - curves[i].edges[0]);
    double span = median_of(lengths, count);
    for (size_t i = 0; i < count; i++)
        aligned[i] = (Aligned){.warp = {curves[i].edges[0], span, 0, 1}, .blur = blur_of(&curves[i], span)};
    find_reference(curves, aligned, count, reference);
    for (size_t i = 0; i < count; i++) {
        integrate(&curves[i], integral);
        Fit own = {reference, aligned[i], INFINITY};
        fit(integral, &own, 1);
        aligned[i] = own.aligned;
    }
}
