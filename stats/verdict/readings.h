// The figures that a verdict rests on, for one stretch of a run.
#pragma once

#include "stats/verdict/budget.h"
#include "stats/verdict/pressure.h"
#include "stats/verdict/topdown.h"

// NAN for what the log cannot give.
typedef struct {
    double cpus;                   // that the program kept busy; NAN for a whole machine's
    double user_cpus, system_cpus; // NAN too where they are too few clock ticks
    double bandwidth, utilisation; // of the busiest socket, if `socket` is set
    const char *socket;
    double machine_bandwidth, machine_utilisation; // of all sockets, and only with writes
    bool reads_only;                               // so the utilisation is only a floor
    double saturation;                             // the utilisation that counts as saturated
    Peak peak;                                     // its texts are borrowed
    double bus, ipc, cycle_rate;
    double frontend_stalls, backend_stalls; // by perf's generic events, which are no top-down shares
    Pressure pressure;
    Topdown topdown;
    Budget budget;
    Simulation simulation;
} Readings;

Readings readings_take(Analysis *analysis, Nanos from, Nanos to);
// Counts the metrics behind them among those that the analysis uses, so that they are checked too.
void readings_note_use(Analysis *analysis);
// Whether the log has nothing on which a verdict could rest, in any part of it.
bool readings_are_empty(const Readings *readings);
// Whether the bus is known to be short of saturation, if it is not saturated.
static inline bool readings_know_room(const Readings *readings) {
    return (!isnan(readings->utilisation) && !readings->reads_only) || !isnan(readings->bus);
}
