// A simulated verdict's bounds and functions, in words and as JSON.
#pragma once

#include "cli/present/json.h"
#include "stats/run/verdict.h"

// Adds sentences to `evidence`.
void cite_simulation(const Simulation *simulation, const Verdict *verdict, const Run *run,
                     GPtrArray *evidence);
// null if there is none.
json_t *json_of_simulation(const Simulation *simulation, const Run *run);
