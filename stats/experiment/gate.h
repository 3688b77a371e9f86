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
bool gate_trips(const Gate *gate, const Change *change);
