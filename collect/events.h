// The best events that this machine has and this user may count.
#pragma once

#include "collect/machine.h"
#include "collect/perf.h"
#include "ingest/base/warnings.h"

// Tries the rows of data/collect.tsv with perf. `missing` is told what is left out, and what would help.
// The caller frees the events.
Counting events_choose(const Machine *machine, Warnings *missing);
