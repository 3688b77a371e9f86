// What a metric is worked out from: per counter, a rate, ratio or level in each sample.
#pragma once

#include "ingest/metrics/formula.h"
#include "ingest/model/stream.h"

// A sample counts only if every counter has it: else a ratio would compare different stretches of time.
typedef struct {
    const Nanos *edges;
    size_t count;     // of samples
    size_t counters;  // the first columns; any others follow them
    GArray *list;     // by slot
    Nanos *own_edges; // where they are not those of the log; else NULL
    bool has_gaps;
    bool counts_each; // as a Track's
} Columns;

// Whether its value is the mean of its parts, and not their sum.
bool counter_is_averaged(const Term *counter);
// Gives each of the TERM_COUNTER terms its slot. `of_passes`: its logs are separate runs of one program.
void columns_init(Columns *columns, const GPtrArray *counters, const Track *grid, bool of_passes);
void columns_clear(Columns *columns);
// Adds a column that is no counter's, and returns its slot. Takes `values`.
size_t columns_add(Columns *columns, double *values);
// Puts `count` samples, at most CURVE_BLOCK, of each slot into `out`, one slot after the other.
void columns_read(const Columns *columns, size_t first, size_t count, double *out);
// Puts each slot's mean over [from, to) into `means`, unless that is NULL. Returns how long the first has
// values.
Nanos columns_means(const Columns *columns, Nanos from, Nanos to, double *means);
// The first counter's values, and so the gaps of them all, in a new array.
double *columns_first(const Columns *columns);
