#include "plot/charts/registry.h"

const Chart *const charts[] = {
    &timeline_chart, &utilisation_chart, &histogram_chart, &heatmap_chart,   &runs_chart,  &compare_chart,
    &scaling_chart,  &line_chart,        &bar_chart,       &scatter_chart,   &trend_chart, &box_chart,
    &topdown_chart,  &roofline_chart,    &cdf_chart,       &incidents_chart, NULL};
