#include "plot/mapping/cells.h"

#include "ingest/base/text.h"
#include "plot/layout/marks.h"

#define GROUP_WIDTH 0.78

Cells cells_new(const Marks *marks, Study *study, Drawing *drawing) {
    return (Cells){.plot = plot_new(study, drawing),
                   .table = long_table_new(study, drawing),
                   .marks = marks,
                   .categories = g_ptr_array_new(),
                   .wanted = g_array_new(false, false, sizeof(Tick))};
}

void cells_clear(Cells *cells) {
    plot_clear(&cells->plot);
    long_table_clear(&cells->table);
    g_array_unref(cells->wanted);
    g_ptr_array_unref(cells->categories);
}

static bool over_names(const Cells *cells) {
    return cells->marks->arrangement >= ARRANGE_GROUPS;
}

static Axis make_x_axis(Cells *cells) {
    const LongTable *table = &cells->table;
    Figure *figure = table->drawing->figure;
    const Query *query = &table->study->plan.query;
    const Factor *factor = channel_factor(&table->x);
    if (table->x_metric != SIZE_MAX) {
        const Measure *measure = pivot_metric(table->pivot, table->x_metric);
        return axis_from_zero(axis_name(figure, query, measure->label), measure->unit, figure->style.log_x);
    }
    if (factor && factor->numeric && !over_names(cells))
        return factor_axis(figure, query, factor, cells->wanted);
    // Names such as those of groups say what they are.
    bool titled = factor && (factor->numeric || query_label(query, factor->name) != factor->name ||
                             !g_str_equal(factor->name, FACTOR_GROUP));
    Axis axis = axis_empty(titled ? axis_name(figure, query, factor->name) : "", "1");
    g_ptr_array_extend(cells->categories, table->x.titles, NULL, NULL);
    if (cells->closes_with_mean)
        g_ptr_array_add(cells->categories, (char *)query_label(query, "Geomean"));
    axis.categories = cells->categories;
    return axis;
}

static double x_of(const Cells *cells, const Entry *entry) {
    const LongTable *table = &cells->table;
    double x = (double)entry_x(table, entry);
    if (table->x_metric != SIZE_MAX)
        return entry->datum.x;
    if (cells->categories->len)
        return x;
    const Factor *factor = channel_factor(&table->x);
    return factor_number(factor, levels_get(pivot_cell(table->pivot, entry->cell)->levels, factor->name));
}

static Datum place_datum(Cells *cells, const Entry *entry) {
    const Style *style = &cells->table.drawing->figure->style;
    Datum datum = entry->datum;
    datum.x = x_of(cells, entry);
    if (isnan(datum.x + datum.y)) {
        bool measured = entry_change(&cells->table, entry)->other && !isnan(datum.x);
        *(measured ? &cells->unmatched : &cells->missing) += 1;
    }
    bool no_place = (style->log_x && datum.x <= 0) || (style->log_y && datum.y <= 0);
    cells->unplaced += no_place;
    if (isnan(datum.x) || no_place)
        return datum_at(style->log_x && datum.x <= 0 ? NAN : datum.x, NAN);
    datum.reading = long_table_reading(&cells->table, &datum, plot_axis(&cells->plot, entry->tier));
    return datum;
}

static int compare_data(const void *a, const void *b) {
    double left = ((const Datum *)a)->x, right = ((const Datum *)b)->x;
    if (isnan(left) || isnan(right))
        return !isnan(left) - !isnan(right);
    return (left > right) - (left < right);
}

static void add_mean(const Cells *cells, Trace *trace) {
    const LongTable *table = &cells->table;
    const Factor *panel = table->drawing->panel;
    const char *level = channel_factor(&table->series)->levels->pdata[trace->series];
    const GeometricMean *mean =
        pivot_mean(table->pivot, level, panel ? panel->levels->pdata[trace->facet] : NULL,
                   g_array_index(table->metrics, size_t, trace->tier));
    double x = cells->categories->len - 1.0;
    Datum datum = mean ? datum_of_ratio(x, &mean->contrast)
                       : datum_at(x, level == table->pivot->baseline_level ? 1 : NAN);
    g_array_append_val(trace->data, datum);
}

