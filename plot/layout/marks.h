// Data drawn into a panel that has been laid out. Times are in seconds, values in base units.
#pragma once

#include "ingest/formats/peak.h"
#include "ingest/model/regrid.h"
#include "plot/canvas/scene.h"
#include "plot/layout/figure.h"

// Maps a curve's seconds to the axis: time × scale + shift.
typedef struct {
    double scale, shift;
} TimeMap;
#define SAME_TIME ((TimeMap){1, 0})
#define EXTREMES_ALPHA 0.45

void axis_include_curve(Axis *axis, const Curve *curve);
void draw_steps(Figure *figure, const Panel *panel, const Curve *curve, TimeMap map, Ink ink);
// Whether a curve has more samples than can be told apart across the figure.
bool is_dense(const Figure *figure, const Curve *curve);
// Fills from zero. A dense curve is drawn as each column's mean; draw_extremes() then keeps its spikes.
void draw_area(Figure *figure, const Panel *panel, const Curve *curve, Ink ink);
// Over a dense curve's area: a pale `colour` up to each column's highest sample, and a veil down to its
// lowest.
void draw_extremes(Figure *figure, const Panel *panel, const Curve *curve, guint32 colour);
// A dense curve alone in its panel: each column's mean as a line, in a band of its range.
void draw_dense_line(Figure *figure, const Panel *panel, const Curve *curve, Ink ink);
void draw_band(Figure *figure, const Panel *panel, const Curve *low, const double *high, Ink ink);
// Shades the panel's whole height between two x values.
void draw_span(Figure *figure, const Panel *panel, double from, double to, Ink ink);
// Takes `points`, which are in the axes' units.
void draw_polyline(Figure *figure, const Panel *panel, GArray *points, Ink ink);
// Left out if it lies outside the panel.
void draw_marker(Figure *figure, const Panel *panel, Point centre, size_t shape, double radius, Ink ink);

// "Peak 12.8 GB/s (DDR3-1600 × 1)".
Phrase peak_label(const Peak *peak);

// A curve as the corners of its steps, thinned to what can be seen.

// Points of (seconds, value). In each column of `column` seconds, only the first, lowest, highest and last
// stay (M4), so every spike survives. A point of NAN marks a gap.
GArray *decimate_steps(const Curve *curve, double column);
