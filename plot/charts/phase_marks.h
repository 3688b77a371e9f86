// One run's phases and idle stretches, marked on a chart over time.
#pragma once

#include "plot/mapping/chart.h"

// A new array of Episode. Stretches too short to see are left out.
GArray *visible_idleness(Analysis *analysis, const Axis *time);
// Behind the data a pale ground; over it a veil, since a ratio means little where nothing ran.
void mute_stretches(Figure *figure, const GArray *stretches, bool behind);
void draw_phase_edge(Figure *figure, const Panel *panel, double seconds);
// Lines through every panel, and above `named` the metric's means. `peak` is NAN for no shares of it.
void draw_phases(Figure *figure, const GArray *phases, const Panel *named, const Metric *metric, double peak);
