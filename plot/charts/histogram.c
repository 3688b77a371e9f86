// The share of the time spent at each level of a metric.
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/samples.h"
#include "stats/experiment/row.h"
#include "stats/math/spread.h"

#define ABOUT_BINS 30

static double bin_width(const Axis *axis) {
    double divisor = quantity_prefix(fmax(fabs(axis->low), axis->high), axis->unit).divisor;
    double rough = (axis->high > axis->low ? axis->high - axis->low : 1) / divisor / ABOUT_BINS,
           power = pow(10, floor(log10(rough)));
    static const double digits[] = {1, 2, 5, 10};
    size_t nearest = 0;
    while (nearest + 1 < G_N_ELEMENTS(digits) && rough >= power * (digits[nearest] + digits[nearest + 1]) / 2)
        nearest++;
    return divisor * power * digits[nearest];
}

// Widens the axis to whole bins. `seconds` gets the time that they hold.
static GArray *fill_bins(const GPtrArray *metrics, Axis *axis, double width, double *seconds) {
    double low = floor(axis->low / width) * width;
    size_t count = (size_t)fmax(1, ceil((axis->high - low) / width - 1e-9));
    g_autofree double *times = g_new0(double, count);
    FOR_EACH (Metric, metric, metrics)
        spread_histogram(metric_curve(metric), low, width, count, times);
    for (size_t i = 0; i < count; i++)
        *seconds += times[i];
    GArray *bins = g_array_new(false, false, sizeof(Datum));
    for (size_t i = 0; i < count; i++) {
        Datum bin = datum_at(low + ((double)i + 0.5) * width, times[i] / *seconds);
        if (times[i] > 0)
            g_array_append_val(bins, bin);
    }
    axis_include(axis, low);
    axis_include(axis, low + (double)count * width);
    return bins;
}

// Where the peak lies on the metric's axis; NAN if nowhere.
static double place_of_peak(Analysis *analysis) {
    if (g_str_equal(analysis->shape->name, "utilisation"))
        return 1;
    return analysis->shape == analysis_traffic(analysis) ? analysis->peak.rate : NAN;
}

static bool draw(Study *study, G_GNUC_UNUSED const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks bars = {.arrangement = ARRANGE_GROUPS, .draw = trace_draw_bars};
    if (!study_only_cell(study, error))
        return false;
    Analysis *first = study->analyses->pdata[0];
    const Metric *primary = first->shape;
    if (!samples_require(first, primary, error))
        return false;
    check_comparable(study->results->rows, &study->plan.query, study->warnings);
    check_one_metric(drawing->figure, first->query);
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    Axis x = axis_from_zero(primary->label, primary->unit, false);
    FOR_EACH (Analysis, analysis, study->analyses) {
        Metric *metric = analysis_metric(analysis, primary->name);
        if (!samples_require(analysis, metric, error))
            return false;
        axis_include_curve(&x, metric_curve(metric));
        g_ptr_array_add(metrics, metric);
    }
    double peak = place_of_peak(first), seconds = 0;
    axis_include(&x, peak);
    double width = bin_width(&x);
    g_auto(Plot) plot = plot_new(study, drawing);
    plot_add_tier(&plot, axis_from_zero("Share of time", "%", false), 1);
    plot_add_trace(&plot, (Trace){.marks = &bars,
                                  .ink = ink_fill(plot_colour(&plot, primary->name, BLUE), 1),
                                  .data = fill_bins(metrics, &x, width, &seconds),
                                  .width = 0.92 * width});
    plot_add_panels(&plot, x, 0);
    if (peak > 0) {
        plot_add_peak(&plot, plot_panel(&plot, 0, 0), &first->peak, first->run->levels, peak);
        Guide *guide = &g_array_index(plot.figure->guides, Guide, 0);
        guide->vertical = true;
        guide->quantity = x.quantity;
    }
    if (!plot_draw(&plot, error))
        return false;
    g_string_printf(
        plot.figure->caption,
        "Share of the time at each level of %s (scope: %s), in bins of %s, over %s of n = %u run%s.",
        primary->name, primary->scope, quantity(width, primary->unit).text, quantity(seconds, "s").text,
        metrics->len, plural(metrics->len));
    plot_end_caption(&plot);
    return true;
}

const Chart histogram_chart = {.name = "histogram", .view = VIEW_EACH, .draw = draw};