// Whether the series could have every place of a panel: not if it repeats the x axis or the panels.
static bool spans_panel(const LongTable *table) {
    FOR_EACH (Factor, factor, table->series.factors)
        if (g_ptr_array_find(table->x.factors, factor, NULL))
            return false;
    return !(table->series.by_metric && table->x.by_metric);
}

// `entries` are those of its panel. A place that only other panels have is no gap in a line.
static void gather(Cells *cells, Trace *trace, const GPtrArray *entries) {
    const LongTable *table = &cells->table;
    g_autofree bool *filled = g_new0(bool, table->x.titles->len);
    FOR_EACH (Entry, entry, entries) {
        if (entry_series(table, entry) != trace->series)
            continue;
        Datum datum = place_datum(cells, entry);
        g_array_append_val(trace->data, datum);
        filled[entry_x(table, entry)] = true;
    }
    if (cells->marks->arrangement == ARRANGE_POINTS || table->x_metric != SIZE_MAX)
        return;
    bool elsewhere =
        trace->data->len == 0 && g_ptr_array_find(table->series.factors, table->drawing->panel, NULL);
    FOR_EACH (Entry, entry, entries) {
        if (filled[entry_x(table, entry)] || elsewhere || !spans_panel(table))
            continue;
        Datum gap = datum_at(x_of(cells, entry), NAN);
        g_array_append_val(trace->data, gap);
        filled[entry_x(table, entry)] = true;
        cells->missing++;
    }
    g_array_sort(trace->data, compare_data);
    if (cells->closes_with_mean)
        add_mean(cells, trace);
}

// The places of the series that have anything to draw.
static GArray *choose_series(Cells *cells) {
    const LongTable *table = &cells->table;
    size_t count = table->series.titles->len;
    g_autofree bool *given = g_new0(bool, count);
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        if (entry_has_place(table, entry) && entry_change(table, entry)->other)
            given[entry_series(table, entry)] = true;
    }
    GArray *drawn = g_array_new(false, false, sizeof(size_t));
    for (size_t series = 0; series < count; series++) {
        if (given[series] || !channel_is_used(&table->series)) {
            g_array_append_val(drawn, series);
            continue;
        }
        cells->empty_series++;
        warnings_add(table->drawing->warnings, WARN_MISSING_CELL,
                     "%s gives nothing that is drawn, and is left out",
                     (char *)table->series.titles->pdata[series]);
    }
    return drawn;
}

static void add_traces(Cells *cells, Trace model, const GArray *drawn, size_t across) {
    const LongTable *table = &cells->table;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (size_t i = 0; i < table->entries->len; i++) {
        Entry *entry = long_table_entry(table, i);
        if (entry->tier == model.tier && entry->facet == model.facet && entry_has_place(table, entry))
            g_ptr_array_add(entries, entry);
    }
    for (size_t slot = 0; slot < drawn->len; slot++) {
        Trace trace = model;
        trace.series = g_array_index(drawn, size_t, slot);
        trace.data = g_array_new(false, false, sizeof(Datum));
        trace.ink = cells->marks->ink(&table->drawing->figure->style, trace.series);
        if (channel_is_used(&table->series))
            plot_key(&cells->plot, &trace, table->series.titles->pdata[trace.series], trace.series);
        gather(cells, &trace, entries);
        for (size_t i = 0; across > 1 && i < trace.data->len; i++)
            g_array_index(trace.data, Datum, i).x +=
                GROUP_WIDTH * (((double)slot + 0.5) / (double)across - 0.5);
        plot_add_trace(&cells->plot, trace);
    }
}

