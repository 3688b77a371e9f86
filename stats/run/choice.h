// Which of a run's metrics are worth showing over time, and of which parts of the machine.
#pragma once

#include "stats/run/analysis.h"

// Those that were chosen, or else the leading one and IPC. A new array.
GPtrArray *timeline_metrics(Analysis *analysis);
// One metric for each channel, socket, core or process: the first of those that the log has. A new array, or
// NULL.
GPtrArray *metrics_per_part(Analysis *analysis);
void sort_busiest_first(GPtrArray *metrics);
// Such a metric's label without its scope.
char *quantity_of_part(const Metric *metric);
