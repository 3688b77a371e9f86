// What `record` prints when it is done.
#pragma once

#include "cli/commands/options.h"

// The recording's table and, with --diagnose, each configuration's verdict. Returns the exit status.
int outcome_print(const Options *recorded, GError **error);
// Whether the runs so far decide every gate so plainly that no more are needed.
bool outcome_is_settled(const Options *recorded, bool *settled, GError **error);
