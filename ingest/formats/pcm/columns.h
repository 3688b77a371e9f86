// What PCM's column names mean, in CSV and text alike.
#pragma once

#include "ingest/read/import.h"

// The unit that PCM leaves unsaid, taking "million" and "GB" as decimal.
const char *pcm_unit(const char *name);
// For releases up to 2.10, whose "million" is 2^20 and whose "GB" is 2^30.
void pcm_use_binary_units(Track *track);
// Whether the name is of memory other than DRAM, which the system totals of pcm-memory include.
bool pcm_names_other_memory(const char *name);
// Under any of its names.
bool pcm_names_hbm(const char *name);
// The number of logical CPUs in a scope, as a series that turns C0res% into CPUs busy.
void pcm_set_cpus(Series *series, double cpus);

// What the lines above the first sample say, where standard error went into the log.
typedef struct {
    double tick_rate; // Hz, or 0
    int cpus;
    Nanos interval;
    PcmUnits units;
} Banner;

void banner_read(Banner *banner, const char *line);
