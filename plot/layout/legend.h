// The legend stands above the panels, so it never covers data.
#pragma once

#include "plot/canvas/scene.h"

typedef enum { SWATCH_LINE, SWATCH_AREA, SWATCH_MARKER, SWATCH_MARKED_LINE, SWATCH_NONE } Swatch;

GArray *legend_new(void);
// An entry whose label is there already is left out.
void legend_add(GArray *legend, Swatch swatch, Ink ink, const char *label);
// Says that the last entry is that of this series, counted from 0.
void legend_name_series(GArray *legend, size_t series);
// Lays the entries out in rows within `frame`, and draws them if `draw`. Returns the height.
double legend_flow(const GArray *legend, Scene *scene, Box frame, bool draw);
