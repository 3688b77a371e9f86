// The page that all charts share: a grid of panels with aligned edges, one legend, and labelled lines.
//
// A chart adds its panels, legend and guides, calls figure_lay_out(), draws its marks, and calls
// figure_finish(). Both are in grid.h.
#pragma once

#include "plot/layout/axis.h"
#include "plot/layout/legend.h"

#define FAIL_LAYOUT(error, ...) (g_set_error(error, BWLENS_ERROR, FAULT_LAYOUT, __VA_ARGS__), false)

typedef struct Panel {
    Axis x, y;
    struct Panel *twin; // the same panel with the axis at its right as `y`; NULL for none. Owned
    size_t row, column;
    // Panels with the same number, other than 0, share that axis, and only the outer ones label it.
    size_t x_share, y_share;
    const char *title; // may be NULL
    double weight;     // its natural height, as a share of a main panel's
    double headroom;   // lines of text to keep free above `headroom_over`
    double headroom_over;
    // Instead of a y axis: named rows, from the top. Owned.
    GPtrArray *rows;
    double row_lines;  // the height of a row, in lines of text; under 1, not every row is named
    double row_anchor; // where in a row its name stands, from 0 to 1
    // Set by the layout.
    Box area;
    bool labels_x, labels_y;
} Panel;

// A labelled line across every panel of one quantity.
typedef struct {
    const char *quantity;
    double value;
    const char *label; // may be empty
    Ink ink;
    bool in_legend;    // data would run through a label beside the line
    bool vertical;     // and then the quantity is that along x
    const char *title; // it is only for the panels that have this one; NULL for all
} Guide;

// One number that a figure shows, in base units. Texts may be NULL, and numbers NAN.
typedef struct {
    const char *panel, *series, *quantity, *unit, *name;
    double x, x_end, y, low, high;
} Drawn;

// A note of --note.
typedef struct {
    const Panel *panel;
    const char *text;
    Point at; // in the axes' units
} Callout;

typedef struct {
    Style style;
    Scene *scene;
    GPtrArray *panels; // row by row
    size_t columns;
    GArray *legend, *guides, *callouts;
    GArray *drawn;           // Drawn
    bool legend_has_no_room; // inside a panel
    bool has_strip;          // a line above the first panel, for the names of phases
    double right_margin;     // that the chart fills itself
    GString *caption;
    GStringChunk *texts;
} Figure;

Figure *figure_new(const Style *style);
void figure_free(Figure *figure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Figure, figure_free)
// A text that lasts as long as the figure.
const char *figure_text(Figure *figure, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Chooses how many of `count` panels stand in a row, for `tiers` such sets, each panel at least this wide.
void figure_wrap(Figure *figure, size_t count, size_t tiers, double least_width);
// The panel at `index` of the set being added; index 0 begins a new row. Its axes have no range yet.
Panel *figure_add_panel(Figure *figure, size_t index, double weight);
void panel_add_twin(Panel *panel, Axis y);
// NULL if there is none.
Panel *figure_panel_at(const Figure *figure, size_t row, size_t column);
void figure_add_guide(Figure *figure, const Panel *panel, double value, const char *label, Dash dash);
bool guide_is_in(const Guide *guide, const Panel *panel);
// Reads the "[LABEL=]VALUE" of --hline or --vline. False if the value has no place on this axis.
bool figure_read_line(Figure *figure, const Axis *axis, const char *text, double *value, const char **label);
// Gives the axis the range of --xlim or --ylim. `text` may be NULL.
bool figure_limit(Figure *figure, Axis *axis, const char *flag, const char *text, GError **error);
// For the layout: settles each axis's range, from shares, guides and limits.
bool figure_settle_ranges(Figure *figure, GError **error);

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
    return 0.36 * figure->style.width / (double)figure->columns;
}

// Gives each panel its place, from measured text, and draws the axes around them.

// The error is FAULT_LAYOUT.
bool figure_lay_out(Figure *figure, GError **error);
// Draws the guides and the axes, over the marks.
void figure_finish(Figure *figure);
