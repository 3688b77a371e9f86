// Where the pipeline's slots go: a stacked bar per cell, or areas over time for one run with samples.
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/cells.h"
#include "plot/mapping/samples.h"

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

static bool draw_bars_of_cells(Study *study, const Mapping *mapping, const GPtrArray *names,
                               const GArray *hues, Drawing *drawing, GError **error) {
    Mapping by_node = *mapping;
    by_node.series = METRIC_AS_FACTOR;
    g_auto(Cells) cells = cells_new(&stacked_marks, study, drawing);
    LongTable *table = &cells.table;
    table->stacks = true;
    if (!long_table_map(table, &by_node, "--stack", PLACE_ALONG_NAMES, error))
        return false;
    FOR_EACH (char, name, names)
        long_table_add_metric(table, pivot_find_metric(table->pivot, name));
    if (!long_table_fill(table, error))
        return false;
    g_array_index(table->scales, Scale, 0).label = SHARE_LABEL;
    for (size_t i = 0; i < MIN(table->series.keys->len, hues->len); i++)
        g_array_index(table->series.keys, Key, i).hue = g_array_index(hues, size_t, i);
    return stack_entries(table, false, error) && cells_draw(&cells, error);
}

// A box for each sample, or for several where they are many, since only boxes are hatched. It stands on those
// of the metrics before it.
static void draw_layer(Figure *figure, const Trace *trace) {
    const GPtrArray *metrics = trace->context;
    const Panel *panel = trace->panel;
    const Nanos *edges = trace->metric->edges;
    size_t count = trace->metric->samples, stride = (count + MOST_COLUMNS - 1) / MOST_COLUMNS;
    // A thin edge in its own colour closes the seam to the next.
    Ink ink = trace->ink;
    ink.stroke = ink.fill;
    ink.width = 0.25;
    for (size_t first = 0; first < count; first += stride) {
        Nanos from = edges[first], to = edges[MIN(first + stride, count)];
        double base = 0, top = 0;
        for (size_t i = 0; i <= trace->series; i++) {
            base = top;
            top = fmin(base + fmax(metric_mean(metrics->pdata[i], from, to), 0), panel->y.high);
        }
        double left = panel_x(panel, fmax(samples_place(trace, from), panel->x.low));
        double right = panel_x(panel, fmin(samples_place(trace, to - 1), panel->x.high));
        if (top > base && right > left)
            scene_box(
                figure->scene,
                (Box){left, panel_y(panel, top), right - left, panel_y(panel, base) - panel_y(panel, top)},
                ink);
    }
}

static bool draw_areas(Study *study, const GPtrArray *metrics, const GArray *hues, Drawing *drawing,
                       GError **error) {
    static const Marks layers = {.swatch = SWATCH_AREA, .ink = ink_for_bars, .draw = draw_layer};
    Analysis *analysis = study->analyses->pdata[0];
    g_auto(Plot) plot = plot_new(study, drawing);
    plot_add_tier(&plot, axis_from_zero(SHARE_LABEL, "%", false), 1);
    FOR_EACH (Metric, metric, metrics) {
        Trace *trace = samples_add(&plot, analysis, metric, 0);
        if (!trace)
            break;
        trace->marks = &layers;
        trace->context = metrics;
        trace->series = plot.traces->len - 1;
        Key key = key_named(metric->label, metric->name);
        key.hue = g_array_index(hues, size_t, trace->series);
        plot_key(&plot, trace, key);
    }
    if (!samples_add_panels(&plot, error))
        return false;
    plot_panel(&plot, 0, 0)->y = *plot_axis(&plot, 0);
    axis_include(&plot_panel(&plot, 0, 0)->y, 1);
    if (!plot_draw(&plot, error))
        return false;
    g_string_printf(plot.figure->caption,
                    "Top-down shares of the pipeline's slots over time, stacked, in %s (n = 1 run).",
                    run_title(analysis->run));
    plot_end_caption(&plot);
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    g_autoptr(GPtrArray) names = choose_nodes(study->results, error);
    if (!names)
        return false;
    g_autoptr(GArray) hues = g_array_new(false, false, sizeof(size_t));
    for (size_t i = names->len; i-- > 0;) {
        if (is_hidden(&drawing->figure->style, &study->plan.query, NULL, names->pdata[i]))
            g_ptr_array_remove_index(names, (guint)i);
        else
            g_array_prepend_val(hues, i);
    }
    if (names->len == 0)
        return FAIL(error, "--hide leaves nothing to draw; hide less");
    g_autoptr(GPtrArray) curves = g_ptr_array_new();
    for (size_t i = 0; study->analyses->len == 1 && !mapping->x && i < names->len; i++) {
        Metric *metric = analysis_metric(study->analyses->pdata[0], names->pdata[i]);
        if (metric && metric->timed && metric->samples > 1)
            g_ptr_array_add(curves, metric);
    }
    return curves->len == names->len ? draw_areas(study, curves, hues, drawing, error)
                                     : draw_bars_of_cells(study, mapping, names, hues, drawing, error);
}

const Chart topdown_chart = {.name = "topdown", .view = VIEW_EXPERIMENT, .uses = nodes, .draw = draw};
