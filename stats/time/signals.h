// Every series of a run, in every scope, made ready for the search: what is usual is taken out, and its
// excursions are found.
#pragma once

#include "ingest/model/system_metrics.h"
#include "stats/math/cycles.h"
#include "stats/math/excursions.h"
#include "stats/run/analysis.h"
#include "stats/time/phases.h"

typedef enum {
    SIGNAL_OWN,    // a table's column, a program's value or a user's formula: what people care about
    SIGNAL_METRIC, // one that bwlens knows
    SIGNAL_RAW,    // any other event or column of a tool, which mostly repeats one of those
    SIGNAL_LINES,  // the lines of one shape in a program's log
} SignalKind;

typedef struct {
    Metric *metric;
    SignalKind kind;
    ScopeKind scope;
    const char *process; // that it is of, with its command if any log tells that; else NULL
    Nanos appears;       // when that process first has a row, if not from the start; else 0
    Shows shows;
    bool is_symptom;   // --metric names it
    Sequence sequence; // without its routines and its daily cycle
    bool has_cycle;
    Floors floors;
    double range;
    double smallest_seen; // the least change of one sample that would be found, or NAN
    GArray *excursions, *periods;
    bool owns_metric;
    Nanos *own_times; // of a sequence with gaps; else NULL
} Signal;

// An array of Signal, which must not outlive the analysis.
GPtrArray *signals_of(Analysis *analysis);
// The strong excursions of one metric that are too brief for a phase, as Episodes in order of time. `routine`
// gets what recurs on a period, and is left as it is if nothing does.
GArray *find_spikes(Metric *metric, Period *routine);
void signal_free(Signal *signal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Signal, signal_free)
