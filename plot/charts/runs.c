// Repeated runs, lined up: their median, a band, and the odd ones.
#include "ingest/model/names.h"
#include "plot/charts/charts.h"
#include "plot/layout/marks.h"

#define MOST_USUAL_DRAWN 12
#define MOST_ODD_NAMED 4

static TimeMap grid_map(const Warp *warp) {
    return (TimeMap){1 / warp->stretch, warp_to_grid(warp, 0) * warp->span / 1e9};
}

static Ink usual_ink(void) {
    return ink_line(MID_GREY, 0.35, DASH_SOLID);
}

static Ink median_ink(const Style *style) {
    return ink_line(style->grey ? 0x505050 : BLUE, 1.3, DASH_SOLID);
}

static Ink odd_ink(const Style *style, size_t index) {
    static const guint32 colours[MOST_ODD_NAMED] = {VERMILION, BLACK, PURPLE, GREEN};
    // The median is solid, so these differ from it in dash as well.
    static const Dash dashes[MOST_ODD_NAMED] = {DASH_DASHED, DASH_DOTTED, DASH_DASH_DOT, DASH_SOLID};
    return ink_line(style->grey ? BLACK : colours[index], 0.9, dashes[index]);
}

static Ink window_ink(void) {
    return ink_fill(ORANGE, 0.22);
}

static void plan_legend(Figure *figure, const Cell *cell, const Envelope *envelope, Band band, Ink band_ink) {
    legend_add(figure->legend, SWATCH_LINE, median_ink(&figure->style),
               phrase("Median of %zu", envelope->runs).text);
    if (cell->rows->len <= MOST_USUAL_DRAWN)
        legend_add(figure->legend, SWATCH_LINE, usual_ink(), "Single run");
    if (envelope->runs > 1)
        legend_add(figure->legend, SWATCH_AREA, band_ink, band == BAND_RANGE ? "Min–max" : "95% CI of mean");
    bool departs = false;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Row, row, cell->rows)
        g_ptr_array_add(runs, row->analysis->run);
    g_autoptr(GPtrArray) names = names_in_brief(runs);
    for (size_t i = 0, odd = 0; i < cell->rows->len && odd < MOST_ODD_NAMED; i++) {
        if (!is_odd(&cell->oddness[i]) || cell->oddness[i].curve.count == 0)
            continue;
        g_autofree char *label = g_strconcat("Odd: ", names->pdata[i], NULL);
        legend_add(figure->legend, SWATCH_LINE, odd_ink(&figure->style, odd++), label);
        departs |= cell->oddness[i].shape.found;
    }
    if (departs)
        legend_add(figure->legend, SWATCH_AREA, window_ink(), "Departure");
}

static void draw_runs(Figure *figure, const Panel *panel, const Cell *cell, const Envelope *envelope,
                      Ink band_ink) {
    size_t count = cell->rows->len;
    for (size_t i = 0, odd = 0; i < count && odd < MOST_ODD_NAMED; i++) {
        const Oddness *run = &cell->oddness[i];
        odd += is_odd(run) && run->curve.count;
        if (run->shape.found)
            draw_span(figure, panel, run->shape.from * run->warp.span / 1e9,
                      run->shape.to * run->warp.span / 1e9, window_ink());
    }
    draw_band(figure, panel, &(Curve){envelope->edges, envelope->low, envelope->count}, envelope->high,
              band_ink);
    for (size_t i = 0; count <= MOST_USUAL_DRAWN && i < count; i++)
        if (!is_odd(&cell->oddness[i]))
            draw_steps(figure, panel, &cell->oddness[i].curve, grid_map(&cell->oddness[i].warp), usual_ink());
    for (size_t i = 0, odd = 0; i < count && odd < MOST_ODD_NAMED; i++)
        if (is_odd(&cell->oddness[i]) && cell->oddness[i].curve.count)
            draw_steps(figure, panel, &cell->oddness[i].curve, grid_map(&cell->oddness[i].warp),
                       odd_ink(&figure->style, odd++));
    draw_steps(figure, panel, &(Curve){envelope->edges, envelope->median, envelope->count}, SAME_TIME,
               median_ink(&figure->style));
}

static void write_caption(Figure *figure, const Cell *cell, const Metric *metric, const Envelope *envelope,
                          Band band) {
    g_string_printf(figure->caption,
                    "%s (scope: %s) of n = %u repeated runs, aligned in time. The line is the median of %zu, "
                    "and the band %s.",
                    metric->label, metric->scope, cell->rows->len, envelope->runs,
                    band == BAND_RANGE ? "their range" : "the 95% interval of their mean");
    for (size_t i = 0, odd = 0; i < cell->rows->len && odd < MOST_ODD_NAMED; i++) {
        if (!is_odd(&cell->oddness[i]))
            continue;
        g_string_append_printf(figure->caption, " %s is odd%s.", run_title(cell_analysis(cell, i)->run),
                               cell->oddness[i].shape.found ? " in the shaded window" : "");
        odd++;
    }
    if (cell->odd_count > MOST_ODD_NAMED)
        g_string_append_printf(figure->caption, " So are %zu more, which are not drawn apart.",
                               cell->odd_count - MOST_ODD_NAMED);
}

Figure *chart_runs(Cell *cell, Band band, const Style *style, GError **error) {
    g_autoptr(Envelope) envelope = envelope_new(cell, band);
    if (!envelope || envelope->count < 2)
        return FAIL_NULL(error, "these runs are totals, with no curve to line up; collect samples, as with "
                                "perf stat -I 100, or draw their values with 'plot compare'");
    g_autoptr(Figure) figure = figure_new(style);
    Panel *panel = figure_add_panel(figure, 1.1);
    Analysis *example = NULL;
    panel->x = (Axis){.quantity = "Time",
                      .unit = "s",
                      .high = to_seconds(envelope->edges[envelope->count]),
                      .exact = true,
                      .is_time = true};
    panel->y.low = panel->y.high = 0;
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Oddness *run = &cell->oddness[i];
        if (run->curve.count == 0)
            continue;
        example = example ? example : cell_analysis(cell, i);
        axis_include_curve(&panel->y, &run->curve);
        // A run that hangs must not squeeze the rest into a corner.
        if (!run->aligned)
            axis_include(&panel->x, fmin(warp_to_grid(&run->warp, run->curve.edges[run->curve.count]), 2) *
                                        run->warp.span / 1e9);
    }
    axis_include_curve(&panel->y, &(Curve){envelope->edges, envelope->high, envelope->count});
    g_assert(example); // there is an envelope, so some run has a curve
    const Metric *metric = analysis_metric(example, cell->shape);
    panel->y.quantity = metric->label;
    panel->y.unit = metric->unit;
    Ink band_ink = ink_fill(SKY, 0.4);
    plan_legend(figure, cell, envelope, band, band_ink);
    bool has_peak = example->peak.rate > 0 && metric == analysis_traffic(example);
    Guide peak = has_peak ? guide_reserve(figure, panel, example->peak.rate, peak_label(&example->peak).text,
                                          DASH_DASHED)
                          : (Guide){0};
    if (!figure_lay_out(figure, error))
        return NULL;
    draw_runs(figure, panel, cell, envelope, band_ink);
    if (has_peak)
        guide_draw(figure, panel, &peak);
    figure_finish(figure);
    write_caption(figure, cell, metric, envelope, band);
    if (has_peak)
        caption_peak(figure, &example->peak);
    return g_steal_pointer(&figure);
}
