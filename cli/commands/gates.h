// What the commands with gates share: reading them, and turning their results into an exit status.
#pragma once

#include "cli/commands/present.h"
#include "cli/present/gates.h"

// A new array of Gate. Their metrics are added to the plan. `compares`: the first group is a baseline.
GArray *gates_read(Options *options, bool compares, GError **error);
// Warns of each --fail-if that neither trips nor clears. `checks` is an array of GateCheck.
void gates_warn(const GArray *checks, Warnings *warnings);
// Adds "gates" to the result, if there are any; --fail-on-odd is one.
json_t *gates_add_json(json_t *result, const Options *options, const GArray *checks, const GPtrArray *cells);
// Says on standard error which gates stop the build, and returns the exit status.
int gates_status(const Options *options, const GArray *checks, const GPtrArray *cells, GError **error);
