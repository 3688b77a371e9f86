// Fills a plot from runs' samples, with time along x.
#pragma once

#include "plot/mapping/plot.h"

// Steps; or, where samples are too many to tell apart and alone in their panel, their mean in a band.
extern const Marks curve_marks;

// Fails, saying what to collect, unless the metric has values over time.
bool samples_require(const Analysis *analysis, const Metric *metric, GError **error);
// The metric's curve in a tier, in black. NULL if its run is hidden, or has no panel.
Trace *samples_add(Plot *plot, Analysis *analysis, const Metric *metric, size_t tier);
// Adds the panels, whose axis spans the runs of the traces: in their own time, or on the wall clock.
bool samples_add_panels(Plot *plot, GError **error);
// Then this is where a time of the trace's run lies on that axis.
double samples_place(const Trace *trace, Nanos time);
// Warns that only the first of several chosen metrics is drawn.
void check_one_metric(Figure *figure, const Query *query);

// Shades where the cores of the trace's run were idle, and returns those stretches as Points.
GArray *shade_idleness(Plot *plot, const Trace *trace);
// Shades the stretches that --window names.
void shade_windows(Plot *plot);
// After the traces: veils them there, since a ratio means little where nothing ran.
void veil_stretches(Figure *figure, const GArray *stretches);
void draw_phase_edge(const Trace *trace, const Panel *panel, Figure *figure, Nanos time);
// Lines through every panel, and above the trace's its means. `peak` is NAN for no shares of it.
void draw_phases(Figure *figure, const GArray *phases, const Trace *trace, double peak);
