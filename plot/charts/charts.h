// The charts. Each gives a finished figure with a suggested caption, or NULL.
#pragma once

#include "plot/layout/figure.h"
#include "stats/experiment/comparison.h"
#include "stats/experiment/envelope.h"
#include "stats/experiment/sweep.h"
#include "stats/run/summary.h"

// `summaries` holds a Summary per run. With `utilisation`, the first panel is that, with its threshold.
Figure *chart_timeline(const GPtrArray *summaries, bool utilisation, const Style *style, GError **error);
Figure *chart_histogram(const GPtrArray *analyses, const Style *style, GError **error);
Figure *chart_heatmap(Analysis *analysis, const Style *style, GError **error);
Figure *chart_runs(Cell *cell, Band band, const Style *style, GError **error);
Figure *chart_compare(const Comparison *comparison, const Style *style, GError **error);
Figure *chart_scaling(const Sweep *sweep, const Style *style, GError **error);

// What charts over time share.
// The metrics that a timeline shows unless others are chosen. A new array.
GPtrArray *timeline_metrics(Analysis *analysis);
// Fails, saying what to collect, unless the metric has values over time.
bool chart_require_curve(const Analysis *analysis, const Metric *metric, GError **error);
// Makes `axis` span the run, on the wall clock if the style asks for that.
bool chart_time_axis(Axis *axis, const Run *run, const Style *style, GError **error);
