// Bars from zero, grouped over the levels of a factor.
#include "plot/charts/cells.h"
#include "plot/charts/registry.h"

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const MarkKind kind = {
        .noun = "bar", .side_by_side = true, .swatch = SWATCH_AREA, .ink = ink_for_bars, .draw = draw_bars};
    return draw_cells(&kind, study, mapping, drawing, error);
}

const Chart bar_chart = {.name = "bar", .view = VIEW_CELLS, .draw = draw};
