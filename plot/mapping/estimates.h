// From cells to what a figure shows of them.
#pragma once

#include "plot/layout/series.h"
#include "plot/mapping/chart.h"

// The axis of a numeric factor. It borrows `wanted`, to which its levels are added as ticks.
Axis factor_axis(Figure *figure, const Query *query, const Factor *factor, GArray *wanted);
// The mean at `x` with its interval, or the median with its quartiles; and its runs if they are few. A gap
// for NULL.
Datum datum_of(double x, const Aggregate *aggregate, bool median);
Datum datum_of_ratio(double x, const Contrast *contrast);
// Adds to the caption what was cut from the runs, and which were left out.
void caption_treatment(Figure *figure, const Study *study);
