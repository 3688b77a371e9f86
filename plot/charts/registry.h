// The charts that can be drawn.
#pragma once

#include "plot/mapping/chart.h"

extern const Chart timeline_chart, utilisation_chart, histogram_chart, heatmap_chart, runs_chart,
    compare_chart, scaling_chart, line_chart, bar_chart, scatter_chart, trend_chart, box_chart, topdown_chart,
    roofline_chart, cdf_chart, incidents_chart;
// What `heatmap` means where factors are given for its axes. It is not in the list.
extern const Chart cell_heatmap_chart;

// Ends in NULL.
extern const Chart *const charts[];
