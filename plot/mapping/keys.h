// What tells one series from another: its colour and its pattern, which stay the same from figure to figure.
#pragma once

#include "ingest/load/filter.h"
#include "plot/layout/figure.h"
#include "stats/experiment/factor.h"

#define NO_PLACE SIZE_MAX

typedef struct {
    const char *title;           // in the legend
    const char *heading;         // that the titles stand under: a numeric factor's name; may be NULL
    const char *factor, *name;   // by which --colour knows it; `factor` may be NULL
    size_t hue;                  // NO_PLACE for the order in which the series come
    double shade;                // its place on the ramp, from 0 to 1; NAN for a colour of the palette
    const char *pattern_title;   // where a second factor gives the marker and dash; else NULL
    const char *pattern_heading; // may be NULL
    size_t pattern;
} Key;

// For a metric or a run. `name` is as the user may write it.
Key key_named(const char *title, const char *name);
// The first factor gives the colour, and the others the pattern.
Key key_of_levels(Figure *figure, const Query *query, const GPtrArray *factors, const Levels *levels);
// The series' colour, whatever it is drawn as.
guint32 key_colour(const Key *key, const Style *style, const Query *query);
// Whether --colour names it, and with which colour.
bool colour_is_chosen(const Style *style, const Query *query, const char *factor, const char *name,
                      guint32 *rgb);

// Whether --hide names this metric, run or level. `factor` may be NULL.
bool is_hidden(const Style *style, const Query *query, const char *factor, const char *name);
bool levels_are_hidden(const Style *style, const Query *query, const Levels *levels);
// Fails if a --colour cannot be read.
bool check_colours(const Style *style, GError **error);

// A factor's or a value's name as an axis shows it: its label, or else with a capital.
const char *axis_name(Figure *figure, const Query *query, const char *name);
// The title of an axis that several metrics of this unit share.
const char *shared_quantity(const char *unit);
// "flat", or "Threads = 8" for a number.
const char *level_title(Figure *figure, const Query *query, const Factor *factor, const char *level);
