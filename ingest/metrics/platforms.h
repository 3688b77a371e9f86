// Which events to count on which machine, by data/collect.tsv.
#pragma once

#include "ingest/model/run.h"

typedef struct {
    const char *need, *vendor, *machine, *shows, *sysfs, *cpu, *events;
} Platform;

// Every row, in order. They last as long as the process.
const GPtrArray *platforms_all(void);
// The first row of this need whose machine the run's events show; NULL if they show none.
const Platform *platform_of_run(const char *need, const Run *run);
Vendor run_vendor(const Run *run);
