// A sweep: the metric that is judged, and the speed-up, with the ideal line.
#include "plot/charts/estimates.h"
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "stats/experiment/sweep.h"

static Ink ideal_ink(void) {
    return ink_line(MID_GREY, 0.75, DASH_DOTTED);
}

// `metric` is NULL for the speed-up.
static GArray *data_of(const Sweep *sweep, const char *metric) {
    GArray *data = g_array_new(false, false, sizeof(Datum));
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        Datum datum = metric ? datum_of(point->x, cell_aggregate(point->cell, metric))
                             : datum_of_ratio(point->x, &point->speedup);
        g_array_append_val(data, datum);
    }
    return data;
}

typedef struct {
    const char *metric, *label, *unit;
    bool has_ideal;
} Tier;

static GArray *choose_tiers(Figure *figure, const Sweep *sweep) {
    const Query *query = sweep->results->query;
    GArray *tiers = g_array_new(false, false, sizeof(Tier));
    for (size_t i = 0; i < MAX(query->names->len, sweep->judged != NULL); i++) {
        const Measure *measure = rows_measure(sweep->results->rows, query->names->len ? query->names->pdata[i]
                                                                                      : sweep->judged->name);
        bool grows = i == 0 && (sweep->follows_traffic ||
                                (sweep->speed == sweep->judged && !aggregate_is_time(sweep->judged)));
        g_array_append_val(tiers, ((Tier){measure->name, axis_name(figure, query, measure->label),
                                          measure->unit, grows && sweep->counts_workers}));
    }
    if (sweep_has_speedup(sweep))
        g_array_append_val(tiers, ((Tier){NULL, "Speed-up", "1", sweep->counts_workers}));
    return tiers;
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
                               i && !tier->metric ? "speed-up" : tier->label);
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

static void plan_panels(Figure *figure, const Sweep *sweep, const GArray *tiers, GArray *wanted) {
    Axis x = factor_axis(figure, sweep->results->query, sweep->along, wanted);
    x.quantity = axis_name(figure, sweep->results->query, sweep->factor);
    for (size_t i = 0; i < tiers->len; i++) {
        const Tier *tier = &g_array_index(tiers, Tier, i);
        g_autoptr(GArray) data = data_of(sweep, tier->metric);
        Panel *panel = figure_add_panel(figure, 0, i ? 0.7 : 0.9);
        panel->x = x;
        panel->x_share = 1;
        panel->y = axis_from_zero(tier->label, tier->unit, figure->style.log_y);
        panel_include(panel, data);
        axis_pad(&panel->x, 0.04);
        axis_pad(&panel->y, tier->metric ? 0 : 0.2);
        if (tier->has_ideal) {
            axis_include(&panel->x, 0);
            legend_add(figure->legend, SWATCH_MARKED_LINE, ink_for_series(&figure->style, 0), "Measured");
            legend_add(figure->legend, SWATCH_LINE, ideal_ink(),
                       figure_text(figure, "Linear from %s%s", sweep_point(sweep, 0)->level,
                                   !g_str_equal(sweep->factor, "threads") ? ""
                                   : sweep_point(sweep, 0)->x == 1        ? " thread"
                                                                          : " threads"));
        }
        if (sweep->peak.rate > 0 && tier->metric && g_str_has_prefix(tier->metric, "bandwidth") &&
            figure->guides->len == 0)
            figure_add_guide(figure, panel, sweep->peak.rate, peak_label(&sweep->peak).text, DASH_DASHED);
    }
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    Figure *figure = drawing->figure;
    g_autoptr(Sweep) sweep = sweep_new(study->results, mapping->x, mapping->speedup, error);
    if (!sweep)
        return false;
    g_autoptr(GArray) tiers = choose_tiers(figure, sweep);
    g_autoptr(GArray) wanted = g_array_new(false, false, sizeof(Tick));
    if (tiers->len == 0)
        return FAIL(
            error,
            "these logs give neither traffic nor a duration; 'bwlens summary' on one says what to collect");
    drawing->warnings = g_ptr_array_ref(sweep->warnings);
    plan_panels(figure, sweep, tiers, wanted);
    bool has_peak = figure->guides->len > 0;
    if (!figure_lay_out(figure, error))
        return false;
    for (size_t i = 0; i < tiers->len; i++) {
        g_autoptr(GArray) data = data_of(sweep, g_array_index(tiers, Tier, i).metric);
        if (g_array_index(tiers, Tier, i).has_ideal)
            draw_ideal(figure, figure->panels->pdata[i], &g_array_index(data, Datum, 0));
        draw_line(figure, figure->panels->pdata[i], data, ink_for_series(&figure->style, 0));
    }
    figure_finish(figure);
    write_caption(figure, sweep, tiers);
    caption_treatment(figure, study);
    if (has_peak)
        caption_peak(figure, &sweep->peak);
    return true;
}

const Chart scaling_chart = {.name = "scaling", .view = VIEW_GROUPS, .shows_verdicts = true, .draw = draw};
