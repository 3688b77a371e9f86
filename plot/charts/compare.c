// Groups in rows: every run, the mean with its interval, and the change. A panel per metric.
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/long_table.h"
#include "stats/experiment/comparison.h"

// With more groups, the figures move from under each row to a column beside it.
#define MOST_ROOMY 6

static bool is_roomy(const LongTable *table) {
    const Style *style = &table->drawing->figure->style;
    return (double)pivot_cell_count(table->pivot) <=
           (style->height > 0 ? style->height / style->font_size / 9 : MOST_ROOMY);
}

static void choose_metrics(LongTable *table) {
    bool chosen = table->study->plan.query.names->len > 0;
    FOR_EACH (Aggregate, aggregate, pivot_cell(table->pivot, table->pivot->reference)->aggregates)
        if (chosen || table->metrics->len == 0 ||
            (g_str_equal(aggregate->name, "duration") && is_roomy(table)))
            long_table_add_metric(table, pivot_find_metric(table->pivot, aggregate->name));
}

static const Entry *entry_at(const LongTable *table, size_t tier, size_t row) {
    return long_table_entry(table, tier * pivot_cell_count(table->pivot) + pivot_group(table->pivot, row));
}

static Phrase describe_change(const LongTable *table, const Entry *entry) {
    const Change *change = entry_change(table, entry);
    const Contrast *contrast = &change->contrast;
    if (!change->baseline || isnan(contrast->ratio))
        return (Phrase){""};
    const char *doubt = change_is_tested(change) && !change_is_significant(change) ? " n.s." : "";
    if (!change_is_tested(change) || !is_roomy(table))
        return phrase("%s%s", quantity_change(contrast->ratio).text, doubt);
    return phrase("%s [%s, %s]%s", quantity_change(contrast->ratio).text, quantity_change(contrast->low).text,
                  quantity_change(contrast->high).text, doubt);
}

// Names too long for the axis move to the legend, and letters stand for them.
static GPtrArray *name_rows(const LongTable *table) {
    Figure *figure = table->drawing->figure;
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    bool keyed = false;
    FOR_EACH (Cell, group, table->study->results->cells) {
        g_auto(GStrv) lines = scene_wrap(figure->scene, group->title, figure_row_name_width(figure), 3);
        keyed |= g_strv_length(lines) > (is_roomy(table) ? 2U : 1U);
    }
    while (rows->len < pivot_cell_count(table->pivot)) {
        const char *title = pivot_cell(table->pivot, pivot_group(table->pivot, rows->len))->title;
        Phrase key = rows->len < 26 ? phrase("%c", 'A' + rows->len) : phrase("%u", rows->len + 1);
        if (keyed)
            legend_add(figure->legend, SWATCH_NONE, (Ink){.width = 0},
                       figure_text(figure, "%s: %s", key.text, title));
        bool hidden = !entry_has_place(table, entry_at(table, 0, rows->len));
        g_ptr_array_add(rows, g_strdup(hidden ? " " : keyed ? key.text : title));
    }
    return rows;
}

static void plan_panel(const LongTable *table, size_t tier) {
    Figure *figure = table->drawing->figure;
    Panel *panel = figure_add_panel(figure, 0, 0);
    panel->x = axis_empty(g_array_index(table->scales, Scale, tier).label,
                          g_array_index(table->scales, Scale, tier).unit);
    panel->x.log = figure->style.log_x;
    panel->rows = name_rows(table);
    panel->row_lines = is_roomy(table) ? 2.7 : 1.35;
    panel->row_anchor = is_roomy(table) ? 0.4 : 0.5;
    for (size_t row = 0; row < panel->rows->len; row++) {
        const Entry *entry = entry_at(table, tier, row);
        const Aggregate *aggregate = entry_change(table, entry)->other;
        for (size_t i = 0; aggregate && i < aggregate->count; i++)
            axis_include(&panel->x, aggregate->values[i]);
        axis_include(&panel->x, entry->datum.low);
        axis_include(&panel->x, entry->datum.high);
        double width = scene_text_width(figure->scene, describe_change(table, entry).text) +
                       figure->scene->font_size / 2;
        if (!is_roomy(table))
            figure->right_margin = fmax(figure->right_margin, width);
    }
    // No point sits on the axis's end.
    axis_pad(&panel->x, 0.03);
}

static void label_row(const LongTable *table, const Panel *panel, const Entry *entry, double y) {
    Figure *figure = table->drawing->figure;
    Scene *scene = figure->scene;
    const Datum *datum = &entry->datum;
    Phrase change = describe_change(table, entry);
    if (!is_roomy(table)) {
        scene_text(scene, change.text, panel->area.x + panel->area.width + figure->right_margin,
                   y - scene->line / 2, 1);
        return;
    }
    Phrase mean = quantity_with_error(datum->y, datum->high - datum->y,
                                      fmax(fabs(panel->x.low), fabs(panel->x.high)), panel->x.unit);
    g_autofree char *both = g_strconcat(mean.text, *change.text ? ": " : "", change.text, NULL);
    double room = panel->area.width - 4 * scene->pen;
    g_auto(GStrv) lines = scene_wrap(
        scene, scene_text_width(scene, both) <= room || !*change.text ? both : change.text, room, 1);
    double half = scene_text_width(scene, lines[0]) / 2, left = panel->area.x + 3 * scene->pen;
    scene_text(scene, lines[0],
               fmin(fmax(panel_x(panel, datum->y), left + half), panel->area.x + panel->area.width - half),
               y + 0.33 * scene->line, 0.5);
}

