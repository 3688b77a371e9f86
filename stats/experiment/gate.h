// The gates of --fail-if and --pass-if.
#pragma once

#include "stats/experiment/comparison.h"
#include "stats/experiment/pivot.h"

// "duration>3%" or "duration>8s".
typedef struct {
    char *text, *metric;
    bool must_hold; // --pass-if; else it names the harm
    bool below;
    bool relative; // the limit is a ratio to a baseline; else in base units
    double limit;
    char *unit; // as written
} Gate;

// A percentage is relative only `with_baseline`. Clear the gate, whether this fails or not.
bool gate_parse(const char *text, bool must_hold, bool with_baseline, Gate *gate, GError **error);
void gate_clear(void *data);

typedef enum { GATE_PASS, GATE_INCONCLUSIVE, GATE_FAIL } GateResult;

// One gate on one cell.
typedef struct {
    const Gate *gate;
    const Cell *cell;
    Change change; // for an absolute limit, only `other` is set
    double value, low, high;
    GateResult result;
    const char *unmatched; // `cell` is a baseline, for which a level of this factor has no runs; else NULL
} GateCheck;

// Each gives a new array of GateCheck, gate by gate. They fail if a limit's unit does not suit its metric.
GArray *gates_on_comparison(const GArray *gates, const Comparison *comparison, GError **error);
// `pivot` may be NULL, for cells with no baseline.
GArray *gates_on_cells(const GArray *gates, const Results *results, const Pivot *pivot, GError **error);
