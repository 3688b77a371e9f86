// Gives each panel its place, from measured text, and draws the axes around them.
#pragma once

#include "plot/layout/figure.h"

// The error is FAULT_LAYOUT.
bool figure_lay_out(Figure *figure, GError **error);
// Draws the guides and the axes, over the marks.
void figure_finish(Figure *figure);
