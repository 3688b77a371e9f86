// One metric per channel, socket, core or process, over time.
#include "plot/charts/over_time.h"
#include "plot/charts/registry.h"
#include "plot/layout/colour_bar.h"
#include "plot/layout/marks.h"

#define MOST_ROWS 512

static int shade_of(const Axis *scale, double value) {
    return isnan(value) ? -1 : (int)lround(fmin(fmax(axis_place(scale, value), 0), 1) * (SHADES - 1));
}

static double edge_at(const Panel *panel, Nanos time) {
    return CLAMP(panel_x(panel, to_seconds(time)), panel->area.x, panel->area.x + panel->area.width);
}

// Samples narrower than a point share a cell, which shows their highest, so that no spike is lost.
static void draw_row(Figure *figure, const Panel *panel, const Axis *scale, const Curve *curve, size_t row) {
    double height = panel_row_height(panel), right_edge = panel->area.x + panel->area.width;
    Box cell = {edge_at(panel, curve->edges[0]), panel->area.y + (double)row * height, 0,
                height + (row + 1 < panel->rows->len ? OVERLAP : 0)};
    double left = cell.x, highest = NAN;
    int open_shade = -1;
    for (size_t i = 0; i <= curve->count; i++) {
        double right = edge_at(panel, curve->edges[MIN(i + 1, curve->count)]);
        if (i < curve->count && (right <= panel->area.x || left >= right_edge))
            continue;
        highest = i < curve->count ? fmax(highest, curve->values[i]) : NAN;
        if (right - left < 1 && i + 1 < curve->count)
            continue;
        int shade = shade_of(scale, highest);
        if (shade != open_shade) {
            cell.width = fmin(left + (shade < 0 ? 0 : OVERLAP), right_edge) - cell.x;
            if (open_shade >= 0)
                scene_box(figure->scene, cell,
                          ink_fill(colour_for_level((double)open_shade / (SHADES - 1)), 1));
            cell.x = left;
            open_shade = shade;
        }
        left = right;
        highest = NAN;
    }
}

// "socket0.channel3" is too long to stand beside every row.
static char *row_name(const char *scope) {
    GString *name = g_string_new(scope);
    if (g_str_has_prefix(scope, "socket") && strchr(scope, '.')) {
        g_string_replace(name, "socket", "S", 1);
        g_string_replace(name, ".channel", " ch", 1);
        g_string_replace(name, ".", " ", 0);
    }
    return g_string_free(name, false);
}

static bool same_names(const GPtrArray *one, const GPtrArray *other) {
    bool same = one->len == other->len;
    for (size_t i = 0; same && i < one->len; i++)
        same = g_str_equal(one->pdata[i], other->pdata[i]);
    return same;
}

// Adds the run's panel, and to `maps` its rows.
static bool add_map(Drawing *drawing, Analysis *analysis, size_t most_rows, GPtrArray *maps, Axis *scale,
                    GError **error) {
    Figure *figure = drawing->figure;
    GPtrArray *rows = metrics_per_part(analysis);
    if (!rows)
        return FAIL(error,
                    "%s: the log has no such figures per channel, socket or core; collect with perf stat -A, "
                    "--per-socket or --no-merge, or with PCM",
                    analysis->run->name);
    g_ptr_array_add(maps, rows);
    if (most_rows && rows->len > most_rows) {
        sort_busiest_first(rows);
        g_ptr_array_set_size(rows, (int)most_rows);
    }
    if (rows->len > MOST_ROWS)
        return FAIL(error, "%u rows pass a heat map's limit of %d; keep the busiest with --top N", rows->len,
                    MOST_ROWS);
    const Metric *first = rows->pdata[0];
    Panel *panel = facet_add_panel(drawing, analysis->query, maps->len - 1, 0, 0.9);
    if (!chart_require_curve(analysis, first, error) ||
        !chart_time_axis(&panel->x, analysis->run, &figure->style, error))
        return false;
    g_autofree char *own_name = quantity_of_part(first);
    const char *quantity_name = figure_text(figure, "%s", own_name);
    if (scale->quantity && !g_str_equal(scale->quantity, quantity_name))
        return FAIL(error, "%s gives %s, but the first panel %s; choose one with --metric",
                    analysis->run->name, quantity_name, scale->quantity);
    scale->quantity = quantity_name;
    scale->unit = first->unit;
    panel->rows = g_ptr_array_new_with_free_func(g_free);
    panel->row_lines = fmin(rows->len > 16 ? 0.99 : 1.02, 18.0 / rows->len);
    FOR_EACH (Metric, metric, rows) {
        g_ptr_array_add(panel->rows, row_name(metric->scope));
        axis_include_curve(scale, metric_curve(metric));
    }
    panel->y_share = same_names(panel->rows, ((Panel *)figure->panels->pdata[0])->rows);
    return true;
}

static bool add_maps(Study *study, size_t most_rows, Drawing *drawing, GPtrArray *maps, Axis *scale,
                     GError **error) {
    figure_wrap(drawing->figure, facet_count(drawing->panel), 1, 0);
    for (size_t facet = 0; facet < facet_count(drawing->panel); facet++) {
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        FOR_EACH (Analysis, analysis, study->analyses)
            if (facet_of(drawing->panel, analysis->run->levels, drawing->figure) == (long)facet)
                g_ptr_array_add(runs, analysis);
        if (runs->len > 1)
            return FAIL(error,
                        "a heat map shows one run, and there are %u; pick one, as in LOG#1, or give each a "
                        "panel with --panel",
                        runs->len);
        if (!add_map(drawing, runs->pdata[0], most_rows, maps, scale, error))
            return false;
    }
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    Figure *figure = drawing->figure;
    g_autoptr(GPtrArray) maps = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_auto(ColourBar) colours = {.scale = axis_from_zero(NULL, "1", false)};
    check_one_metric(figure, &study->plan.query);
    if (!add_maps(study, mapping->most_rows, drawing, maps, &colours.scale, error) ||
        !colour_bar_plan(figure, &colours, drawing->panel != NULL, error) || !figure_lay_out(figure, error))
        return false;
    bool crowded = false;
    for (size_t map = 0; map < maps->len; map++) {
        const GPtrArray *rows = maps->pdata[map];
        const Panel *panel = figure->panels->pdata[map];
        for (size_t row = 0; row < rows->len; row++)
            draw_row(figure, panel, &colours.scale, metric_curve(((Metric *)rows->pdata[row])), row);
        crowded |= (double)((Metric *)rows->pdata[0])->samples > panel->area.width;
    }
    colour_bar_draw(figure, &colours);
    figure_finish(figure);
    g_string_printf(
        figure->caption,
        "%s over time for each of %s%u parts of the machine, in %s (n = 1 run). White is time that "
        "was not measured.%s",
        colours.scale.quantity,
        ((GPtrArray *)maps->pdata[0])->len == mapping->most_rows ? "the busiest " : "",
        ((GPtrArray *)maps->pdata[0])->len,
        drawing->panel ? figure_text(figure, "a panel per %s", drawing->panel->name)
                       : run_title(((Analysis *)study->analyses->pdata[0])->run),
        crowded ? " Where samples are narrower than a cell, it shows their highest." : "");
    return true;
}

const Chart heatmap_chart = {.name = "heatmap", .view = VIEW_EACH, .draw = draw};
