// Every cell as a point: one metric against another.
#include "plot/charts/registry.h"
#include "plot/mapping/cells.h"

// Points often coincide, and a pale filling lets each outline show.
static Ink ink_for_points(guint32 rgb, size_t index) {
    Ink ink = ink_for_series(rgb, index);
    ink.fill = (Colour){ink.stroke.rgb, index % 2 ? 0.05 : 0.35};
    return ink;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {.noun = "point",
                                .arrangement = ARRANGE_POINTS,
                                .swatch = SWATCH_MARKER,
                                .ink = ink_for_points,
                                .draw = trace_draw_points};
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    return cells_read(&cells, mapping, PLACE_AS_POINTS, error) && cells_draw(&cells, error);
}

const Chart scatter_chart = {.name = "scatter", .view = VIEW_CELLS, .draw = draw};
