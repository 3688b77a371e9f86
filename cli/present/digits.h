// Numbers for a column of a table: one prefix, and as many digits as the uncertainty allows.
#pragma once

#include "ingest/base/quantity.h"
#include "stats/math/inference.h"

// The prefix that suits the middle of these sizes. `sizes` may hold NAN.
Prefix column_prefix(const double *sizes, size_t count, const char *unit);
// "Bandwidth (GB/s)", or the label alone.
char *column_heading(const char *label, const Prefix *prefix);
// The decimals that give `error` two significant digits; or, where that is NAN or 0, `value` three.
int fitting_decimals(double value, double error);
// "3.19 ± 0.23", padded to line up with one of `most` decimals.
Phrase mean_with_interval(const Estimate *estimate, const Prefix *prefix, int most);
// "8.84 [8.63, 8.86]".
Phrase median_with_quartiles(const Estimate *estimate, const Prefix *prefix);
// "1.14* [1.02, 1.27]"; the star marks a significant one.
Phrase ratio_with_interval(const Contrast *contrast, bool significant);
