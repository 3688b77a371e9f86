// One row per run, for a data frame.
#pragma once

#include "cli/present/render/document.h"
#include "stats/experiment/results.h"

// The table "runs": each run's name, factors and metrics.
void lay_out_run_rows(Document *document, const Results *results);
