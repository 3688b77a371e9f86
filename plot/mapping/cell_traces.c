#include "plot/mapping/cells.h"

#include "ingest/base/text.h"
#include "plot/layout/marks.h"

#define GROUP_WIDTH 0.78

Cells cells_new(const Marks *marks, Study *study, Drawing *drawing) {
    return (Cells){.plot = plot_new(study, drawing),
                   .table = long_table_new(study, drawing),
                   .marks = marks,
                   .categories = g_ptr_array_new(),
                   .groups = g_ptr_array_new(),
                   .wanted = g_array_new(false, false, sizeof(Tick))};
}

void cells_clear(Cells *cells) {
    plot_clear(&cells->plot);
    long_table_clear(&cells->table);
    g_array_unref(cells->wanted);
    g_ptr_array_unref(cells->categories);
    g_ptr_array_unref(cells->groups);
}

static bool over_names(const Cells *cells) {
    return cells->marks->arrangement >= ARRANGE_GROUPS;
}

// Sorting by value may have parted the places of one level.
static bool is_grouped(const GArray *keys) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const Key *key = &g_array_index(keys, Key, 0); key < &g_array_index(keys, Key, keys->len); key++)
        if (!g_hash_table_add(seen, (char *)key->title) && !g_str_equal(key[-1].title, key->title))
            return false;
    return true;
}

