// How the runs of each cell are spread: median, quartiles and whiskers.
#include "plot/charts/registry.h"
#include "plot/mapping/cells.h"

static void draw_trace(Figure *figure, const Trace *trace) {
    draw_boxes(figure, trace->panel, trace->data, trace->width, trace->ink);
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {
        .noun = "box",
        .statistic = "the median and the quartiles, with whiskers to the farthest run within 1.5 times their "
                     "distance, and a dot for each run",
        .arrangement = ARRANGE_GROUPS,
        .off_zero = true,
        .swatch = SWATCH_AREA,
        .ink = ink_for_bars,
        .draw = draw_trace};
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    cells.table.median = true;
    if (!cells_read(&cells, mapping, PLACE_ALONG_NAMES, error))
        return false;
    for (size_t i = 0; i < cells.table.entries->len; i++) {
        Entry *entry = long_table_entry(&cells.table, i);
        const Aggregate *aggregate = entry_change(&cells.table, entry)->other;
        entry->datum.values = aggregate ? aggregate->values : NULL;
        entry->datum.value_count = aggregate ? aggregate->count : 0;
    }
    return cells_draw(&cells, error);
}

const Chart box_chart = {.name = "box", .view = VIEW_CELLS, .draw = draw};
