// The scale of a heat map, which stands right of its panels.
#pragma once

#include "plot/layout/figure.h"

#define SHADES 64
// Boxes overlap by this many points, or a viewer shows seams between them.
#define OVERLAP 0.25

typedef struct {
    Axis scale; // the chart gives it its quantity and its range
    char **title;
} ColourBar;

void colour_bar_clear(ColourBar *colours);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColourBar, colour_bar_clear)
// Before the layout: takes --ylim for the scale, and keeps room for the bar.
bool colour_bar_plan(Figure *figure, ColourBar *colours, bool in_grid, GError **error);
void colour_bar_draw(Figure *figure, const ColourBar *colours);
