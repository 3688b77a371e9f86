// Runs and groups are named by the shortest end of their path that tells them apart.
#pragma once

#include "ingest/model/run.h"

// For each path, its last steps: as few as make all different paths differ.
GPtrArray *names_shorten(const GPtrArray *paths);
// The same, by path.
GHashTable *names_of_paths(const GPtrArray *paths);
// Sets `name` on each run, from its logs' paths and its number in the file.
void names_assign(const GPtrArray *runs, GHashTable *by_path);
// For a legend: each run's title without the words that all share, so "sweep-run4.csv" becomes "run4".
GPtrArray *names_in_brief(const GPtrArray *runs);
