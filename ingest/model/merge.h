// Putting logs that were recorded together on one wall clock.
#pragma once

#include "ingest/model/run.h"

// Joins the runs into one and empties `runs`. The result does not depend on their order.
Run *merge_runs(GPtrArray *runs, GError **error);
// The same for all the logs of one recording, which need not overlap. One tool's logs that follow each other
// become one, with the gaps between them.
Run *merge_recording(GPtrArray *runs, GError **error);
// Joins those whose wall-clock spans overlap. Each joined run takes the place of its first part.
bool merge_overlapping(GPtrArray *runs, Warnings *warnings, GError **error);
// Whether it can be put on the wall clock.
bool run_has_clock(const Run *run);

// Moves the tracks of `part`, which must not start before `into`, with all that is known of it.
void run_absorb(Run *into, Run *part);