static guint32 colour_of(const LongTable *table, const Cell *cell) {
    Figure *figure = table->drawing->figure;
    const Factor *factor = table->pivot->baseline;
    if (figure->style.grey)
        return BLACK;
    if (!factor || !levels_get(cell->levels, factor->name))
        return BLUE;
    g_autoptr(GPtrArray) factors = array_of(factor);
    Key key = key_of_levels(figure, table->pivot->results->query, factors, cell->levels);
    return key_colour(&key, &figure->style, table->pivot->results->query);
}

static void draw_row(const LongTable *table, size_t tier, size_t row) {
    Figure *figure = table->drawing->figure;
    const Panel *panel = figure->panels->pdata[tier];
    const Entry *entry = entry_at(table, tier, row);
    const Aggregate *aggregate = entry_change(table, entry)->other;
    if (!aggregate || !entry_has_place(table, entry))
        return;
    double height = panel_row_height(panel), y = panel->area.y + ((double)row + panel->row_anchor) * height;
    Box box = {panel->area.x, panel->area.y + (double)row * height, panel->area.width, height};
    figure->scene->owner.cell = entry->datum.cell;
    const Cell *cell = pivot_cell(table->pivot, entry->cell);
    Drawn drawn = {NULL, NULL, panel->x.quantity, panel->x.unit,    cell->title,
                   NAN,  NAN,  entry->datum.y,    entry->datum.low, entry->datum.high};
    g_array_append_val(figure->drawn, drawn);
    scene_spot(figure->scene, box, NULL, long_table_reading(table, &entry->datum, &panel->x));
    guint32 colour = colour_of(table, cell);
    for (size_t i = 0; i < aggregate->count; i++) {
        // Runs fan out above the mean in their order, so that equal values stay countable.
        double lift = height * (is_roomy(table) ? 0.15 + 0.2 * (double)i / (double)aggregate->count : 0.3);
        if (!isnan(aggregate->values[i]))
            draw_marker(figure, panel, (Point){panel_x(panel, aggregate->values[i]), y - lift}, row > 0, 1.3,
                        ink_line(colour, 0.5, DASH_SOLID));
    }
    draw_interval(figure, panel, y, entry->datum.low, entry->datum.high, true,
                  ink_line(colour, 1, DASH_SOLID));
    draw_marker(figure, panel, (Point){panel_x(panel, entry->datum.y), y}, row > 0, 2.2, ink_fill(colour, 1));
    label_row(table, panel, entry, y);
    figure->scene->owner = (Owner){0};
}

static void write_caption(const LongTable *table) {
    const Pivot *pivot = table->pivot;
    GString *caption = table->drawing->figure->caption;
    size_t fewest = 0, most = 0;
    pivot_count_runs(pivot, &fewest, &most);
    g_string_printf(caption,
                    "Open marks are single runs (n = %s per group); filled marks and bars are means with "
                    "95%% t intervals.",
                    count_range(fewest, most).text);
    if (pivot_cell_count(pivot) > 1)
        g_string_append_printf(caption,
                               " Changes are ratios of geometric means against %s%s; n.s. marks one that is "
                               "not significant at the "
                               "5%% level (%s test on logarithms, with Holm's correction).",
                               pivot_cell(pivot, pivot->reference)->title,
                               is_roomy(table) ? ", with unadjusted 95% intervals" : "",
                               pivot_has_pairs(pivot) ? "a paired t" : "Welch's");
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    Figure *figure = drawing->figure;
    g_autoptr(Pivot) pivot = pivot_of_groups(study->results, mapping->baseline, error);
    if (!pivot)
        return false;
    g_auto(LongTable) table = long_table_new(study, drawing);
    table.median = false;
    long_table_adopt(&table, pivot, NULL);
    choose_metrics(&table);
    if (table.metrics->len == 0)
        return FAIL(error, "the first group gives no metric to draw; choose an event with --metric");
    if (!long_table_fill(&table, error))
        return false;
    legend_add(figure->legend, SWATCH_MARKER, ink_line(BLACK, 0.5, DASH_SOLID), "Run");
    legend_add(figure->legend, SWATCH_MARKER, ink_fill(BLACK, 1), "Mean with 95% CI");
    for (size_t tier = 0; tier < table.scales->len; tier++)
        plan_panel(&table, tier);
    if (!figure_lay_out(figure, error))
        return false;
    for (size_t tier = 0; tier < table.scales->len; tier++)
        for (size_t row = 0; row < pivot_cell_count(pivot); row++)
            draw_row(&table, tier, row);
    figure_finish(figure);
    write_caption(&table);
    caption_treatment(figure, study);
    return true;
}

const Chart compare_chart = {.name = "compare", .view = VIEW_GROUPS, .draw = draw};
