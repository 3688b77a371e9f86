// The machine that bwlens runs on.
#pragma once

#include "ingest/metrics/platforms.h"

typedef struct {
    char *cpu, *kernel, *governor; // for people; "unknown" where the kernel does not say
    char *cpu_id;                  // as in data/collect.tsv
    bool guest, is_arm;
    bool smt;        // a core's threads share its counters
    bool watchdog;   // the kernel keeps one of them
    double slots;    // of a core, in a cycle, where the log's events do not tell; else NAN
    double paranoid; // kernel.perf_event_paranoid; NAN if unknown
} Machine;

Machine machine_read(void);
void machine_clear(Machine *machine);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Machine, machine_clear)

// Whether its CPU is the row's, and its kernel shows the row's counters.
bool machine_is(const Machine *machine, const Platform *platform);
