// What is to be run: each command at each combination of levels.
#pragma once

#include "ingest/base/warnings.h"

#define FACTOR_COMMAND "command"
#define MAX_CONFIGURATIONS 10000

typedef struct {
    char *command;           // for the shell, with its levels put in
    char *prepare, *cleanup; // likewise; each may be NULL
    char *folder;            // "command=LABEL/NAME=LEVEL"
    size_t place;            // in the order given, from 1
} Configuration;

typedef struct {
    char **commands;               // each "[LABEL=]COMMAND"
    char **sets;                   // each "NAME=A,B" or "NAME=1..4"; may be NULL
    const char *prepare, *cleanup; // may be NULL
} Orders;

// A new array of Configuration.
GPtrArray *configurations_of(const Orders *orders, Warnings *slips, GError **error);
