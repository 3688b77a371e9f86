// Values as people read them: a scaled unit and three significant digits.
#pragma once

#include "ingest/base/base.h"

// Returned by value, so that `quantity(x, "B/s").text` can stand in a printf call.
typedef struct {
    char text[80];
} Phrase;

typedef struct {
    double divisor;
    Phrase unit; // empty for a plain number
} Prefix;

// Whether bytes are shown in powers of 1024. One choice for the process, so that GB and GiB never mix.
void quantity_use_binary(bool binary);
// `unit` is a base unit's name, or "%" for a share of 1.
Prefix quantity_prefix(double size, const char *unit);
Phrase quantity(double value, const char *unit);
// With the prefix that suits `size`, for values that stand side by side.
Phrase quantity_like(double value, double size, const char *unit);
// "low to high", with as many digits as it takes to tell them apart.
Phrase quantity_range(double low, double high, const char *unit);
// A stretch of a run, in the one unit that suits the run's `end`.
Phrase quantity_span(Nanos from, Nanos to, Nanos end);
// "23.01 ± 0.24", in the prefix that suits `size` and without the unit. `error` may be NAN.
Phrase quantity_with_error(double value, double error, double size, const char *unit);
Phrase quantity_time(Nanos time);
// A ratio as a signed change: 1.05 is "+5.0%", and 12 is "×12.0".
Phrase quantity_change(double ratio);
Phrase phrase(const char *format, ...) G_GNUC_PRINTF(1, 2);
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
