// One run, as JSON.
#pragma once

#include "cli/present/json.h"
#include "stats/run/summary.h"

// `shared` holds the warnings that are of every run.
json_t *json_of_summary(const Summary *summary, bool events, const Warnings *shared);
