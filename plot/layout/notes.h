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

// Keeps them off all that has been drawn in the panel: its text and lines, and its filled `areas`.
void notes_avoid_scene(Notes *notes, const Scene *scene, const Panel *panel, bool areas);
// Whether the box is free, and within the panel. The second then takes it.
bool notes_are_clear_of(const Notes *notes, const Panel *panel, Box box);
bool notes_claim(Notes *notes, const Panel *panel, Box box);
// Draws the lines in the nearest free place, from this ring around the point on. Returns the ring, or -1.
// `edge` gets where a line to the point would begin.
int notes_place(Notes *notes, Scene *scene, const Panel *panel, Point point, char **lines, int ring,
                Point *edge);
// Each point's name, or its value if it has none.
void note_points(Notes *notes, Figure *figure, const Panel *panel, const GArray *data);
// Each bar's value above it: upright, or `turned` to read upwards. That of a bar which the axis cuts stands
// within it, and is given without --annotate too.
void note_bars(Notes *notes, Figure *figure, const Panel *panel, const GArray *data, bool turned);
// Each part's size within it, for stacked bars of this width.
// The value of a bar that the axis cuts, under its break mark.
void note_within_bar(Scene *scene, const Panel *panel, const Datum *datum, bool turned);
void note_parts(Notes *notes, Figure *figure, const Panel *panel, const GArray *data, double width);

// The notes of --note.
void draw_callouts(Figure *figure);
// In the first free corner of any panel. False if there is none.
bool draw_legend_inside(Figure *figure);
