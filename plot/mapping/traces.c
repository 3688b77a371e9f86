#include "plot/mapping/traces.h"

#include "ingest/base/text.h"
#include "plot/layout/marks.h"

#define GROUP_WIDTH 0.78

Plot plot_new(const Marks *marks, Study *study, Drawing *drawing) {
    return (Plot){.table = long_table_new(study, drawing),
                  .marks = marks,
                  .traces = g_array_new(false, false, sizeof(Trace)),
                  .categories = g_ptr_array_new(),
                  .wanted = g_array_new(false, false, sizeof(Tick))};
}

void plot_clear(Plot *plot) {
    for (size_t i = 0; i < plot->traces->len; i++)
        g_array_unref(plot_trace(plot, i)->data);
    g_array_unref(plot->traces);
    g_array_unref(plot->wanted);
    g_ptr_array_unref(plot->categories);
    long_table_clear(&plot->table);
}

static bool over_names(const Plot *plot) {
    return plot->marks->arrangement >= ARRANGE_GROUPS;
}

static Axis make_x_axis(Plot *plot) {
    const LongTable *table = &plot->table;
    Figure *figure = table->drawing->figure;
    const Query *query = &table->study->plan.query;
    const Factor *factor = channel_factor(&table->x);
    if (table->x_metric != SIZE_MAX) {
        const Measure *measure = pivot_metric(table->pivot, table->x_metric);
        return axis_from_zero(axis_name(figure, query, measure->label), measure->unit, figure->style.log_x);
    }
    if (factor && factor->numeric && !over_names(plot))
        return factor_axis(figure, query, factor, plot->wanted);
    // Names such as those of groups say what they are.
    bool titled = factor && (factor->numeric || query_label(query, factor->name) != factor->name ||
                             !g_str_equal(factor->name, FACTOR_GROUP));
    Axis axis = axis_empty(titled ? axis_name(figure, query, factor->name) : "", "1");
    g_ptr_array_extend(plot->categories, table->x.titles, NULL, NULL);
    if (plot->closes_with_mean)
        g_ptr_array_add(plot->categories, (char *)query_label(query, "Geomean"));
    axis.categories = plot->categories;
    return axis;
}

static double x_of(const Plot *plot, const Entry *entry) {
    const LongTable *table = &plot->table;
    double x = (double)entry_x(table, entry);
    if (table->x_metric != SIZE_MAX)
        return entry->datum.x;
    if (plot->categories->len)
        return x;
    const Factor *factor = channel_factor(&table->x);
    return factor_number(factor, levels_get(pivot_cell(table->pivot, entry->cell)->levels, factor->name));
}

static Datum place_datum(Plot *plot, const Entry *entry) {
    const Style *style = &plot->table.drawing->figure->style;
    Datum datum = entry->datum;
    datum.x = x_of(plot, entry);
    if (isnan(datum.x + datum.y)) {
        bool measured = entry_change(&plot->table, entry)->other && !isnan(datum.x);
        *(measured ? &plot->unmatched : &plot->missing) += 1;
    }
    bool no_place = (style->log_x && datum.x <= 0) || (style->log_y && datum.y <= 0);
    plot->unplaced += no_place;
    if (isnan(datum.x) || no_place)
        return datum_at(style->log_x && datum.x <= 0 ? NAN : datum.x, NAN);
    return datum;
}

static int compare_data(const void *a, const void *b) {
    double left = ((const Datum *)a)->x, right = ((const Datum *)b)->x;
    if (isnan(left) || isnan(right))
        return !isnan(left) - !isnan(right);
    return (left > right) - (left < right);
}

static void add_mean(const Plot *plot, Trace *trace) {
    const LongTable *table = &plot->table;
    const Factor *panel = table->drawing->panel;
    const char *level = channel_factor(&table->series)->levels->pdata[trace->series];
    const GeometricMean *mean =
        pivot_mean(table->pivot, level, panel ? panel->levels->pdata[trace->facet] : NULL,
                   g_array_index(table->metrics, size_t, trace->tier));
    double x = plot->categories->len - 1.0;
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
static void gather(Plot *plot, Trace *trace, const GPtrArray *entries) {
    const LongTable *table = &plot->table;
    g_autofree bool *filled = g_new0(bool, table->x.titles->len);
    FOR_EACH (Entry, entry, entries) {
        if (entry_series(table, entry) != trace->series)
            continue;
        Datum datum = place_datum(plot, entry);
        g_array_append_val(trace->data, datum);
        filled[entry_x(table, entry)] = true;
    }
    if (plot->marks->arrangement == ARRANGE_POINTS || table->x_metric != SIZE_MAX)
        return;
    bool elsewhere =
        trace->data->len == 0 && g_ptr_array_find(table->series.factors, table->drawing->panel, NULL);
    FOR_EACH (Entry, entry, entries) {
        if (filled[entry_x(table, entry)] || elsewhere || !spans_panel(table))
            continue;
        Datum gap = datum_at(x_of(plot, entry), NAN);
        g_array_append_val(trace->data, gap);
        filled[entry_x(table, entry)] = true;
        plot->missing++;
    }
    g_array_sort(trace->data, compare_data);
    if (plot->closes_with_mean)
        add_mean(plot, trace);
}

// The places of the series that have anything to draw.
static GArray *choose_series(Plot *plot) {
    const LongTable *table = &plot->table;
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
        plot->empty_series++;
        warnings_add(table->drawing->warnings, WARN_MISSING_CELL,
                     "%s gives nothing that is drawn, and is left out",
                     (char *)table->series.titles->pdata[series]);
    }
    return drawn;
}

