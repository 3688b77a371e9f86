// Estimates as marks: lines, bars and points with their intervals. Values are in the axes' units.
#pragma once

#include "plot/layout/figure.h"

// Up to this many runs behind an estimate are drawn too.
#define MOST_RUNS_DRAWN 5

// In pens under the top of the panel, where a bar that the axis cuts is broken.
#define BREAK_DEPTH 5

typedef struct {
    double x, y;          // `y` is NAN for a gap
    double low, high;     // of y, or NAN
    double x_low, x_high; // likewise
    double runs[MOST_RUNS_DRAWN];
    size_t run_count;
    const double *values; // every run, for a chart that draws them all; else NULL. Borrowed
    size_t value_count;
    double base;         // where a bar begins
    bool is_baseline;    // its ratio is 1, which needs no label
    bool hollow;         // its marker is not filled
    const char *name;    // may be NULL
    const char *reading; // what a page says of it; may be NULL
    size_t cell;         // whose it is, counted from 1; 0 for none
} Datum;

// With no intervals and no runs.
Datum datum_at(double x, double y);
// Widens both of the panel's axes to hold an array of Datum.
void panel_include(Panel *panel, const GArray *data);
// An interval along y at `x`; or with `along_x`, along x at that height on the page. Cut to the axis.
void draw_interval(Figure *figure, const Panel *panel, double at, double low, double high, bool along_x,
                   Ink ink);
void draw_points(Figure *figure, const Panel *panel, const GArray *data, Ink ink);
// Points, joined but for their gaps.
void draw_line(Figure *figure, const Panel *panel, const GArray *data, Ink ink);
// Quartiles from `low` to `high` around the median, with whiskers and every run.
void draw_boxes(Figure *figure, const Panel *panel, const GArray *data, double width, Ink ink);
// Bars of this width.
void draw_bars(Figure *figure, const Panel *panel, const GArray *data, double width, Ink ink);
