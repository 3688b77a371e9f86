// The share of the time spent at each level of a metric.
#include "plot/charts/over_time.h"
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "stats/experiment/comparability.h"
#include "stats/math/spread.h"

#define ABOUT_BINS 30

static double bin_width(const Axis *axis) {
    double divisor = quantity_prefix(fmax(fabs(axis->low), axis->high), axis->unit).divisor;
    double rough = (axis->high > axis->low ? axis->high - axis->low : 1) / divisor / ABOUT_BINS,
           power = pow(10, floor(log10(rough)));
    return divisor * power *
           (rough < 1.5 * power   ? 1
            : rough < 3.5 * power ? 2
            : rough < 7.5 * power ? 5
                                  : 10);
}

static void draw_bins(Figure *figure, const Panel *panel, const double *shares, size_t count, double low,
                      double width) {
    for (size_t i = 0; i < count; i++) {
        double left = panel_x(panel, low + (double)i * width),
               top = fmax(panel_y(panel, shares[i]), panel->area.y),
               bottom = panel->area.y + panel->area.height;
        double right = panel_x(panel, low + (double)(i + 1) * width);
        if (shares[i] > 0 && top < bottom)
            scene_box(figure->scene,
                      (Box){left + 0.04 * (right - left), top, 0.92 * (right - left), bottom - top},
                      ink_fill(BLUE, 1));
    }
}

static bool draw(Study *study, G_GNUC_UNUSED const Mapping *mapping, Drawing *drawing, GError **error) {
    const GPtrArray *analyses = study->analyses;
    if (!study_only_cell(study, error))
        return false;
    Analysis *first = analyses->pdata[0];
    const Metric *primary = first->shape;
    if (!chart_require_curve(first, primary, error))
        return false;
    Figure *figure = drawing->figure;
    check_comparable(study->results->rows, &study->plan.query, study->warnings);
    check_one_metric(figure, first->query);
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    Panel *panel = figure_add_panel(figure, 0, 1);
    panel->x = (Axis){.quantity = primary->label, .unit = primary->unit};
    panel->y = (Axis){.quantity = "Share of time", .unit = "%"};
    double seconds = 0;
    FOR_EACH (Analysis, analysis, analyses) {
        Metric *metric = analysis_metric(analysis, primary->name);
        if (!chart_require_curve(analysis, metric, error))
            return false;
        axis_include_curve(&panel->x, metric_curve(metric));
        g_ptr_array_add(metrics, metric);
    }
    double peak = g_str_equal(primary->name, "utilisation") ? 1
                  : primary == analysis_traffic(first)      ? first->peak.rate
                                                            : NAN;
    Ink peak_ink = ink_line(BLACK, 0.75, DASH_DASHED);
    axis_include(&panel->x, peak);
    if (peak > 0)
        legend_add(figure->legend, SWATCH_LINE, peak_ink, peak_label(&first->peak).text);
    double width = bin_width(&panel->x), low = floor(panel->x.low / width) * width;
    size_t count = (size_t)fmax(1, ceil((panel->x.high - low) / width - 1e-9));
    g_autofree double *shares = g_new0(double, count);
    FOR_EACH (Metric, metric, metrics)
        spread_histogram(metric_curve(metric), low, width, count, shares);
    for (size_t i = 0; i < count; i++)
        seconds += shares[i];
    for (size_t i = 0; i < count; i++)
        axis_include(&panel->y, shares[i] /= seconds);
    axis_include(&panel->x, low);
    axis_include(&panel->x, low + (double)count * width);
    if (!figure_lay_out(figure, error))
        return false;
    draw_bins(figure, panel, shares, count, low, width);
    if (peak > 0)
        scene_line(figure->scene, (Point){panel_x(panel, peak), panel->area.y},
                   (Point){panel_x(panel, peak), panel->area.y + panel->area.height}, peak_ink);
    figure_finish(figure);
    g_string_printf(
        figure->caption,
        "Share of the time at each level of %s (scope: %s), in bins of %s, over %s of n = %u run%s.",
        primary->name, primary->scope, quantity(width, primary->unit).text, quantity(seconds, "s").text,
        analyses->len, plural(analyses->len));
    if (peak > 0)
        caption_peak(figure, &first->peak);
    return true;
}

const Chart histogram_chart = {.name = "histogram", .view = VIEW_EACH, .draw = draw};
