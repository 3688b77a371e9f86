// The machine's peak bandwidth, from a number, a memory type or a benchmark's report.
#pragma once

#include "ingest/base/warnings.h"

typedef struct {
    double rate; // B/s; NAN if unknown
    bool theoretical;
    char *source;       // which figure was taken, in a sentence's worth of words
    char *brief;        // the same for a chart's label; may be empty
    Warnings *warnings; // may be NULL
    // From a file of `bwlens peak`; 0 where the peak has another source, or the file is older.
    double thread_rate, latency, cache, clock, flops;
} Peak;

// How the source and the text of `bwlens peak` begin.
#define PEAK_SOURCE "measured by bwlens peak"
#define PEAK_HEADLINE "The sustained peak is"

void peak_clear(Peak *peak);
// "76.8GB/s", "76.8 GB/s theoretical", "DDR4-3200x8" or "LPDDR5-6400x128bit".
bool peak_from_text(const char *text, Peak *peak);
// A report of STREAM, Intel MLC or `bwlens peak`. The error is FAULT_NOT_A_LOG if the file is none of them.
bool peak_from_benchmark(const char *path, const char *encoding, Peak *peak, GError **error);
