// Values and names beside marks. One that finds no free place is left out, and counted.
#pragma once

#include "plot/layout/series.h"

typedef struct {
    GArray *taken; // Box: what a note must not cover
    size_t left_out;
} Notes;

Notes notes_new(void);
// Warns of those that were left out.
void notes_finish(Notes *notes, Figure *figure);

// Keeps notes off the markers of an array of Datum, and with `joined`, off the line through them.
void notes_avoid_points(Notes *notes, const Figure *figure, const Panel *panel, const GArray *data,
                        bool joined);
void notes_avoid_line(Notes *notes, Point from, Point to);
// Keeps them off the text that was drawn last.
void notes_avoid_text(Notes *notes, const Scene *scene);

// Each point's name, or its value if it has none.
void note_points(Notes *notes, Figure *figure, const Panel *panel, const GArray *data);
// Each bar's value above it: upright, or `turned` to read upwards.
void note_bars(Notes *notes, Figure *figure, const Panel *panel, const GArray *data, bool turned);
// Each part's size within it, for stacked bars of this width.
void note_parts(Notes *notes, Figure *figure, const Panel *panel, const GArray *data, double width);
