// What every chart is made of: tiers of panels, and traces in them. cells.h fills a plot from an experiment,
// and samples.h from curves over time. Inks, the legend, peaks and notes are applied here, to both.
#pragma once

#include "plot/layout/marks.h"
#include "plot/layout/notes.h"
#include "plot/layout/series.h"
#include "plot/mapping/channel.h"

typedef enum {
    ARRANGE_POINTS, // in the order of the cells
    ARRANGE_LINES,  // by x; a level that only other series have is a gap
    ARRANGE_GROUPS, // side by side over named places
    ARRANGE_STACKS, // on top of each other over named places
} Arrangement;

typedef struct Trace Trace;

// How a trace is drawn.
typedef struct {
    const char *noun; // "point" or "bar"
    const char
        *statistic; // what one shows of its runs, for the caption; NULL for an estimate with its interval
    Arrangement arrangement;
    bool off_zero;      // its value axis need not begin at 0
    double least_width; // of a panel, in font sizes; 0 for the usual
    Swatch swatch;
    Ink (*ink)(guint32 rgb, size_t pattern);
    void (*draw)(Figure *figure, const Trace *trace);
} Marks;

// One series in one panel: either `data` or a curve.
struct Trace {
    const Marks *marks;
    size_t tier, facet, series;
    bool on_right;
    const char *name; // of its series; may be NULL
    Ink ink;
    GArray *data; // Datum; the plot frees it
    double width; // the room that it has at one place
    Curve curve;
    const double *highs; // make a band of the curve; may be NULL
    TimeMap time;
    const Metric *metric; // that the curve is of, and its run; may be NULL
    Analysis *analysis;
    const void *context; // the chart's own
    Panel *panel;        // set by plot_add_panels()
};

// A set of panels with one y axis: one for each level of --panel.
typedef struct {
    Axis y;
    double weight; // as in Panel
    Axis right;    // it has none without a quantity
} Tier;

typedef struct {
    Study *study;
    Drawing *drawing;
    Figure *figure;
    GArray *tiers, *traces, *shades;
    GPtrArray *keys;  // the titles of the series so far
    GPtrArray *owned; // memory that lasts as long as the plot
    const Peak *peak; // the one that the caption names; NULL for none
    bool turns_notes; // values on bars read upwards
} Plot;

Plot plot_new(Study *study, Drawing *drawing);
void plot_clear(Plot *plot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)

// These come first. The first returns the tier's number, and the pointer of the second lasts until the next.
size_t plot_add_tier(Plot *plot, Axis y, double weight);
Trace *plot_add_trace(Plot *plot, Trace trace);
// Gives the trace the ink of this series, and the series its entry in the legend.
void plot_key(Plot *plot, Trace *trace, Key key);
// For a trace that is alone: its colour, if --colour names it; else `usual`.
guint32 plot_colour(const Plot *plot, const char *name, guint32 usual);
// The same for a series whose look is the chart's own.
void plot_key_with(Plot *plot, Trace *trace, const char *title, Ink ink);
// Shades a stretch along x in every panel of a facet, or of all with NO_PLACE. `label` may be NULL.
void plot_shade(Plot *plot, size_t facet, Point stretch, Ink ink, const char *label);

// Then the panels, each with this x axis and room for its traces. The chart may change their axes.
void plot_add_panels(Plot *plot, Axis x, double least_width);
// A line at the peak of runs with these levels, in a tier's panel. `value` is where it lies on that axis.
void plot_add_peak(Plot *plot, const Panel *panel, const Peak *peak, const Levels *levels, double value);

// After figure_lay_out(): the shades and the traces.
void plot_draw_traces(const Plot *plot);
// The values of --annotate, the reference lines and the axes. `notes` knows what else is in the panels.
void plot_finish(const Plot *plot, Notes *notes);
// All three.
bool plot_draw(const Plot *plot, GError **error);
// Says how the runs were treated, and what the peak is.
void plot_end_caption(const Plot *plot);

static inline Trace *plot_trace(const Plot *plot, size_t index) {
    return &g_array_index(plot->traces, Trace, index);
}
static inline Axis *plot_axis(const Plot *plot, size_t tier) {
    return &g_array_index(plot->tiers, Tier, tier).y;
}
static inline Panel *plot_panel(const Plot *plot, size_t tier, size_t facet) {
    return plot->figure->panels->pdata[tier * facet_count(plot->drawing) + facet];
}
size_t plot_count_traces(const Plot *plot, size_t tier, size_t facet);

// Marks that several charts draw.
void trace_draw_line(Figure *figure, const Trace *trace);
void trace_draw_points(Figure *figure, const Trace *trace);
void trace_draw_bars(Figure *figure, const Trace *trace);
void trace_draw_steps(Figure *figure, const Trace *trace);
