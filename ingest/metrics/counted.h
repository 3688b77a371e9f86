// Counters that ran for only a part of a sample, as those of a LIKWID region's shorter threads do. Their
// rates are over the time that they ran, and their amounts are what they counted.
#pragma once

#include "ingest/metrics/formula.h"

// Sets `as_rate` in each counter of the tree that is a rate, or is divided by time.
void counted_mark_rates(Term *term);
// Over the samples [first, end): what the counter counted, as a share of what its rate would give if it held
// all the time. That is 1 in most logs.
double counted_share(const Term *counter, size_t first, size_t end);
// Corrects a counter's values per second, which were worked out as if it had run all the time.
void counted_correct(const Term *counter, double *column);
