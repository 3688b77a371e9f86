// What `bwlens COMMAND --help` prints.
#pragma once

#include "cli/commands/options.h"

void help_print(const Command *command);
