// Every cell as a point: one metric against another.
#include "plot/charts/cells.h"
#include "plot/charts/registry.h"

// Points often coincide, and a pale filling lets each outline show.
static Ink ink_for_points(const Style *style, size_t index) {
    Ink ink = ink_for_series(style, index);
    ink.fill = (Colour){ink.stroke.rgb, index % 2 ? 0.05 : 0.35};
    return ink;
}

static void draw_series(Figure *figure, const Panel *panel, const GArray *data, G_GNUC_UNUSED double width,
                        Ink ink) {
    draw_points(figure, panel, data, ink);
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const MarkKind kind = {.noun = "point",
                                  .shows_all = true,
                                  .swatch = SWATCH_MARKER,
                                  .ink = ink_for_points,
                                  .draw = draw_series};
    return draw_cells(&kind, study, mapping, drawing, error);
}

const Chart scatter_chart = {.name = "scatter", .view = VIEW_CELLS, .draw = draw};
