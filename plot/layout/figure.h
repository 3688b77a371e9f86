// The page that all charts share: panels stacked with aligned edges, laid out from measured text.
// A chart adds its panels and legend, calls figure_lay_out(), draws its marks, and calls figure_finish().
#pragma once

#include "plot/layout/axis.h"
#include "plot/layout/legend.h"

typedef struct {
    Axis x, y;
    bool shares_x;   // it uses the x axis of the panel below, and shows no labels of its own
    double weight;   // its natural height, as a share of a main panel's
    double headroom; // lines of text to keep free above `headroom_over`
    double headroom_over;
    // Instead of a y axis: named rows, from the top. Owned.
    GPtrArray *rows;
    double row_lines;  // the height of a row, in lines of text; under 1, not every row is named
    double row_anchor; // where in a row its name stands, from 0 to 1
    Box area;          // set by figure_lay_out()
} Panel;

typedef struct {
    Style style;
    Scene *scene;
    GPtrArray *panels;
    GArray *legend;
    bool has_strip;      // a line above the first panel, for the names of phases
    double right_margin; // that the chart fills itself
    GString *caption;
} Figure;

Figure *figure_new(const Style *style);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)
// Its axes have no range yet.
Panel *figure_add_panel(Figure *figure, double weight);
// Gives the axis the range of --ylim, if there is one. figure_lay_out() does so for the first value axis.
bool figure_limit(Figure *figure, Axis *axis, GError **error);
// The errors of both are FAULT_LAYOUT.
bool figure_lay_out(Figure *figure, GError **error);
// Draws the axes, over the marks.
void figure_finish(Figure *figure);

static inline double panel_x(const Panel *panel, double value) {
    return panel->area.x + axis_place(&panel->x, value) * panel->area.width;
}
static inline double panel_y(const Panel *panel, double value) {
    return panel->area.y + (1 - axis_place(&panel->y, value)) * panel->area.height;
}
static inline double panel_row_height(const Panel *panel) {
    return panel->area.height / panel->rows->len;
}
// The widest that a row's name may be.
static inline double figure_row_name_width(const Figure *figure) {
    return 0.36 * figure->style.width;
}
