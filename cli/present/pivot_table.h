// The results as rows by columns for people, and as a row per figure for programs.
#pragma once

#include "cli/present/render/document.h"
#include "stats/experiment/pivot.h"

// `rows` holds the Factors at the left. `across` may be NULL.
void lay_out_pivot(Document *document, const Pivot *pivot, const GPtrArray *rows, const Factor *across);