static Axis make_y_axis(const Cells *cells, const Scale *tier) {
    Figure *figure = cells->table.drawing->figure;
    const char *label = tier->ratios && cells->table.drawing->pivot
                            ? figure_text(figure, "%s ratio", tier->label)
                            : tier->label;
    Axis axis = axis_empty(label, tier->ratios ? "1" : tier->unit);
    axis.log = figure->style.log_y;
    // To cut the foot off a bar is to cut data.
    if (!cells->marks->off_zero)
        (cells->marks->draw == trace_draw_bars ? axis_include : axis_widen)(&axis, 0);
    return axis;
}

bool cells_add_panels(Cells *cells, GError **error) {
    const LongTable *table = &cells->table;
    Drawing *drawing = table->drawing;
    Figure *figure = drawing->figure;
    if (table->series.titles->len > MOST_SERIES)
        return FAIL(error,
                    "%s has %u levels, and more than %d series cannot be told apart; use --panel, or keep "
                    "fewer with --where",
                    channel_name(&table->series, figure, &table->study->plan.query),
                    table->series.titles->len, MOST_SERIES);
    bool grouped = cells->marks->arrangement == ARRANGE_GROUPS;
    cells->closes_with_mean =
        grouped && table->pivot->means->len && table->x.titles->len > 1 && !table->x.by_metric;
    g_autoptr(GArray) drawn = choose_series(cells);
    size_t across = grouped && spans_panel(table) ? MAX(drawn->len, 1) : 1,
           facets = facet_count(drawing->panel);
    Axis x = make_x_axis(cells);
    for (size_t tier = 0; tier < table->scales->len; tier++) {
        const Scale *scale = &g_array_index(table->scales, Scale, tier);
        double usual = table->scales->len > 1 ? 0.75 : 1;
        plot_add_tier(&cells->plot, make_y_axis(cells, scale), scale->weight > 0 ? scale->weight : usual);
        Trace model = {.marks = cells->marks, .tier = tier, .width = GROUP_WIDTH / (double)across};
        for (; model.facet < facets; model.facet++)
            add_traces(cells, model, drawn, across);
    }
    // A value that reads upwards takes a little less than a line.
    double per_bar = figure->style.annotate ? 1.1 * figure->scene->font_size : 4.0;
    double per_name = fmax(1.45 * figure->scene->line, per_bar * (double)across);
    size_t named = cells->marks->off_zero && !over_names(cells) ? 0 : cells->categories->len;
    plot_add_panels(&cells->plot, x,
                    named ? (double)named * per_name : cells->marks->least_width * figure->style.font_size);
    double room = (figure->style.width / (double)figure->columns - 5 * figure->style.font_size) *
                  GROUP_WIDTH / (double)(MAX(named, 1) * across);
    cells->plot.turns_notes = room < scene_text_width(figure->scene, "0.000");
    // No marker sits on an axis's end.
    FOR_EACH (Panel, panel, figure->panels) {
        axis_pad(&panel->x, 0.04);
        axis_pad(&panel->y, cells->marks->arrangement == ARRANGE_STACKS ? 0 : 0.02);
    }
    return true;
}

static void add_peaks(Cells *cells, size_t tier) {
    const LongTable *table = &cells->table;
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        const Row *row = cell_row(pivot_cell(table->pivot, entry->cell), 0);
        if (entry->tier == tier && entry_has_place(table, entry))
            plot_add_peak(&cells->plot, plot_panel(&cells->plot, tier, entry->facet), &row->peak, row->levels,
                          row->peak.rate);
    }
}

void cells_add_guides(Cells *cells) {
    const LongTable *table = &cells->table;
    Figure *figure = table->drawing->figure;
    for (size_t t = 0; t < table->scales->len; t++) {
        const char *metric = pivot_metric(table->pivot, g_array_index(table->metrics, size_t, t))->name;
        if (g_array_index(table->scales, Scale, t).ratios) {
            if (table->drawing->pivot)
                figure_add_guide(figure, plot_panel(&cells->plot, t, 0), 1, "", DASH_SOLID);
        } else if (text_is_one_of(metric, "bandwidth|bandwidth.read") &&
                   g_str_equal(g_array_index(table->scales, Scale, t).unit, "B/s")) {
            add_peaks(cells, t);
        }
    }
}
