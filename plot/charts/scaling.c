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
    Tier *tier = long_table_add_metric(
        table, pivot_find_metric(sweep->pivot, sweep->speed ? sweep->speed->name : "duration"));
    *tier = (Tier){.label = "Speed-up",
                   .ratios = true,
                   .inverted = !sweep->speed || aggregate_is_time(sweep->speed),
                   .weight = table->tiers->len > 1 ? 0.7 : 0.9};
}

// Whether it would grow in proportion to the workers.
static bool has_ideal(const Plot *plot, const Sweep *sweep, size_t tier) {
    bool grows = sweep->judged && (sweep->follows_traffic ||
                                   (sweep->speed == sweep->judged && !aggregate_is_time(sweep->judged)));
    return sweep->counts_workers &&
           (g_array_index(plot->table.tiers, Tier, tier).ratios || (tier == 0 && grows));
}

static void plan_ideals(const Plot *plot, const Sweep *sweep) {
    Figure *figure = plot->table.drawing->figure;
    const SweepPoint *first = sweep_point(sweep, 0);
    const char *noun = g_str_equal(sweep->factor, "threads")
                           ? figure_text(figure, " thread%s", first->x == 1 ? "" : "s")
                           : "";
    for (size_t tier = 0; tier < plot->traces->len; tier++) {
        const Trace *trace = plot_trace(plot, tier);
        trace->panel->x.quantity = axis_name(figure, sweep->results->query, sweep->factor);
        if (g_array_index(plot->table.tiers, Tier, tier).ratios)
            axis_pad(&trace->panel->y, 0.2);
        if (!has_ideal(plot, sweep, tier))
            continue;
        axis_widen(&trace->panel->x, 0);
        legend_add(figure->legend, SWATCH_MARKED_LINE, trace->ink, "Measured");
        legend_add(figure->legend, SWATCH_LINE, ideal_ink(),
                   figure_text(figure, "Linear from %s%s", first->level, noun));
    }
}

// It stops at the peak, which no machine passes, and so stays clear of its label.
static void draw_ideal(Figure *figure, const Panel *panel, const Datum *first) {
    double slope = first->y / first->x, ceiling = panel->headroom > 0 ? panel->headroom_over : panel->y.high,
           reach = fmin(panel->x.high, ceiling / slope);
    GArray *points = points_new();
    for (int step = 0; slope > 0 && step <= 64; step += panel->x.log == panel->y.log ? 64 : 1) {
        double x = axis_value_at(&panel->x, axis_place(&panel->x, reach) * step / 64);
        points_add(points, x, slope * x);
    }
    draw_polyline(figure, panel, points, ideal_ink());
}

static void write_caption(Figure *figure, const Sweep *sweep, const GArray *tiers) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < sweep->points->len; i++) {
        fewest = MIN(fewest, cell_kept(sweep_point(sweep, i)->cell));
        most = MAX(most, cell_kept(sweep_point(sweep, i)->cell));
    }
    for (size_t i = 0; i < tiers->len; i++) {
        const Tier *tier = &g_array_index(tiers, Tier, i);
        g_string_append_printf(figure->caption, "%s%s", i ? " and " : "",
                               i && tier->ratios ? "speed-up" : tier->label);
    }
    const char *factor = query_label(sweep->results->query, sweep->factor);
    g_string_append_printf(figure->caption, " against %s; each point is the mean of n = %s run%s%s.", factor,
                           count_range(fewest, most).text, plural(most),
                           most > 1 ? ", with its 95% interval" : "");
    if (sweep->knee)
        g_string_append_printf(figure->caption, " %s saturates at %s = %s.",
                               sweep->follows_traffic ? "Traffic" : sweep->judged->label, factor,
                               sweep->knee->level);
    if (sweep->speed)
        g_string_append_printf(figure->caption, " The speed-up is that of %s.", sweep->speed->label);
    else if (sweep->fixed_time)
        g_string_append(figure->caption, " The runs last a fixed time, so there is no speed-up.");
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {
        .noun = "point", .arrangement = ARRANGE_LINES, .ink = ink_for_series, .draw = trace_draw_line};
    Figure *figure = drawing->figure;
    g_autoptr(Sweep) sweep = sweep_new(study->results, mapping->x, mapping->speedup, error);
    if (!sweep)
        return false;
    g_auto(Plot) plot = plot_new(&marks, study, drawing);
    drawing->warnings = g_ptr_array_ref(sweep->warnings);
    long_table_adopt(&plot.table, sweep->pivot, sweep->along);
    add_tiers(&plot.table, sweep);
    if (plot.table.tiers->len == 0)
        return FAIL(
            error,
            "these logs give neither traffic nor a duration; 'bwlens summary' on one says what to collect");
    if (!long_table_fill(&plot.table, error) || !plot_add_panels(&plot, error))
        return false;
    plot_add_guides(&plot);
    plan_ideals(&plot, sweep);
    if (!figure_lay_out(figure, error))
        return false;
    for (size_t tier = 0; tier < plot.traces->len; tier++)
        if (has_ideal(&plot, sweep, tier))
            draw_ideal(figure, plot_trace(&plot, tier)->panel,
                       &g_array_index(plot_trace(&plot, tier)->data, Datum, 0));
    plot_draw_traces(&plot);
    figure_finish(figure);
    write_caption(figure, sweep, plot.table.tiers);
    cells_end_caption(&plot);
    return true;
}

const Chart scaling_chart = {.name = "scaling", .view = VIEW_GROUPS, .shows_verdicts = true, .draw = draw};
