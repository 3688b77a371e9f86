// The rounds of `record`: each runs every configuration once, in an order of its own.
#pragma once

#include "cli/commands/options.h"
#include "collect/recording.h"

typedef struct {
    GPtrArray *configurations; // borrowed
    long count, warmups, seed;
    long before;        // the rounds that the recording had already
    double precision;   // of --until, or 0
    bool until_decided; // by the gates
} Rounds;

// Goes on until they are done, precise enough or interrupted. Tells of each run that fails.
bool rounds_run(const Rounds *rounds, Recording *recording, Options *options, GError **error);
