// What the first screen of an experiment's report says.
#pragma once

#include "cli/present/render/document.h"
#include "stats/experiment/pivot.h"

// The changes against a baseline, where each line along `x` saturates, and the bottlenecks. `x` may be NULL.
void lay_out_experiment_answer(Document *document, const Pivot *pivot, const Factor *x);
// A factor that counts builds, by its name; or NULL.
const Factor *find_history(const Results *results);
// The folder that holds all the logs, or the one log. NULL if that says nothing.
char *name_of_experiment(const GPtrArray *files);
