// A curve whose values are worked out as they are read, so that a long one takes no memory.
#pragma once

#include "ingest/model/regrid.h"

typedef struct {
    const Nanos *edges; // NULL if each sample lasts 1
    size_t count;
    // Returns `count` values, at most CURVE_BLOCK, which it may put in `room`. Threads may call it at once.
    const double *(*read)(const void *source, size_t first, size_t count, double *room);
    const void *source;
    bool counts_each; // as a Track's, for its percentiles
} Stream;

Stream curve_stream(const Curve *curve);

typedef struct {
    size_t share; // the number of the thread's, as in parallel.h
    size_t first, count;
    const double *values;
} StreamBlock;

// Shows `visit` each block of the samples [first, end). A long stream is shared out among threads.
void stream_visit(const Stream *stream, size_t first, size_t end,
                  void (*visit)(StreamBlock block, void *data), void *data);
// As curve_mean(). The stream must have edges.
double stream_mean(Stream stream, Nanos from, Nanos to);
// Whether any value lies under `low` or over `high`.
bool stream_leaves_range(Stream stream, double low, double high);

// Percentiles of a curve, weighted by time: p95 is the least value that it stays at or under for 95% of it.

// `percents` ascend, from 0 to 100. The results are NAN if nothing in [from, to) was measured.
void stream_percentiles(const Stream *stream, Nanos from, Nanos to, const double *percents, size_t wanted,
                        double *results);
