// The gates of --fail-if and --pass-if.
#pragma once

#include "ingest/base/text.h"
#include "stats/experiment/sweep.h"
#include "stats/experiment/trend.h"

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
    Change change;    // for an absolute limit, only `other` is set
    const char *unit; // of its figures, unless they are ratios; NULL if the cell lacks the metric
    double value, low, high, limit;
    double distance, error, df; // from the limit, on the scale of the test
    GateResult result;
    // What keeps it from passing, whatever the figures.
    Shortfall shortfall; // of both sides
    size_t lacking;      // runs that do not give the metric
    bool identical;
    const char *unmatched; // a level of this factor has no runs to hold against `cell`; else NULL
    const char *against;   // in a history, the factor that counts the builds; else NULL
} GateCheck;

// Each gives a new array of GateCheck, gate by gate. They fail if a limit's unit does not suit its metric, or
// if no run is left of a cell that the gates should judge.
GArray *gates_on_cells(const GArray *gates, const Pivot *pivot, GError **error);
// A change is against the first point. `speedup` is held at the last point, and `efficiency` at every later
// one.
GArray *gates_on_sweeps(const GArray *gates, const Sweeps *sweeps, GError **error);
// Holds the newest build of each history against the level before it.
GArray *gates_on_histories(const GArray *gates, const Trend *trend, GError **error);

static inline bool gate_is_of_speed(const Gate *gate) {
    return text_is_one_of(gate->metric, "speedup|speed-up|efficiency");
}
static inline bool gate_is_barred(const GateCheck *check) {
    return check->shortfall.example || check->lacking || check->identical;
}

// Fails, naming the loss and what to do, unless it is NULL.
bool refuse_lost(const Loss *loss, const char *consequence, GError **error);

// Whether it makes the exit status 1.
static inline bool gate_blocks(const GateCheck *check) {
    return check->result == GATE_FAIL || (check->gate->must_hold && check->result != GATE_PASS);
}

// Whether `record` may stop for this gate, since further rounds would hardly change its result.
bool gate_is_settled(const GateCheck *check);
