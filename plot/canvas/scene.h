// A finished drawing as a list of paths and lines of text, which each file format then renders. Units are
// points, from the top left.
#pragma once

#include "ingest/base/warnings.h"
#include "plot/canvas/style.h"

#include <pango/pangocairo.h>

typedef struct {
    double x, y;
} Point;
typedef struct {
    double x, y, width, height;
} Box;

// Whose the things are that are being drawn, counted from 1; 0 for nobody's.
typedef struct {
    size_t cell, trace;
} Owner;

// A place that a page lets its reader choose: a mark, or an entry of the legend.
typedef struct {
    Box box;
    Owner owner;
    const char *level; // of a legend's entry, as "factor=level"; else NULL. Borrowed
    char *text;        // what it stands for
} Spot;

typedef struct {
    Owner owner;
    GArray *points; // NULL for text. A point whose x is NAN starts a new piece.
    Ink ink;
    bool closed;
    Box clip; // none if its width is 0
    char *text;
    Point origin; // where its line begins, at the top
    double length;
    double angle;  // in degrees, against the clock: at 90 it reads from bottom to top
    double anchor; // which part of the text must stay put if a viewer's font differs: 0 its start, 1 its end
} Item;

typedef struct {
    double width, height, font_size;
    double line; // the height of a line of text
    double pen;  // points per unit of Ink.width
    bool grey;
    char *font;
    PangoLayout *layout;
    GArray *items, *spots;
    Owner owner; // of what is drawn next
    Warnings *warnings;
} Scene;

Scene *scene_new(const Style *style);
void scene_free(Scene *scene);

double scene_text_width(Scene *scene, const char *text);
// Breaks text into lines of at most `width`; past `most` lines, the middle is cut out.
char **scene_wrap(Scene *scene, const char *text, double width, int most);
// `anchor` runs from 0 (the text begins at x) to 1 (it ends there). `top` is the line's.
void scene_text(Scene *scene, const char *text, double x, double top, double anchor);
// The same in white, for a dark ground.
void scene_text_white(Scene *scene, const char *text, double x, double top, double anchor);
// Reads upwards, centred on `middle`.
void scene_text_turned(Scene *scene, const char *text, double left, double middle);
// Rises to the right by `angle` degrees, and ends at `end`, half-way up its line.
void scene_text_tilted(Scene *scene, const char *text, Point end, double angle);
// The point that lies `along` the item's line of text, and `down` from its top.
Point item_point(const Item *item, double along, double down);

// How far below a line's top its baseline lies.
static inline double scene_baseline(const Scene *scene) {
    return 0.9 * scene->font_size;
}

// Takes `points`. `clip` may be NULL.
void scene_path(Scene *scene, GArray *points, Ink ink, bool closed, const Box *clip);
void scene_line(Scene *scene, Point from, Point to, Ink ink);
// The same, but broken where text stands in its way.
void scene_line_around_text(Scene *scene, Point from, Point to, Ink ink);
void scene_box(Scene *scene, Box box, Ink ink);
// Shape 0 is a circle; then come a square, a triangle, a diamond, an upturned triangle and a star.
void scene_marker(Scene *scene, Point centre, size_t shape, double radius, Ink ink);
void scene_spot(Scene *scene, Box box, const char *level, const char *text);
GArray *points_new(void);
static inline void points_add(GArray *points, double x, double y) {
    g_array_append_val(points, ((Point){x, y}));
}
