// Repeated runs, lined up: their median, a band, and the odd ones.
#include "ingest/model/names.h"
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/samples.h"

#define MOST_USUAL_DRAWN 12
#define MOST_ODD_NAMED 4

static TimeMap grid_map(const Warp *warp) {
    return (TimeMap){1 / warp->stretch, warp_to_grid(warp, 0) * warp->span / 1e9};
}

static void draw_envelope(Figure *figure, const Trace *trace) {
    draw_band(figure, trace->panel, &trace->curve, trace->highs, trace->ink);
}

static const Marks line_marks = {.swatch = SWATCH_LINE, .draw = trace_draw_steps};
static const Marks band_marks = {.swatch = SWATCH_AREA, .draw = draw_envelope};

static Ink odd_ink(const Style *style, size_t index) {
    // The median is solid, so these differ from it in dash as well.
    static const Dash dashes[MOST_ODD_NAMED] = {DASH_DASHED, DASH_DOTTED, DASH_DASH_DOT, DASH_SOLID};
    return ink_line(style->grey ? BLACK : colour_for_odd_run(index), 0.9, dashes[index]);
}

static Trace *add_run(Plot *plot, const Oddness *run, size_t facet) {
    return plot_add_trace(
        plot,
        (Trace){.marks = &line_marks, .facet = facet, .curve = run->curve, .time = grid_map(&run->warp)});
}

static void add_odd_runs(Plot *plot, const Cell *cell, size_t facet) {
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Row, row, cell->rows)
        g_ptr_array_add(runs, row->analysis->run);
    g_autoptr(GPtrArray) names = names_in_brief(runs);
    for (size_t i = 0, odd = 0; i < cell->rows->len && odd < MOST_ODD_NAMED; i++) {
        const Oddness *run = &cell->oddness[i];
        if (!is_odd(run) || run->curve.count == 0)
            continue;
        // A bare number would read as a count.
        const char *name =
            g_ascii_isdigit(*(char *)names->pdata[i]) ? cell_row(cell, i)->name : names->pdata[i];
        const char *label = figure_text(plot->figure, "Odd: %s", name);
        if (plot->drawing->panel)
            label = odd ? figure_text(plot->figure, "Odd run %zu", odd + 1) : "Odd run";
        plot_key_with(plot, add_run(plot, run, facet), label, odd_ink(&plot->figure->style, odd++));
        double seconds = run->warp.span / 1e9;
        if (run->shape.found)
            plot_shade(plot, facet, (Point){run->shape.from * seconds, run->shape.to * seconds},
                       ink_fill(ORANGE, 0.22), "Departure");
    }
}

static void add_cell(Plot *plot, const Cell *cell, const Envelope *envelope, Band band, size_t facet) {
    Trace trace = {.marks = &band_marks,
                   .facet = facet,
                   .curve = {envelope->edges, envelope->low, envelope->count},
                   .highs = envelope->high};
    if (envelope->runs > 1)
        plot_key_with(plot, plot_add_trace(plot, trace), band == BAND_RANGE ? "Min–max" : "95% CI of mean",
                      ink_fill(SKY, 0.4));
    for (size_t i = 0; cell->rows->len <= MOST_USUAL_DRAWN && i < cell->rows->len; i++)
        if (!is_odd(&cell->oddness[i]))
            plot_key_with(plot, add_run(plot, &cell->oddness[i], facet), "Single run",
                          ink_line(MID_GREY, 0.35, DASH_SOLID));
    add_odd_runs(plot, cell, facet);
    trace = (Trace){
        .marks = &line_marks, .facet = facet, .curve = {envelope->edges, envelope->median, envelope->count}};
    plot_key_with(plot, plot_add_trace(plot, trace),
                  plot->drawing->panel ? "Median" : phrase("Median of %zu", envelope->runs).text,
                  ink_line(plot->figure->style.grey ? 0x505050 : BLUE, 1.3, DASH_SOLID));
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

static void span_runs(Axis *time, const Cell *cell, const Envelope *envelope) {
    axis_include(time, 0);
    axis_include(time, to_seconds(envelope->edges[envelope->count]));
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Oddness *run = &cell->oddness[i];
        if (run->curve.count == 0 || run->aligned)
            continue;
        // A run that hangs must not squeeze the rest into a corner.
        double end = fmin(warp_to_grid(&run->warp, run->curve.edges[run->curve.count]), 2);
        axis_include(time, end * run->warp.span / 1e9);
    }
}

// Some run has a curve, since there is an envelope.
static Analysis *first_with_curve(const Cell *cell) {
    size_t index = 0;
    while (cell->oddness[index].curve.count == 0)
        index++;
    return cell_analysis(cell, index);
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

static bool draw_repeats(Plot *plot, const GPtrArray *cells, Band band, GError **error) {
    g_autoptr(GPtrArray) envelopes = g_ptr_array_new_with_free_func((GDestroyNotify)envelope_free);
    FOR_EACH (Cell, cell, cells) {
        g_autoptr(Envelope) envelope = envelope_new(cell, band);
        if (!envelope || envelope->count < 2)
            return FAIL(error, "these runs are totals, with no curve to line up; collect samples, as with "
                               "perf stat -I 100, or draw their values with 'plot compare'");
        add_cell(plot, cell, envelope, band, envelopes->len);
        g_ptr_array_add(envelopes, g_steal_pointer(&envelope));
    }
    const Cell *first = cells->pdata[0];
    const Metric *metric = analysis_metric(first_with_curve(first), first->shape);
    plot_add_tier(plot, axis_from_zero(metric->label, metric->unit, false), 1.1);
    Axis time = axis_empty("Time", "s");
    time.exact = time.is_time = true;
    plot_add_panels(plot, time, 0);
    for (size_t facet = 0; facet < cells->len; facet++) {
        Panel *panel = plot_panel(plot, 0, facet);
        Analysis *example = first_with_curve(cells->pdata[facet]);
        span_runs(&panel->x, cells->pdata[facet], envelopes->pdata[facet]);
        if (analysis_metric(example, metric->name) == analysis_traffic(example))
            plot_add_peak(plot, panel, &example->peak, example->run->levels, example->peak.rate);
    }
    if (!plot_draw(plot, error))
        return false;
    if (plot->drawing->panel)
        caption_panels(plot->figure, cells, metric, plot->drawing->panel->name, band);
    else
        write_caption(plot->figure, first, metric, envelopes->pdata[0], band);
    plot_end_caption(plot);
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    if (!results_differ_only_in(study->results, drawing->panel, "give it to --panel (--rows, in a table)",
                                error))
        return false;
    drawing->warnings = warnings_new();
    for (size_t facet = 0; facet < facet_count(drawing); facet++) {
        FOR_EACH (Cell, cell, study->results->cells) {
            if (facet_of(drawing, cell->levels) != (long)facet || cells->len > facet)
                continue;
            g_ptr_array_add(cells, cell);
            warnings_copy(drawing->warnings, cell->warnings);
        }
    }
    check_one_metric(drawing->figure, &study->plan.query);
    g_auto(Plot) plot = plot_new(study, drawing);
    return draw_repeats(&plot, cells, mapping->band, error);
}

const Chart runs_chart = {.name = "runs", .view = VIEW_REPEATS, .draw = draw};
