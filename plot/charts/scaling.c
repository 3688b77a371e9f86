// A sweep: the metric that is judged, and the speed-up, with the ideal line.
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/cells.h"
#include "stats/experiment/sweep.h"

static Ink ideal_ink(void) {
    return ink_line(MID_GREY, 0.75, DASH_DOTTED);
}

static void add_tiers(LongTable *table, const Sweep *sweep) {
    const GPtrArray *names = sweep->results->query->names;
    for (size_t i = 0; i < MAX(names->len, sweep->judged != NULL); i++)
        long_table_add_metric(
            table, pivot_find_metric(sweep->pivot, names->len ? names->pdata[i] : sweep->judged->name))
            ->weight = i ? 0.7 : 0.9;
    if (!sweep_has_speedup(sweep))
        return;
    Scale *tier = long_table_add_metric(
        table, pivot_find_metric(sweep->pivot, sweep->speed ? sweep->speed->name : "duration"));
    *tier = (Scale){.label = "Speed-up",
                    .ratios = true,
                    .inverted = !sweep->speed || aggregate_is_time(sweep->speed),
                    .weight = table->scales->len > 1 ? 0.7 : 0.9};
}

// Whether it would grow in proportion to the workers. Several lines share only the ideal of their speed-up.
static bool has_ideal(const Cells *cells, const Sweep *sweep, size_t tier, bool alone) {
    bool grows = sweep->judged && (sweep->follows_traffic ||
                                   (sweep->speed == sweep->judged && !aggregate_is_time(sweep->judged)));
    return sweep->counts_workers &&
           (g_array_index(cells->table.scales, Scale, tier).ratios || (tier == 0 && grows && alone));
}

static void plan_ideals(const Cells *cells, const Sweep *sweep, bool alone) {
    Figure *figure = cells->table.drawing->figure;
    const SweepPoint *first = sweep_point(sweep, 0);
    const char *noun = g_str_equal(sweep->factor, "threads")
                           ? figure_text(figure, " thread%s", first->x == 1 ? "" : "s")
                           : "";
    for (size_t tier = 0; tier < cells->plot.tiers->len; tier++) {
        Panel *panel = plot_panel(&cells->plot, tier, 0);
        panel->x.quantity = axis_name(figure, sweep->results->query, sweep->factor);
        if (g_array_index(cells->table.scales, Scale, tier).ratios)
            axis_pad(&panel->y, 0.2);
        if (!has_ideal(cells, sweep, tier, alone))
            continue;
        axis_widen(&panel->x, 0);
        if (alone)
            legend_add(figure->legend, SWATCH_MARKED_LINE, plot_trace(&cells->plot, 0)->ink, "Measured");
        legend_add(figure->legend, SWATCH_LINE, ideal_ink(),
                   figure_text(figure, "Linear from %s%s", first->level, noun));
    }
}

// It stops at the peak, which no machine passes, and so stays clear of its label.
static void draw_ideal(Figure *figure, const Panel *panel, double slope) {
    double ceiling = panel->headroom > 0 ? panel->headroom_over : panel->y.high,
           reach = fmin(panel->x.high, ceiling / slope);
    GArray *points = points_new();
    for (int step = 0; slope > 0 && step <= 64; step += panel->x.log == panel->y.log ? 64 : 1) {
        double x = axis_value_at(&panel->x, axis_place(&panel->x, reach) * step / 64);
        points_add(points, x, slope * x);
    }
    draw_polyline(figure, panel, points, ideal_ink());
}

static void write_caption(Figure *figure, const Sweep *sweep, const GArray *tiers) {
    size_t fewest = 0, most = 0;
    pivot_count_runs(sweep->pivot, &fewest, &most);
    for (size_t i = 0; i < tiers->len; i++) {
        const Scale *tier = &g_array_index(tiers, Scale, i);
        g_string_append_printf(figure->caption, "%s%s", i ? " and " : "",
                               i && tier->ratios ? "speed-up" : tier->label);
    }
    const char *factor = query_label(sweep->results->query, sweep->factor);
    g_string_append_printf(figure->caption, " against %s; each point is the mean of n = %s run%s%s.", factor,
                           count_range(fewest, most).text, plural(most),
                           most > 1 ? ", with its 95% interval" : "");
    if (sweep->knee && !*sweep->title)
        g_string_append_printf(figure->caption, " %s saturates at %s = %s.",
                               sweep->follows_traffic ? "Traffic" : sweep->judged->label, factor,
                               sweep->knee->level);
    if (sweep->speed)
        g_string_append_printf(figure->caption, " The speed-up is that of %s.", sweep->speed->label);
    else if (sweep->fixed_time)
        g_string_append(figure->caption, " The runs last a fixed time, so there is no speed-up.");
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {.noun = "point",
                                .arrangement = ARRANGE_LINES,
                                .swatch = SWATCH_MARKED_LINE,
                                .ink = ink_for_series,
                                .draw = trace_draw_line};
    Figure *figure = drawing->figure;
    g_autoptr(Sweeps) sweeps = sweeps_new(study->results, mapping->x, mapping->speedup, error);
    if (!sweeps)
        return false;
    const Sweep *sweep = sweeps->lines->pdata[0];
    bool alone = sweeps->others->len == 0;
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    drawing->warnings = g_ptr_array_ref(sweeps->warnings);
    long_table_adopt(&cells.table, sweep->pivot, sweeps->along);
    g_ptr_array_extend(cells.table.series.factors, sweeps->others, NULL, NULL);
    add_tiers(&cells.table, sweep);
    if (cells.table.scales->len == 0)
        return FAIL(
            error,
            "these logs give neither traffic nor a duration; 'bwlens summary' on one says what to collect");
    if (!long_table_fill(&cells.table, error) || !cells_add_panels(&cells, error))
        return false;
    cells_add_guides(&cells);
    plan_ideals(&cells, sweep, alone);
    if (!figure_lay_out(figure, error))
        return false;
    for (size_t tier = 0; tier < cells.plot.tiers->len; tier++) {
        const SweepPoint *first = sweep_point(sweep, 0);
        double start = g_array_index(cells.table.scales, Scale, tier).ratios ? 1 : first->value.mean;
        if (has_ideal(&cells, sweep, tier, alone))
            draw_ideal(figure, plot_panel(&cells.plot, tier, 0), start / first->x);
    }
    plot_draw_traces(&cells.plot);
    figure_finish(figure);
    write_caption(figure, sweep, cells.table.scales);
    cells_end_caption(&cells);
    return true;
}

const Chart scaling_chart = {.name = "scaling", .view = VIEW_GROUPS, .shows_verdicts = true, .draw = draw};
