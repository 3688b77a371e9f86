// What is to be run: each command at each combination of levels.
#pragma once

#include "ingest/base/warnings.h"

#define FACTOR_COMMAND "command"
#define MAX_CONFIGURATIONS 10000

typedef struct {
    char *command; // for the shell, with its levels put in
    char *folder;  // "command=LABEL/NAME=LEVEL"
} Configuration;

// `commands` are "[LABEL=]COMMAND". `sets` are "NAME=A,B", and may be NULL. A new array of Configuration.
GPtrArray *configurations_of(char **commands, char **sets, Warnings *slips, GError **error);
