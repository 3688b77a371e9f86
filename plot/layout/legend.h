// The legend: entries in aligned columns, in parts that may each have a heading.
#pragma once

#include "plot/canvas/scene.h"

typedef enum { SWATCH_LINE, SWATCH_AREA, SWATCH_MARKER, SWATCH_MARKED_LINE, SWATCH_NONE } Swatch;
// Series are told apart by colour, and perhaps by pattern too; reference lines and the like come last.
typedef enum { LEGEND_SERIES, LEGEND_PATTERNS, LEGEND_OTHER, LEGEND_PARTS } LegendPart;

typedef struct {
    Swatch swatch;
    Ink ink;
    const char *label;
    LegendPart part;
    const char *heading; // of its part; may be NULL. It must last
    const char *level;   // "factor=level", by which a page can hide it; may be NULL. Likewise
} LegendEntry;

GArray *legend_new(void);
// An entry whose label is in its part already is left out.
void legend_add_entry(GArray *legend, LegendEntry entry);
// One that is no series.
void legend_add(GArray *legend, Swatch swatch, Ink ink, const char *label);
// Lays the entries out within the width of `frame`, and draws them if `draw`. Returns the box that they fill.
Box legend_flow(const GArray *legend, Scene *scene, Box frame, bool in_one_column, bool draw);
