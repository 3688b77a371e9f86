// What `record` prints when it is done.
#pragma once

#include "cli/commands/options.h"

// The recording's table and, with --diagnose, each configuration's verdict. Returns the exit status.
int outcome_print(Options *options, GError **error);
