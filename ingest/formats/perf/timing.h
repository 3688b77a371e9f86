// What perf's stamps and clocks say about a finished block.
#pragma once

#include "ingest/formats/perf/slot.h"

void perf_set_times(Block *block);
// CSV and JSON do not say whether -a was given, and a system-wide clock must not be read as CPUs busy.
void perf_infer_coverage(Block *block);
