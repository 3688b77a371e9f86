// What `record --diagnose` adds: it measures the machine, and simulates the cache where there are no
// counters.
#pragma once

#include "cli/commands/options.h"
#include "collect/recording.h"

// Gives the recording the machine's speeds: from --peak if that file has them, from an earlier session, or
// anew. If they cannot be measured, it warns, and the recording goes on without them.
bool diagnosis_measure(Recording *recording, Options *options, GError **error);
// Runs each configuration under Callgrind, and adds what it counted to the logs; or else why it could not.
bool diagnosis_simulate(Recording *recording, const GPtrArray *configurations, Options *options,
                        GError **error);
