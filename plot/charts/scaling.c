// Bandwidth and speed-up against threads.
#include "plot/charts/charts.h"
#include "plot/layout/marks.h"

typedef enum { SHOW_BANDWIDTH, SHOW_BUS, SHOW_SPEEDUP } Shown;

static double value_of(const SweepPoint *point, Shown shown) {
    return shown == SHOW_BANDWIDTH ? point->bandwidth.mean
           : shown == SHOW_BUS     ? point->bus
                                   : point->speedup.ratio;
}

static Ink ideal_ink(void) {
    return ink_line(MID_GREY, 0.75, DASH_DOTTED);
}

static Ink measured_ink(void) {
    return ink_line(BLUE, 1, DASH_SOLID);
}

static Panel *plan_panel(Figure *figure, const Sweep *sweep, Shown shown) {
    static const char *const quantities[][2] = {
        {"Bandwidth", "B/s"}, {"Bus utilisation", "%"}, {"Speed-up", "1"}};
    Panel *panel = figure_add_panel(figure, figure->panels->len ? 0.7 : 0.9);
    panel->y = (Axis){.quantity = quantities[shown][0], .unit = quantities[shown][1]};
    if (shown == SHOW_BANDWIDTH && sweep->reads_only)
        panel->y.quantity = "Read bandwidth";
    panel->x = (Axis){.quantity = "Threads",
                      .unit = "1",
                      .exact = true,
                      .whole_numbers = true,
                      .wanted = g_array_new(false, false, sizeof(double))};
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        axis_include(&panel->x, 1.04 * point->x);
        g_array_append_vals(panel->x.wanted, &point->x, 1);
        axis_include(&panel->y, value_of(point, shown) * (shown == SHOW_SPEEDUP ? 1.25 : 1));
        if (shown == SHOW_BANDWIDTH)
            axis_include(&panel->y, point->bandwidth.high);
    }
    return panel;
}

static void draw_panel(Figure *figure, const Panel *panel, const Sweep *sweep, Shown shown, double ceiling) {
    const SweepPoint *first = sweep_point(sweep, 0);
    double slope = value_of(first, shown) / first->x,
           reach = fmin(panel->x.high, fmin(ceiling, panel->y.high) / slope);
    GArray *ideal = points_new(), *line = points_new();
    if (slope > 0) {
        points_add(ideal, 0, 0);
        points_add(ideal, reach, slope * reach);
    }
    draw_polyline(figure, panel, ideal, ideal_ink());
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        points_add(line, isnan(value_of(point, shown)) ? NAN : point->x, value_of(point, shown));
    }
    draw_polyline(figure, panel, line, measured_ink());
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        double x = panel_x(panel, point->x), low = fmax(point->bandwidth.low, panel->y.low),
               high = fmin(point->bandwidth.high, panel->y.high);
        if (shown == SHOW_BANDWIDTH && point->bandwidth.n > 1 && low < high)
            draw_error_bar(figure, (Point){x, panel_y(panel, low)}, (Point){x, panel_y(panel, high)},
                           ink_line(BLUE, 0.75, DASH_SOLID));
        if (!isnan(value_of(point, shown)))
            draw_marker(figure, panel, (Point){x, panel_y(panel, value_of(point, shown))}, 0, 2,
                        ink_fill(BLUE, 1));
    }
}

static void write_caption(Figure *figure, const Sweep *sweep, const Shown *shown, size_t panels) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < sweep->points->len; i++) {
        fewest = MIN(fewest, cell_kept(sweep_point(sweep, i)->cell));
        most = MAX(most, cell_kept(sweep_point(sweep, i)->cell));
    }
    g_string_printf(figure->caption,
                    "%s%s against the number of threads; each point is the mean of n = %s run%s%s.",
                    ((Panel *)figure->panels->pdata[0])->y.quantity, panels > 1 ? " and speed-up" : "",
                    fewest == most ? phrase("%zu", most).text : phrase("%zu to %zu", fewest, most).text,
                    plural(most), most > 1 && *shown == SHOW_BANDWIDTH ? ", with its 95% t interval" : "");
    if (sweep->knee)
        g_string_append_printf(figure->caption, " Traffic saturates at %g threads.", sweep->knee->x);
    if (sweep->fixed_time)
        g_string_append(figure->caption, " The runs last a fixed time, so there is no speed-up.");
    if (*shown == SHOW_BANDWIDTH && sweep->peak.rate > 0)
        caption_peak(figure, &sweep->peak);
}

Figure *chart_scaling(const Sweep *sweep, const Style *style, GError **error) {
    const SweepPoint *first = sweep_point(sweep, 0);
    Shown shown[2];
    size_t count = 0;
    if (!isnan(first->bandwidth.mean) || !isnan(first->bus))
        shown[count++] = isnan(first->bandwidth.mean) ? SHOW_BUS : SHOW_BANDWIDTH;
    if (!sweep->fixed_time && !isnan(first->speedup.ratio))
        shown[count++] = SHOW_SPEEDUP;
    if (count == 0)
        return FAIL_NULL(
            error,
            "these logs give neither traffic nor a duration; 'bwlens summary' on one says what to collect");
    g_autoptr(Figure) figure = figure_new(style);
    legend_add(figure->legend, SWATCH_LINE, measured_ink(), "Measured");
    legend_add(figure->legend, SWATCH_LINE, ideal_ink(),
               phrase("Linear from %g thread%s", first->x, first->x == 1 ? "" : "s").text);
    for (size_t i = 0; i < count; i++)
        plan_panel(figure, sweep, shown[i])->shares_x = i + 1 < count;
    bool has_peak = shown[0] == SHOW_BANDWIDTH && sweep->peak.rate > 0;
    Guide peak = has_peak ? guide_reserve(figure, figure->panels->pdata[0], sweep->peak.rate,
                                          peak_label(&sweep->peak).text, DASH_DASHED)
                          : (Guide){0};
    if (!figure_lay_out(figure, error))
        return NULL;
    // The ideal line stops at the peak, which no machine passes, and so stays clear of its label.
    for (size_t i = 0; i < count; i++)
        draw_panel(figure, figure->panels->pdata[i], sweep, shown[i],
                   has_peak && i == 0 ? sweep->peak.rate : INFINITY);
    if (has_peak)
        guide_draw(figure, figure->panels->pdata[0], &peak);
    figure_finish(figure);
    write_caption(figure, sweep, shown, count);
    return g_steal_pointer(&figure);
}
