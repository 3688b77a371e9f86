// Repeated runs, lined up: their median, a band, and the odd ones.
#include "ingest/model/names.h"
#include "plot/charts/over_time.h"
#include "plot/charts/registry.h"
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
    // The median is solid, so these differ from it in dash as well.
    static const Dash dashes[MOST_ODD_NAMED] = {DASH_DASHED, DASH_DOTTED, DASH_DASH_DOT, DASH_SOLID};
    return ink_line(style->grey ? BLACK : colour_for_odd_run(index), 0.9, dashes[index]);
}

static Ink window_ink(void) {
    return ink_fill(ORANGE, 0.22);
}

static void plan_legend(Figure *figure, const Cell *cell, const Envelope *envelope, Band band, Ink band_ink,
                        bool alone) {
    legend_add(figure->legend, SWATCH_LINE, median_ink(&figure->style),
               alone ? phrase("Median of %zu", envelope->runs).text : "Median");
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
        // A bare number would read as a count.
        const char *name =
            g_ascii_isdigit(*(char *)names->pdata[i]) ? cell_row(cell, i)->name : names->pdata[i];
        g_autofree char *label = alone ? g_strconcat("Odd: ", name, NULL)
                                       : g_strdup(odd ? phrase("Odd run %zu", odd + 1).text : "Odd run");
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

// Returns the first run that has a curve.
static Analysis *plan_panel(Panel *panel, const Cell *cell, const Envelope *envelope) {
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
    return example;
}

static void caption_panels(Figure *figure, const GPtrArray *cells, const Metric *metric, const char *factor,
                           Band band) {
    size_t fewest = SIZE_MAX, most = 0, odd = 0;
    FOR_EACH (Cell, cell, cells) {
        fewest = MIN(fewest, cell->rows->len);
        most = MAX(most, cell->rows->len);
        odd += cell->odd_count;
    }
    g_string_printf(
        figure->caption,
        "%s (scope: %s) of n = %s repeated runs for each level of %s, aligned in time. The line is their "
        "median, and the band %s. %zu run%s odd.",
        metric->label, metric->scope, count_range(fewest, most).text, factor,
        band == BAND_RANGE ? "their range" : "the 95% interval of their mean", odd,
        odd == 1 ? " is" : "s are");
}

bool draw_repeats(const GPtrArray *cells, Band band, Drawing *drawing, GError **error) {
    Figure *figure = drawing->figure;
    g_autoptr(GPtrArray) envelopes = g_ptr_array_new_with_free_func((GDestroyNotify)envelope_free);
    Ink band_ink = ink_fill(SKY, 0.4);
    Analysis *example = NULL;
    figure_wrap(figure, cells->len, 1, 0);
    FOR_EACH (Cell, cell, cells) {
        g_autoptr(Envelope) envelope = envelope_new(cell, band);
        if (!envelope || envelope->count < 2)
            return FAIL(error, "these runs are totals, with no curve to line up; collect samples, as with "
                               "perf stat -I 100, or draw their values with 'plot compare'");
        example = plan_panel(facet_add_panel(drawing, cell_analysis(cell, 0)->query, envelopes->len, 0, 1.1),
                             cell, envelope);
        plan_legend(figure, cell, envelope, band, band_ink, !drawing->panel);
        g_ptr_array_add(envelopes, g_steal_pointer(&envelope));
    }
    g_assert(example);
    const Metric *metric = analysis_metric(example, ((Cell *)cells->pdata[cells->len - 1])->shape);
    bool has_peak = example->peak.rate > 0 && metric == analysis_traffic(example);
    if (has_peak)
        figure_add_guide(figure, figure->panels->pdata[0], example->peak.rate,
                         peak_label(&example->peak).text, DASH_DASHED);
    if (!figure_lay_out(figure, error))
        return false;
    for (size_t i = 0; i < cells->len; i++)
        draw_runs(figure, figure->panels->pdata[i], cells->pdata[i], envelopes->pdata[i], band_ink);
    figure_finish(figure);
    if (drawing->panel)
        caption_panels(figure, cells, metric, drawing->panel->name, band);
    else
        write_caption(figure, cells->pdata[0], metric, envelopes->pdata[0], band);
    if (has_peak)
        caption_peak(figure, &example->peak);
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    if (!results_check_apart(study->results, &(GPtrArray){(void **)&drawing->panel, drawing->panel != NULL},
                             "give it to --panel (--rows, in a table)", error))
        return false;
    drawing->warnings = warnings_new();
    for (size_t facet = 0; facet < facet_count(drawing->panel); facet++) {
        FOR_EACH (Cell, cell, study->results->cells) {
            if (facet_of(drawing->panel, cell->levels, drawing->figure) != (long)facet || cells->len > facet)
                continue;
            g_ptr_array_add(cells, cell);
            warnings_copy(drawing->warnings, cell->warnings);
        }
    }
    check_one_metric(drawing->figure, &study->plan.query);
    return draw_repeats(cells, mapping->band, drawing, error);
}

const Chart runs_chart = {.name = "runs", .view = VIEW_REPEATS, .draw = draw};
