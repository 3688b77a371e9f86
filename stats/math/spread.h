// How a curve's values are spread over time.
#pragma once

#include "ingest/model/stream.h"

typedef struct {
    double min, p5, p25, p50, p75, p95, max;
} Spread;

// All NAN if nothing in [from, to) was measured.
Spread spread_within(const Curve *curve, Nanos from, Nanos to);
Spread spread_of(const Curve *curve);
Spread spread_of_stream(Stream stream);
// The share of the measured time with low <= value < high.
double spread_share(const Curve *curve, double low, double high);
// Seconds spent in each of `count` bins of `width`, the first starting at `low`. The outer bins take the
// rest.
void spread_histogram(const Curve *curve, double low, double width, size_t count, double *seconds);
// From the first to the last sample that reaches `level`. False if none does.
bool spread_reach(const Curve *curve, double level, Nanos *from, Nanos *to);
// The index of the highest sample.
size_t spread_highest(const Curve *curve);
// The median of `values`, leaving out NAN and leaving them in order. NAN if there is none.
double median_of(const double *values, size_t count);
