// Fills a plot from an experiment: a long table of cells, and a trace for each series in each panel.
#pragma once

#include "plot/mapping/long_table.h"
#include "plot/mapping/plot.h"

typedef struct {
    Plot plot;
    LongTable table;
    const Marks *marks;
    GPtrArray *categories; // the names along x; empty for numbers
    GPtrArray *groups;     // as in Axis
    GArray *wanted;
    size_t missing, unplaced; // places without a figure, and figures without a place on a logarithmic axis
    size_t unmatched;         // cells without a baseline
    size_t empty_series;
    bool closes_with_mean;
} Cells;

Cells cells_new(const Marks *marks, Study *study, Drawing *drawing);
void cells_clear(Cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, cells_clear)

// Maps the study, and fills the table.
bool cells_read(Cells *cells, const Mapping *mapping, Placing placing, GError **error);
// Does all the rest.
bool cells_draw(Cells *cells, GError **error);

// Parts of that, for a chart that draws more. The first adds the traces and the panels of a filled table, and
// the second the peak or the ratio of 1.
bool cells_add_panels(Cells *cells, GError **error);
void cells_add_guides(Cells *cells);
void cells_write_caption(const Cells *cells);
// Says which runs have no place, and then what plot_end_caption() says.
void cells_end_caption(const Cells *cells);

// Stacked bars: the series of a long table, laid on top of each other.
extern const Marks stacked_marks;
// Gives each entry its base, and the drawing its shares. With `as_shares`, each bar is 100%. Parts that are
// too many to tell apart become one, "other".
bool stack_entries(LongTable *table, bool as_shares, GError **error);
