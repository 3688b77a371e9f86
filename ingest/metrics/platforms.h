// Which events to count on which machine, by data/collect.tsv.
#pragma once

#include "ingest/model/run.h"

typedef struct {
    const char *need, *vendor, *machine, *shows, *sysfs, *cpu, *caveat;
    char **steps;                       // of events, the most useful first
    int counters, counters_without_smt; // that are free for them; 0 for no limit
} Platform;

// Every row, in order. They last as long as the process.
const GPtrArray *platforms_all(void);
// The first row of this need whose machine the run's events show; NULL if they show none.
const Platform *platform_of_run(const char *need, const Run *run);
Vendor run_vendor(const Run *run);
// Those that fit its counters, parted by commas.
char *platform_events(const Platform *platform);
// How many of the free counters a step takes.
int step_counters(const char *step);
