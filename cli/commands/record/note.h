// What a recording says of itself: in machine.txt, and under --dry-run.
#pragma once

#include "cli/commands/record/rounds.h"
#include "collect/machine.h"

#include <jansson.h>

// Names and values, in order.
json_t *note_describe(const Machine *machine, const char *perf_version, const Recording *recording,
                      const Rounds *rounds);
char *note_spell(json_t *description, const Recording *recording, const GPtrArray *configurations,
                 const char *command_line);
