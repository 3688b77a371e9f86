// A line per series, through the means of its cells.
#include "plot/charts/cells.h"
#include "plot/charts/registry.h"

static void draw_series(Figure *figure, const Panel *panel, const GArray *data, G_GNUC_UNUSED double width,
                        Ink ink) {
    draw_line(figure, panel, data, ink);
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const MarkKind kind = {
        .noun = "point", .swatch = SWATCH_MARKED_LINE, .ink = ink_for_series, .draw = draw_series};
    return draw_cells(&kind, study, mapping, drawing, error);
}

const Chart line_chart = {.name = "line", .view = VIEW_CELLS, .draw = draw};
