// From a command line to options that are checked, and ready for use.
#pragma once

#include "cli/commands/options.h"

// `argv` begins at the command's name.
Options *command_line_read(const Command *command, char **argv, const GPtrArray *recipes, GError **error);
