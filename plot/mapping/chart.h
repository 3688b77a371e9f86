// What a chart is: one descriptor, which takes a study and a mapping and gives a finished figure.
#pragma once

#include "plot/layout/figure.h"
#include "plot/mapping/keys.h"
#include "stats/experiment/envelope.h"
#include "stats/experiment/study.h"
#include "stats/experiment/trend.h"

#define MOST_PANELS 200
// Beside a metric that is this many times as large, another lies flat on their axis.
#define UNLIKE_SIZES 100
// Stands where a factor may, to tell the chosen metrics apart.
#define METRIC_AS_FACTOR "metric"

// Which factor or metric goes where. Any text may be NULL.
typedef struct {
    const char *x, *series, *panel, *baseline, *speedup;
    const char *y, *stack; // the rows of a heat map of cells, and the parts of stacked bars
    bool share, sort;
    Band band;
    const char *right;  // a metric for an axis at the right
    const char *metric; // the only one to draw, of those chosen
    bool without_parts; // a timeline leaves those of --by to a heat map
    size_t most_rows;   // of a heat map, which then keeps the busiest; 0 for all
} Mapping;

typedef struct {
    Figure *figure; // with a suggested caption
    Pivot *pivot;   // the cells that were drawn; NULL for a chart of samples
    Trend *trend;   // for a history; else NULL
    const Factor *panel;
    GPtrArray *facets;  // the levels of that which have a panel
    Warnings *warnings; // of what was drawn; NULL if those are the runs' own
    double *shares;     // in a stack: per cell and metric of the pivot, its part of its bar; else NULL
} Drawing;

void drawing_clear(Drawing *drawing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, drawing_clear)

typedef struct {
    const char *name;
    View view;
    bool shows_verdicts; // it shows what verdicts rest on
    const char *const *needs,
        *const *uses; // metrics that it must have, and may have; each ends in NULL, or is NULL
    // Draws into `drawing->figure`, which is new.
    bool (*draw)(Study *study, const Mapping *mapping, Drawing *drawing, GError **error);
} Chart;

// A new array of the metrics that it may have. The study's query must name them before it is opened.
GPtrArray *chart_uses(const Chart *chart);
// `drawing` must be zeroed. Clear it, whether this fails or not.
bool chart_draw(const Chart *chart, Study *study, const Mapping *mapping, const Style *style,
                Drawing *drawing, GError **error);
// "5", or "3 to 5".
Phrase count_range(size_t fewest, size_t most);

// How many panels each tier has; and the one that these levels belong in, or -1.
size_t facet_count(const Drawing *drawing);
long facet_of(const Drawing *drawing, const Levels *levels);
// Adds a tier's panel for that facet, with its title and what it shares.
Panel *facet_add_panel(Drawing *drawing, const Query *query, size_t facet, size_t tier, double weight);
