// Percentiles of a curve, weighted by time: p95 is the least value that it stays at or under for 95% of it.
#pragma once

#include "ingest/model/stream.h"

// `percents` ascend, from 0 to 100. The results are NAN if nothing in [from, to) was measured.
void stream_percentiles(const Stream *stream, Nanos from, Nanos to, const double *percents, size_t wanted,
                        double *results);
