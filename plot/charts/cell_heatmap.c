// A metric over two factors.
#include "plot/charts/registry.h"
#include "plot/layout/colour_bar.h"
#include "plot/mapping/cells.h"

static void add_panels(Cells *cells) {
    const LongTable *table = &cells->table;
    Figure *figure = table->drawing->figure;
    const Query *query = &table->study->plan.query;
    g_ptr_array_extend(cells->categories, table->x.titles, NULL, NULL);
    figure_wrap(figure, facet_count(table->drawing), 1,
                cells->categories->len * 2.5 * figure->style.font_size);
    for (size_t facet = 0; facet < facet_count(table->drawing); facet++) {
        Panel *panel = facet_add_panel(table->drawing, query, facet, 0, 0.9);
        panel->x.quantity = axis_name(figure, query, channel_name(&table->x, figure, query));
        panel->x.categories = cells->categories;
        panel->rows = g_ptr_array_new();
        g_ptr_array_extend(panel->rows, table->series.titles, NULL, NULL);
        panel->row_lines = 1.25;
        const Key *key = &g_array_index(table->series.keys, Key, 0);
        panel->y.quantity = key->heading ? key->heading : "";
    }
}

// False if its value was wanted, and has no room.
static bool draw_entry(const LongTable *table, const Entry *entry, const Axis *scale) {
    Figure *figure = table->drawing->figure;
    const Panel *panel = figure->panels->pdata[entry->facet];
    double width = panel->area.width / table->x.titles->len, height = panel_row_height(panel);
    Box box = {panel->area.x + (double)entry_x(table, entry) * width,
               panel->area.y + (double)entry_series(table, entry) * height, width, height};
    double level = axis_place(scale, entry->datum.y);
    Ink ink = ink_line(WHITE, 0.4, DASH_SOLID);
    ink.fill = (Colour){colour_for_level(level), 1};
    scene_box(figure->scene, box, ink);
    Drawn drawn = {panel->title,
                   panel->rows->pdata[entry_series(table, entry)],
                   scale->quantity,
                   scale->unit,
                   table->x.titles->pdata[entry_x(table, entry)],
                   NAN,
                   NAN,
                   entry->datum.y,
                   entry->datum.low,
                   entry->datum.high};
    g_array_append_val(figure->drawn, drawn);
    Phrase text = axis_value_text(scale, entry->datum.y);
    if (!figure->style.annotate || scene_text_width(figure->scene, text.text) + 1 > width)
        return !figure->style.annotate;
    (level < 0.5 ? scene_text_white : scene_text)(figure->scene, text.text, box.x + width / 2,
                                                  box.y + (height - figure->scene->line) / 2, 0.5);
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {.noun = "box"};
    Figure *figure = drawing->figure;
    Mapping by_row = *mapping;
    by_row.series = mapping->y;
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    const LongTable *table = &cells.table;
    if (!mapping->y || !mapping->x)
        return FAIL(error, "a heat map of cells takes a factor for each axis; give both --x and --y");
    if (!cells_read(&cells, &by_row, PLACE_ALONG_NAMES, error))
        return false;
    const Scale *tier = &g_array_index(table->scales, Scale, 0);
    if (table->scales->len > 1)
        return FAIL(error, "a heat map has one scale of colours; choose one --metric");
    g_auto(ColourBar) colours = {.scale = axis_empty(tier->label, tier->unit)};
    if (tier->ratios)
        colours.scale = axis_empty(figure_text(figure, "%s ratio", tier->label), "1");
    for (size_t i = 0; i < table->entries->len; i++)
        if (entry_has_place(table, long_table_entry(table, i)))
            axis_include(&colours.scale, long_table_entry(table, i)->datum.y);
    add_panels(&cells);
    if (!colour_bar_plan(figure, &colours, drawing->panel != NULL, error) || !figure_lay_out(figure, error))
        return false;
    Notes notes = notes_new();
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        if (entry_has_place(table, entry) && !isnan(entry->datum.y))
            notes.left_out += !draw_entry(table, entry, &colours.scale);
    }
    notes_finish(&notes, figure);
    colour_bar_draw(figure, &colours);
    figure_finish(figure);
    cells_write_caption(&cells);
    g_string_append(figure->caption, " White is not measured.");
    cells_end_caption(&cells);
    return true;
}

const Chart cell_heatmap_chart = {.name = "heatmap", .view = VIEW_CELLS, .draw = draw};
