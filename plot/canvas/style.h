// A figure's size and type, and the inks that tell series apart.
#pragma once

#include "ingest/base/base.h"

#define MAX_FIGURE_POINTS (100.0 * 72)
#define MAX_FIGURE_PIXELS 100e6

typedef enum { LEGEND_TOP, LEGEND_RIGHT, LEGEND_INSIDE, LEGEND_NONE } LegendPlace;

typedef struct {
    double width, height; // points; a height of 0 follows from the content
    double highest;       // the venue's limit
    double font_size;
    const char *font; // NULL for the default
    double dpi;
    bool grey, clock;
    const char *title, *xlabel, *ylabel; // may be NULL
    const char *xlim, *ylim;             // "LOW:HIGH" in the axis's unit, or NULL
    char **hlines, **vlines;             // each "[LABEL=]VALUE"; may be NULL
    char **colours, **hidden, **notes;   // as in --colour, --hide and --note; may be NULL
    LegendPlace legend;
    bool log_x, log_y;
    bool annotate;       // values or names stand at the marks
    bool lists_samples;  // the figure keeps the numbers of its curves too
    bool free_x, free_y; // each panel has its own range
    size_t columns;      // of panels; 0 for as many as fit
} Style;

// Sets the lengths and the font size alone. `size` is "3.5inx2in" or NULL.
bool style_set_size(Style *style, const char *preset, bool wide, const char *size, GError **error);

typedef struct {
    guint32 rgb;
    double alpha; // 0 for none
} Colour;

typedef enum { DASH_SOLID, DASH_DASHED, DASH_DOTTED, DASH_DASH_DOT, DASH_KINDS } Dash;

typedef struct {
    Colour stroke, fill;
    double width; // in lines of 1 pt at paper size
    Dash dash;
    size_t marker; // as in scene_marker()
    size_t hatch;  // over a box's fill; 0 for none
} Ink;

// Okabe and Ito's palette, which colour-blind readers can tell apart.
enum {
    BLACK = 0x000000,
    BLUE = 0x0072B2,
    VERMILION = 0xD55E00,
    GREEN = 0x009E73,
    PURPLE = 0xCC79A7,
    SKY = 0x56B4E9,
    ORANGE = 0xE69F00,
    WHITE = 0xFFFFFF,
    MID_GREY = 0x707070,
    PALE_GREY = 0xEDEDED
};

static inline Ink ink_line(guint32 rgb, double width, Dash dash) {
    return (Ink){.stroke = {rgb, 1}, .width = width, .dash = dash};
}
static inline Ink ink_fill(guint32 rgb, double alpha) {
    return (Ink){.fill = {rgb, alpha}};
}
// A series' markers have its own filling, if any; else they are solid, and hollow once the shapes come round
// again.
static inline Ink ink_for_marker(Ink line) {
    Ink ink = ink_line(line.stroke.rgb, 0.6, DASH_SOLID);
    ink.fill = line.fill.alpha > 0 ? line.fill : (Colour){line.marker < 6 ? line.stroke.rgb : WHITE, 1};
    ink.marker = line.marker;
    return ink;
}

#define MOST_SERIES 12

guint32 colour_for_series(size_t index);
// Any two patterns differ in dash or marker; and of bars, in hatching.
Ink ink_for_series(guint32 rgb, size_t pattern);
Ink ink_for_bars(guint32 rgb, size_t pattern);
// Most colours of the palette become one grey, so a figure in greys has its own.
guint32 grey_for_series(size_t index, bool filled);
#define ODD_COLOURS 4
guint32 colour_for_odd_run(size_t index);
// From 0 to 1, along viridis, whose lightness rises evenly.
guint32 colour_for_level(double level);
guint32 colour_as_grey(guint32 rgb);
// The dash's lengths in line widths. Returns how many.
int dash_pattern(Dash dash, double lengths[4]);
