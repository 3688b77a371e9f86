// Synthetic runs, built in memory.
#pragma once

#include "ingest/model/run.h"

typedef struct {
    const char *name;
    size_t samples;
    double level; // B/s
    int channels;
    bool gaps, odd;
} RunSketch;

// Uneven samples of about 100 ms in three phases, with traffic per channel, cycles and instructions.
Run *sample_run(RunSketch sketch, GRand *random);
