// The metrics of system monitors, from data/system.tsv.
#pragma once

#include "ingest/base/base.h"

typedef enum { SHOWS_OTHER, SHOWS_USE, SHOWS_WAIT } Shows;

typedef struct {
    const char *name, *unit, *label;
    bool adds_up; // over processes or devices
    Shows shows;
    double least; // change that can make an incident
} SystemMetric;

// All of them, in the order in which they are listed.
const GPtrArray *system_metrics(void);
// `name` may end in "@scope". NULL if there is none.
const SystemMetric *system_metric(const char *name);
// Whether a device only passes on the traffic of others, as a volume, a bridge or a partition does. `all` is
// the set of the devices' names.
bool device_repeats_others(const char *name, GHashTable *all);
