// Where the pipeline's slots go: a stacked bar per cell, or areas over time for one run with samples.
#include "plot/charts/over_time.h"
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/cells.h"
#include "plot/mapping/stack.h"

#define MOST_COLUMNS 150
#define SHARE_LABEL "Share of slots"

// From the foot of a stack. The last two are the parts of the one before, and take its place where all runs
// have them.
static const char *const nodes[] = {
    "retiring", "bad_speculation", "frontend_bound", "backend_bound", "core_bound", "memory_bound", NULL};
enum { BACK_END = 3, CORE, MEMORY };

static bool splits_back_end(const Results *results) {
    FOR_EACH (Row, row, results->rows) {
        const Measure *whole = row_measure(row, nodes[BACK_END]);
        const Measure *core = row_measure(row, nodes[CORE]), *memory = row_measure(row, nodes[MEMORY]);
        if (!core || !memory || (whole && fabs(core->value + memory->value - whole->value) > 0.02))
            return false;
    }
    return true;
}

static GPtrArray *choose_nodes(const Results *results, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    bool split = splits_back_end(results);
    g_ptr_array_extend(names, results->query->names, NULL, NULL);
    for (size_t i = 0; results->query->names->len == 0 && nodes[i]; i++)
        if (rows_measure(results->rows, nodes[i]) && (i < BACK_END || split == (i > BACK_END)))
            g_ptr_array_add(names, (char *)nodes[i]);
    if (names->len == 0)
        return FAIL_NULL(error,
                         "these logs have no top-down shares; 'bwlens summary' on one says what to collect");
    return g_steal_pointer(&names);
}

static bool draw_bars_of_cells(Study *study, const Mapping *mapping, const GPtrArray *names, Drawing *drawing,
                               GError **error) {
    Mapping by_node = *mapping;
    by_node.series = METRIC_AS_FACTOR;
    g_auto(Plot) plot = plot_new(&stacked_marks, study, drawing);
    LongTable *table = &plot.table;
    if (!long_table_map(table, &by_node, "--stack", SPREAD_ALONG_NAMES, error))
        return false;
    FOR_EACH (char, name, names)
        long_table_add_metric(table, pivot_find_metric(table->pivot, name));
    if (!long_table_fill(table, error))
        return false;
    g_array_index(table->tiers, Tier, 0).label = SHARE_LABEL;
    return stack_entries(table, false, error) && cells_draw(&plot, error);
}

// A stack of boxes for each sample, or for several where they are many, since only boxes are hatched.
static void draw_columns(Figure *figure, const Panel *panel, const GPtrArray *metrics) {
    const Curve *curve = metric_curve(((Metric *)metrics->pdata[0]));
    size_t stride = (curve->count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    for (size_t first = 0; first < curve->count; first += stride) {
        Nanos from = curve->edges[first], to = curve->edges[MIN(first + stride, curve->count)];
        double left = panel_x(panel, to_seconds(from)), right = panel_x(panel, to_seconds(to)), base = 0;
        for (size_t i = 0; i < metrics->len; i++) {
            double share = fmin(fmax(metric_mean(metrics->pdata[i], from, to), 0), panel->y.high - base);
            Ink ink = ink_for_bars(&figure->style, i);
            // A thin edge in its own colour closes the seam to the next.
            ink.stroke = ink.fill;
            ink.width = 0.25;
            double top = panel_y(panel, base + share);
            if (share > 0)
                scene_box(figure->scene, (Box){left, top, right - left, panel_y(panel, base) - top}, ink);
            base += share;
        }
    }
}

static bool draw_areas(Study *study, const GPtrArray *metrics, Drawing *drawing, GError **error) {
    Figure *figure = drawing->figure;
    const Run *run = ((Analysis *)study->analyses->pdata[0])->run;
    Panel *panel = figure_add_panel(figure, 0, 1);
    panel->y = axis_from_zero(SHARE_LABEL, "%", false);
    axis_include(&panel->y, 1);
    for (size_t i = 0; i < metrics->len; i++)
        legend_add(figure->legend, SWATCH_AREA, ink_for_bars(&figure->style, i),
                   ((Metric *)metrics->pdata[i])->label);
    if (!chart_time_axis(&panel->x, run, &figure->style, error) || !figure_lay_out(figure, error))
        return false;
    draw_columns(figure, panel, metrics);
    figure_finish(figure);
    g_string_printf(figure->caption,
                    "Top-down shares of the pipeline's slots over time, stacked, in %s (n = 1 run).",
                    run_title(run));
    caption_treatment(figure, study);
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    g_autoptr(GPtrArray) names = choose_nodes(study->results, error);
    if (!names)
        return false;
    g_autoptr(GPtrArray) curves = g_ptr_array_new();
    for (size_t i = 0; study->analyses->len == 1 && !mapping->x && i < names->len; i++) {
        Metric *metric = analysis_metric(study->analyses->pdata[0], names->pdata[i]);
        if (metric && metric->timed && metric->samples > 1)
            g_ptr_array_add(curves, metric);
    }
    return curves->len == names->len ? draw_areas(study, curves, drawing, error)
                                     : draw_bars_of_cells(study, mapping, names, drawing, error);
}

const Chart topdown_chart = {.name = "topdown", .view = VIEW_EXPERIMENT, .uses = nodes, .draw = draw};