static void add_traces(Plot *plot, Trace model, const GArray *drawn, size_t across) {
    const LongTable *table = &plot->table;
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
        trace.ink = plot->marks->ink(&table->drawing->figure->style, trace.series);
        gather(plot, &trace, entries);
        for (size_t i = 0; across > 1 && i < trace.data->len; i++)
            g_array_index(trace.data, Datum, i).x +=
                GROUP_WIDTH * (((double)slot + 0.5) / (double)across - 0.5);
        panel_include(trace.panel, trace.data);
        g_array_append_val(plot->traces, trace);
    }
}

static Axis make_y_axis(const Plot *plot, const Tier *tier) {
    Figure *figure = plot->table.drawing->figure;
    const char *label = tier->ratios && plot->table.drawing->pivot
                            ? figure_text(figure, "%s ratio", tier->label)
                            : tier->label;
    Axis axis = axis_empty(label, tier->ratios ? "1" : tier->unit);
    axis.log = figure->style.log_y;
    // To cut the foot off a bar is to cut data.
    if (!plot->marks->off_zero)
        (plot->marks->draw == trace_draw_bars ? axis_include : axis_widen)(&axis, 0);
    return axis;
}

static void add_legend(const Plot *plot, const GArray *drawn) {
    const Marks *marks = plot->marks;
    Figure *figure = plot->table.drawing->figure;
    for (size_t slot = 0; channel_is_used(&plot->table.series) && slot < drawn->len; slot++) {
        size_t series = g_array_index(drawn, size_t, slot);
        Ink ink = marks->ink(&figure->style, series);
        legend_add(figure->legend, marks->swatch, marks->swatch == SWATCH_MARKER ? ink_for_marker(ink) : ink,
                   plot->table.series.titles->pdata[series]);
        legend_name_series(figure->legend, series);
    }
}

bool plot_add_panels(Plot *plot, GError **error) {
    const LongTable *table = &plot->table;
    Drawing *drawing = table->drawing;
    Figure *figure = drawing->figure;
    if (table->series.titles->len > MOST_SERIES)
        return FAIL(error,
                    "%s has %u levels, and more than %d series cannot be told apart; use --panel, or keep "
                    "fewer with --where",
                    channel_name(&table->series, figure, &table->study->plan.query),
                    table->series.titles->len, MOST_SERIES);
    bool grouped = plot->marks->arrangement == ARRANGE_GROUPS;
    plot->closes_with_mean =
        grouped && table->pivot->means->len && table->x.titles->len > 1 && !table->x.by_metric;
    g_autoptr(GArray) drawn = choose_series(plot);
    size_t across = grouped && spans_panel(table) ? MAX(drawn->len, 1) : 1,
           facets = facet_count(drawing->panel);
    Axis x = make_x_axis(plot);
    // A value that reads upwards takes a little less than a line.
    double least = (figure->style.annotate ? 1.1 * figure->scene->font_size : 4.0) * (double)across;
    size_t named = plot->marks->off_zero && !over_names(plot) ? 0 : plot->categories->len;
    figure_wrap(figure, facets, table->tiers->len,
                fmax((double)named * fmax(1.45 * figure->scene->line, least),
                     named ? 0 : plot->marks->least_width * figure->style.font_size));
    double room = (figure->style.width / (double)figure->columns - 5 * figure->style.font_size) *
                  GROUP_WIDTH / (double)(MAX(named, 1) * across);
    plot->turns_notes = room < scene_text_width(figure->scene, "0.000");
    for (size_t t = 0; t < table->tiers->len; t++) {
        const Tier *tier = &g_array_index(table->tiers, Tier, t);
        double usual = table->tiers->len > 1 ? 0.75 : 1;
        Axis y = make_y_axis(plot, tier);
        for (size_t facet = 0; facet < facets; facet++) {
            Panel *panel = facet_add_panel(drawing, &table->study->plan.query, facet, t,
                                           tier->weight > 0 ? tier->weight : usual);
            panel->x = x;
            panel->y = y;
            add_traces(
                plot,
                (Trace){.panel = panel, .tier = t, .facet = facet, .width = GROUP_WIDTH / (double)across},
                drawn, across);
            // No marker sits on an axis's end.
            axis_pad(&panel->x, 0.04);
            axis_pad(&panel->y, plot->marks->arrangement == ARRANGE_STACKS ? 0 : 0.02);
        }
    }
    add_legend(plot, drawn);
    return true;
}

