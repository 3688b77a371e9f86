// Each bottleneck in words.
#pragma once

#include "stats/run/bottleneck.h"

typedef struct {
    const char *limit; // completes "The limit is"
    const char *help;  // what tends to help; NULL if nothing can be said
    const char *where; // how to find the code at fault; may be NULL
} BottleneckWords;

const BottleneckWords *bottleneck_words(Bottleneck bottleneck);
