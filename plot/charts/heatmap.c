// One metric per channel, socket, core or process, over time.
#include "plot/charts/registry.h"
#include "plot/layout/colour_bar.h"
#include "plot/layout/marks.h"
#include "plot/mapping/samples.h"
#include "stats/run/analysis.h"

#define MOST_ROWS 512

static int shade_of(const Axis *scale, double value) {
    return isnan(value) ? -1 : (int)lround(fmin(fmax(axis_place(scale, value), 0), 1) * (SHADES - 1));
}

static double edge_at(const Panel *panel, Nanos time) {
    return CLAMP(panel_x(panel, to_seconds(time)), panel->area.x, panel->area.x + panel->area.width);
}

// Samples narrower than a point share a cell, which shows their highest, so that no spike is lost.
static void draw_row(Figure *figure, const Trace *trace) {
    const Panel *panel = trace->panel;
    const Axis *scale = trace->context;
    const Curve *curve = &trace->curve;
    size_t row = trace->series;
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

static bool add_rows(Plot *plot, Analysis *analysis, size_t most_rows, Axis *scale, GError **error) {
    static const Marks shades = {.draw = draw_row};
    g_autoptr(GPtrArray) rows = metrics_per_part(analysis);
    if (!rows)
        return FAIL(error,
                    "%s: the log has no such figures per channel, socket or core; collect with perf stat -A, "
                    "--per-socket or --no-merge, or with PCM",
                    analysis->run->name);
    if (most_rows && rows->len > most_rows) {
        sort_busiest_first(rows);
        g_ptr_array_set_size(rows, (int)most_rows);
    }
    if (rows->len > MOST_ROWS)
        return FAIL(error, "%u rows pass a heat map's limit of %d; keep the busiest with --top N", rows->len,
                    MOST_ROWS);
    const Metric *first = rows->pdata[0];
    if (!samples_require(analysis, first, error))
        return false;
    g_autofree char *name = quantity_of_part(first);
    if (scale->quantity && !g_str_equal(scale->quantity, name))
        return FAIL(error, "%s gives %s, but the first panel %s; choose one with --metric",
                    analysis->run->name, name, scale->quantity);
    scale->quantity = figure_text(plot->figure, "%s", name);
    scale->unit = first->unit;
    for (size_t row = 0; row < rows->len; row++) {
        Trace *trace = samples_add(plot, analysis, rows->pdata[row], 0);
        if (!trace)
            break;
        trace->marks = &shades;
        trace->series = row;
        trace->name = trace->metric->scope;
        trace->context = scale;
        axis_include_curve(scale, &trace->curve);
    }
    return true;
}

static bool add_maps(Plot *plot, size_t most_rows, Axis *scale, GError **error) {
    for (size_t facet = 0; facet < facet_count(plot->drawing); facet++) {
        g_autoptr(GPtrArray) runs = g_ptr_array_new();
        FOR_EACH (Analysis, analysis, plot->study->analyses)
            if (facet_of(plot->drawing, analysis->run->levels) == (long)facet)
                g_ptr_array_add(runs, analysis);
        if (runs->len > 1)
            return FAIL(error,
                        "a heat map shows one run, and there are %u; pick one, as in LOG#1, or give each a "
                        "panel with --panel",
                        runs->len);
        if (!add_rows(plot, runs->pdata[0], most_rows, scale, error))
            return false;
    }
    return true;
}

static void name_rows(const Plot *plot) {
    FOR_EACH (Panel, panel, plot->figure->panels) {
        panel->y = axis_empty("", "1");
        panel->rows = g_ptr_array_new_with_free_func(g_free);
    }
    for (size_t i = 0; i < plot->traces->len; i++)
        g_ptr_array_add(plot_trace(plot, i)->panel->rows, row_name(plot_trace(plot, i)->name));
    FOR_EACH (Panel, panel, plot->figure->panels) {
        panel->row_lines = fmin(panel->rows->len > 16 ? 0.99 : 1.02, 18.0 / panel->rows->len);
        panel->y_share = same_names(panel->rows, plot_panel(plot, 0, 0)->rows);
    }
}

static void write_caption(const Plot *plot, const Axis *scale, size_t most_rows) {
    const Trace *first = plot_trace(plot, 0);
    const Factor *panel = plot->drawing->panel;
    GString *caption = plot->figure->caption;
    g_string_printf(caption, "%s over time for each of %s%u parts of the machine, in %s%s (n = 1 run).",
                    scale->quantity, first->panel->rows->len == most_rows ? "the busiest " : "",
                    first->panel->rows->len, panel ? "a panel per " : "",
                    panel ? panel->name : run_title(first->analysis->run));
    g_string_append(caption, " White is time that was not measured.");
    bool crowded = false;
    for (size_t i = 0; i < plot->traces->len; i++)
        crowded |= (double)plot_trace(plot, i)->curve.count > first->panel->area.width;
    if (crowded)
        g_string_append(caption, " Where samples are narrower than a cell, it shows their highest.");
    plot_end_caption(plot);
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    g_auto(Plot) plot = plot_new(study, drawing);
    g_auto(ColourBar) colours = {.scale = axis_empty(NULL, "1")};
    check_one_metric(plot.figure, &study->plan.query);
    plot_add_tier(&plot, axis_empty("", "1"), 0.9);
    if (!add_maps(&plot, mapping->most_rows, &colours.scale, error) || !samples_add_panels(&plot, error))
        return false;
    name_rows(&plot);
    if (!colour_bar_plan(plot.figure, &colours, drawing->panel != NULL, error) || !plot_draw(&plot, error))
        return false;
    colour_bar_draw(plot.figure, &colours);
    write_caption(&plot, &colours.scale, mapping->most_rows);
    return true;
}

const Chart heatmap_chart = {.name = "heatmap", .view = VIEW_EACH, .draw = draw};