// Where --peak gives levels their own, each panel shows those of its runs.
static void add_peaks(const Plot *plot, size_t tier) {
    const LongTable *table = &plot->table;
    Figure *figure = table->drawing->figure;
    const Query *query = &table->study->plan.query;
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        const Row *row = cell_row(pivot_cell(table->pivot, entry->cell), 0);
        if (entry->tier != tier || !entry_has_place(table, entry) || !(row->peak.rate > 0))
            continue;
        const Panel *panel = figure->panels->pdata[tier * facet_count(table->drawing->panel) + entry->facet];
        const LevelPeak *own = query_level_peak(query, row->levels);
        Guide guide = {
            .quantity = panel->y.quantity,
            .value = row->peak.rate,
            .title = query->level_peaks->len ? panel->title : NULL,
            .ink = ink_line(BLACK, 0.75,
                            own ? (Dash)(1 + (own - &g_array_index(query->level_peaks, LevelPeak, 0) + 1) % 3)
                                : DASH_DASHED)};
        bool known = false;
        for (size_t g = 0; g < figure->guides->len; g++) {
            const Guide *other = &g_array_index(figure->guides, Guide, g);
            known |=
                guide_is_in(other, panel) && (other->value == guide.value || query->level_peaks->len == 0);
        }
        if (known)
            continue;
        guide.label = figure_text(figure, "%s%s%s", own ? query_label(query, own->level) : "",
                                  own ? ": " : "", peak_label(&row->peak).text);
        g_array_append_val(figure->guides, guide);
    }
}

void plot_add_guides(Plot *plot) {
    const LongTable *table = &plot->table;
    Figure *figure = table->drawing->figure;
    for (size_t t = 0; t < table->tiers->len; t++) {
        const char *metric = pivot_metric(table->pivot, g_array_index(table->metrics, size_t, t))->name;
        if (g_array_index(table->tiers, Tier, t).ratios) {
            if (table->drawing->pivot)
                figure_add_guide(figure, figure->panels->pdata[t * facet_count(table->drawing->panel)], 1, "",
                                 DASH_SOLID);
        } else if (text_is_one_of(metric, "bandwidth|bandwidth.read") &&
                   g_str_equal(g_array_index(table->tiers, Tier, t).unit, "B/s")) {
            add_peaks(plot, t);
        }
    }
}

static void add_spots(const Plot *plot, const Trace *trace) {
    Scene *scene = plot->table.drawing->figure->scene;
    const Panel *panel = trace->panel;
    double reach = 4 * scene->pen;
    for (size_t i = 0; i < trace->data->len; i++) {
        const Datum *datum = &g_array_index(trace->data, Datum, i);
        if (!datum->cell || !(datum->y >= panel->y.low && datum->y <= panel->y.high))
            continue;
        Box box = {panel_x(panel, datum->x) - reach, panel_y(panel, datum->y) - reach, 2 * reach, 2 * reach};
        if (plot->marks->draw == trace_draw_bars) {
            double end = panel_y(panel, datum->y), base = panel_y(panel, fmax(datum->base, panel->y.low));
            box.x = panel_x(panel, datum->x - trace->width / 2);
            box = (Box){box.x, fmin(end, base), panel_x(panel, datum->x + trace->width / 2) - box.x,
                        fmax(fabs(base - end), reach)};
        }
        long_table_spot(&plot->table, datum, &panel->y, box);
    }
}

void plot_draw_traces(const Plot *plot) {
    Figure *figure = plot->table.drawing->figure;
    FOR_EACH (Panel, panel, figure->panels) {
        double edge = panel_x(panel, plot->categories->len - 1.5);
        if (plot->closes_with_mean)
            scene_line(figure->scene, (Point){edge, panel->area.y},
                       (Point){edge, panel->area.y + panel->area.height},
                       ink_line(MID_GREY, 0.5, DASH_DOTTED));
    }
    for (size_t i = 0; i < plot->traces->len; i++) {
        figure->scene->owner = (Owner){.trace = i + 1};
        plot->marks->draw(figure, plot_trace(plot, i));
        add_spots(plot, plot_trace(plot, i));
    }
    figure->scene->owner = (Owner){0};
}

void trace_draw_line(Figure *figure, const Trace *trace) {
    draw_line(figure, trace->panel, trace->data, trace->ink);
}

void trace_draw_points(Figure *figure, const Trace *trace) {
    draw_points(figure, trace->panel, trace->data, trace->ink);
}

void trace_draw_bars(Figure *figure, const Trace *trace) {
    draw_bars(figure, trace->panel, trace->data, trace->width, trace->ink);
}