static void group_names(Cells *cells, Axis *axis) {
    const GArray *keys = cells->table.x.keys;
    const Key *first = &g_array_index(keys, Key, 0);
    for (size_t i = 0; i < cells->categories->len; i++) {
        g_ptr_array_add(cells->groups, i < keys->len ? (char *)first[i].title : "");
        if (i < keys->len)
            cells->categories->pdata[i] = (char *)first[i].pattern_title;
    }
    axis->groups = cells->groups;
    if (first->heading && first->pattern_heading)
        axis->quantity = figure_text(cells->plot.figure, "%s, by %s", first->pattern_heading, first->heading);
    else if (first->heading || first->pattern_heading)
        axis->quantity = first->heading ? first->heading : first->pattern_heading;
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
    if (table->x.factors->len + table->x.by_metric == 2 && is_grouped(table->x.keys))
        group_names(cells, &axis);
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

static Datum place_datum(Cells *cells, const Entry *entry, const Axis *axis) {
    const Style *style = &cells->table.drawing->figure->style;
    Datum datum = entry->datum;
    datum.x = x_of(cells, entry);
    if (isnan(datum.x + datum.y)) {
        bool measured = entry_change(&cells->table, entry)->other && !isnan(datum.x);
        *(measured ? &cells->unmatched : &cells->missing) += 1;
    }
    bool no_place = (style->log_x && datum.x <= 0) || (axis->log && datum.y <= 0);
    cells->unplaced += no_place;
    if (isnan(datum.x) || no_place)
        return datum_at(style->log_x && datum.x <= 0 ? NAN : datum.x, NAN);
    datum.reading = long_table_reading(&cells->table, &datum, axis);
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
    const char *level = g_array_index(table->series.keys, Key, trace->series).name;
    const GeometricMean *mean =
        pivot_mean(table->pivot, level, panel ? table->drawing->facets->pdata[trace->facet] : NULL,
                   g_array_index(table->metrics, size_t, trace->tier));
    double x = cells->categories->len - 1.0;
    Datum datum = mean ? datum_of_ratio(x, &mean->contrast) : datum_at(x, NAN);
    datum.is_baseline = g_str_equal(level, table->pivot->baseline_level);
    if (datum.is_baseline)
        datum.y = 1;
    g_array_append_val(trace->data, datum);
}

// Whether the series could have every place of a panel: not if it repeats the x axis or the panels.
static bool spans_panel(const LongTable *table) {
    FOR_EACH (Factor, factor, table->series.factors)
        if (g_ptr_array_find(table->x.factors, factor, NULL))
            return false;
    return !(table->series.by_metric && table->x.by_metric);
}

static const Axis *axis_of(const Cells *cells, const Trace *trace) {
    const Tier *tier = &g_array_index(cells->plot.tiers, Tier, trace->tier);
    return trace->on_right ? &tier->right : &tier->y;
}

// `entries` are those of its panel. A place that only other panels have is no gap in a line.
static void gather(Cells *cells, Trace *trace, const GPtrArray *entries) {
    const LongTable *table = &cells->table;
    g_autofree bool *filled = g_new0(bool, table->x.titles->len);
    FOR_EACH (Entry, entry, entries) {
        if (entry_series(table, entry) != trace->series)
            continue;
        Datum datum = place_datum(cells, entry, axis_of(cells, trace));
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
    if (cells->closes_with_mean && !trace->on_right)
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

// With an axis at the right, the legend must say which marks belong to it.
static void give_ink(Cells *cells, Trace *trace, size_t scale) {
    const LongTable *table = &cells->table;
    Plot *plot = &cells->plot;
    const Measure *measure = pivot_metric(table->pivot, g_array_index(table->metrics, size_t, scale));
    bool two_axes = g_array_index(plot->tiers, Tier, trace->tier).right.quantity != NULL;
    const char *side =
        figure_text(plot->figure, "%s (%s)", measure->label, trace->on_right ? "right" : "left");
    if (channel_is_used(&table->series)) {
        plot_key(plot, trace, g_array_index(table->series.keys, Key, trace->series));
        if (!trace->on_right)
            return;
        trace->ink.dash = DASH_DOTTED;
        trace->ink.fill = (Colour){WHITE, 1};
        Ink plain = trace->ink;
        plain.stroke.rgb = BLACK;
        legend_add(plot->figure->legend, SWATCH_MARKED_LINE, plain, side);
        return;
    }
    size_t index = trace->on_right;
    guint32 rgb = plot_colour(plot, measure->name, colour_for_series(index));
    if (plot->figure->style.grey)
        rgb = grey_for_series(0, trace->marks->swatch == SWATCH_AREA);
    trace->ink = trace->marks->ink(rgb, index);
    if (two_axes)
        plot_key_with(plot, trace, side, trace->ink);
}

static void add_traces(Cells *cells, Trace model, size_t scale, const GArray *drawn, size_t across) {
    const LongTable *table = &cells->table;
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (size_t i = 0; i < table->entries->len; i++) {
        Entry *entry = long_table_entry(table, i);
        if (entry->tier == scale && entry->facet == model.facet && entry_has_place(table, entry))
            g_ptr_array_add(entries, entry);
    }
    for (size_t slot = 0; slot < drawn->len; slot++) {
        Trace trace = model;
        trace.series = g_array_index(drawn, size_t, slot);
        trace.data = g_array_new(false, false, sizeof(Datum));
        give_ink(cells, &trace, scale);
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

static bool are_too_many(const GArray *keys) {
    for (size_t i = 0; keys->len > MOST_SERIES && i < keys->len; i++) {
        const Key *key = &g_array_index(keys, Key, i);
        if ((isnan(key->shade) && key->hue >= MOST_SERIES) || key->pattern >= MOST_SERIES)
            return true;
    }
    return false;
}

static void add_tiers(Cells *cells, const GArray *drawn, size_t across) {
    static const Marks right_marks = {.arrangement = ARRANGE_LINES,
                                      .swatch = SWATCH_MARKED_LINE,
                                      .ink = ink_for_series,
                                      .draw = trace_draw_line};
    const GArray *scales = cells->table.scales;
    bool several = scales->len > 1 && !g_array_index(scales, Scale, 1).on_right;
    for (size_t i = 0; i < scales->len; i++) {
        const Scale *scale = &g_array_index(scales, Scale, i);
        double usual = several ? 0.75 : 1;
        if (scale->on_right)
            g_array_index(cells->plot.tiers, Tier, 0).right =
                axis_from_zero(scale->label, scale->unit, false);
        else
            plot_add_tier(&cells->plot, make_y_axis(cells, scale), scale->weight > 0 ? scale->weight : usual);
    }
    for (size_t i = 0; i < scales->len; i++) {
        Trace model = {.marks = cells->marks, .tier = i, .width = GROUP_WIDTH / (double)across};
        if (g_array_index(scales, Scale, i).on_right)
            model = (Trace){.marks = &right_marks, .on_right = true};
        for (; model.facet < facet_count(cells->table.drawing); model.facet++)
            add_traces(cells, model, i, drawn, across);
    }
}

bool cells_add_panels(Cells *cells, GError **error) {
    const LongTable *table = &cells->table;
    Drawing *drawing = table->drawing;
    Figure *figure = drawing->figure;
    if (are_too_many(table->series.keys))
        return FAIL(error,
                    "%s has %u levels, and more than %d series cannot be told apart; use --panel, or keep "
                    "fewer with --where",
                    channel_name(&table->series, figure, &table->study->plan.query),
                    table->series.titles->len, MOST_SERIES);
    bool grouped = cells->marks->arrangement == ARRANGE_GROUPS;
    cells->closes_with_mean =
        grouped && table->pivot->means->len && table->x.titles->len > 1 && !table->x.by_metric;
    g_autoptr(GArray) drawn = choose_series(cells);
    size_t across = grouped && spans_panel(table) ? MAX(drawn->len, 1) : 1;
    Axis x = make_x_axis(cells);
    add_tiers(cells, drawn, across);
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
        if (panel->twin)
            axis_pad(&panel->twin->y, 0.02);
        // Bars stand on a power of ten well under the lowest, which would else have no height.
        if (panel->y.log && cells->marks->draw == trace_draw_bars)
            axis_widen(&panel->y, pow(10, floor(log10(panel->y.least / 1.5))));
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
    for (size_t t = 0; t < cells->plot.tiers->len; t++) {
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
