// A line per series, through its cells.
#include "plot/charts/registry.h"
#include "plot/mapping/cells.h"

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {.noun = "point",
                                .arrangement = ARRANGE_LINES,
                                .swatch = SWATCH_MARKED_LINE,
                                .ink = ink_for_series,
                                .draw = trace_draw_line};
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    return cells_read(&cells, mapping, PLACE_ALONG_NUMBERS, error) && cells_draw(&cells, error);
}

const Chart line_chart = {.name = "line", .view = VIEW_CELLS, .draw = draw};
