// From a long table to a grid of panels, with a trace in each for each series.
#pragma once

#include "plot/mapping/long_table.h"

typedef struct {
    Panel *panel;
    size_t tier, facet, series;
    GArray *data; // Datum
    double width; // the room that it has at one place
    Ink ink;
} Trace;

typedef enum {
    ARRANGE_POINTS, // in the order of the cells
    ARRANGE_LINES,  // by x; a level that only other series have is a gap
    ARRANGE_GROUPS, // side by side over named places
    ARRANGE_STACKS, // on top of each other over named places
} Arrangement;

// How a chart draws a trace.
typedef struct {
    const char *noun; // "point" or "bar"
    const char
        *statistic; // what one shows of its runs, for the caption; NULL for an estimate with its interval
    Arrangement arrangement;
    bool off_zero;      // its value axis need not begin at 0
    double least_width; // of a panel, in font sizes; 0 for the usual
    Swatch swatch;
    Ink (*ink)(const Style *style, size_t index);
    void (*draw)(Figure *figure, const Trace *trace);
} Marks;

typedef struct {
    LongTable table;
    const Marks *marks;
    GArray *traces;        // panel by panel
    GPtrArray *categories; // the names along x; empty for numbers
    GArray *wanted;
    size_t missing, unplaced; // places without a figure, and figures without a place on a logarithmic axis
    size_t unmatched;         // cells without a baseline
    size_t empty_series;
    bool closes_with_mean, turns_notes;
} Plot;

Plot plot_new(const Marks *marks, Study *study, Drawing *drawing);
void plot_clear(Plot *plot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)

// Adds the panels, the traces and the legend of a filled table. The chart may then change the axes.
bool plot_add_panels(Plot *plot, GError **error);
// The peak, or the ratio of 1.
void plot_add_guides(Plot *plot);
// After figure_lay_out().
void plot_draw_traces(const Plot *plot);

static inline Trace *plot_trace(const Plot *plot, size_t index) {
    return &g_array_index(plot->traces, Trace, index);
}

// Marks that several charts draw.
void trace_draw_line(Figure *figure, const Trace *trace);
void trace_draw_points(Figure *figure, const Trace *trace);
void trace_draw_bars(Figure *figure, const Trace *trace);
