// Moving samples to other edges: cropping, rebinning, and the common grid of two logs. Totals are conserved.
#pragma once

#include "ingest/model/run.h"

#define CURVE_BLOCK 1024

typedef struct {
    double sum; // of value × nanoseconds
    Nanos measured;
} Integral;

static inline double integral_mean(Integral integral) {
    return integral.measured ? integral.sum / (double)integral.measured : NAN;
}

// Values that each hold over one interval: sample i is [edges[i], edges[i + 1]). NAN is a gap. Borrowed.
typedef struct {
    const Nanos *edges;
    const double *values;
    size_t count;
    const Integral *blocks; // of each whole CURVE_BLOCK of samples, which makes a mean quick; may be NULL
    bool counts_each;       // as a Track's, for its percentiles
} Curve;

// The sample that holds `time`, clamped to the curve.
size_t curve_index(const Curve *curve, Nanos time);
// Adds what lies within [from, to) to `integral`.
void curve_integrate(const Curve *curve, Nanos from, Nanos to, Integral *integral);
// The time-weighted mean over [from, to), and in `measured` how long that had values. NAN if never.
double curve_mean(const Curve *curve, Nanos from, Nanos to, Nanos *measured);

// Keeps [from, to). A sample that the window cuts keeps its share. False if nothing is left.
bool run_crop(Run *run, Nanos from, Nanos to);
// Bins of `step` from the run's beginning. A bin is split where a gap begins or ends, so that neither a total
// nor a rate changes. `within_phases` splits it too where a mark stands between two samples.
void run_rebin(Run *run, Nanos step, bool within_phases);
// Splits each sample that a mark falls in, so that none lies in two phases.
void run_cut_at_marks(Run *run);
