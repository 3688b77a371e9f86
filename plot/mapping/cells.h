// The steps that the charts of cells share, from a filled table to a finished figure with its caption.
#pragma once

#include "plot/layout/notes.h"
#include "plot/mapping/traces.h"

// Maps the study, and fills the plot's table.
bool cells_read(Plot *plot, const Mapping *mapping, Spread spread, GError **error);
// Does all the rest.
bool cells_draw(Plot *plot, GError **error);

// Parts of that, for a chart that draws more. `notes` knows what else is in the panels; this finishes them.
void cells_annotate(const Plot *plot, Notes *notes);
void cells_write_caption(const Plot *plot);
// Says which runs have no place, how the runs were treated, and what the peak is.
void cells_end_caption(const Plot *plot);
