// The gates of --fail-if.
#pragma once

#include "stats/experiment/comparison.h"

// "bandwidth<-5%": trips when the change is significant and its estimate passes the limit.
typedef struct {
    char *metric;
    bool below;
    double limit; // as a ratio
} Gate;

bool gate_parse(const char *text, Gate *gate, GError **error);
// Adds a sentence to `trips` for each group that trips it. Fails if a group cannot be judged.
bool gate_check(const Gate *gate, const Comparison *comparison, GPtrArray *trips, GError **error);
