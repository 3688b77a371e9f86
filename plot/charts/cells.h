// What the charts of cells share: from a pivot to a grid of panels, a series in each, and a caption.
#pragma once

#include "plot/charts/estimates.h"

typedef struct {
    const char *noun;  // "point" or "bar"
    bool side_by_side; // series stand beside each other over named places, and a geometric mean closes them
    bool shows_all;    // every cell is drawn, whatever factors vary
    Swatch swatch;
    Ink (*ink)(const Style *style, size_t index);
    // `width` is the room for one series at one place.
    void (*draw)(Figure *figure, const Panel *panel, const GArray *data, double width, Ink ink);
} MarkKind;

bool draw_cells(const MarkKind *kind, Study *study, const Mapping *mapping, Drawing *drawing, GError **error);
