// What the charts over time share.
#pragma once

#include "plot/mapping/chart.h"

// The metrics that a timeline shows unless others are chosen. A new array.
GPtrArray *timeline_metrics(Analysis *analysis);
// Fails, saying what to collect, unless the metric has values over time.
bool chart_require_curve(const Analysis *analysis, const Metric *metric, GError **error);
// Makes `axis` span the run too, on the wall clock if the style asks for that.
bool chart_time_axis(Axis *axis, const Run *run, const Style *style, GError **error);
// Warns that only the first of several chosen metrics is drawn.
void check_one_metric(Figure *figure, const Query *query);

// One metric for each channel, socket, core or process: the first of those that the log has. A new array, or
// NULL.
GPtrArray *metrics_per_part(Analysis *analysis);
void sort_busiest_first(GPtrArray *metrics);
// Such a metric's label without its scope.
char *quantity_of_part(const Metric *metric);
