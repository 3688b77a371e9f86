// One run of a configuration: its --prepare, its command under perf or Callgrind, and its --cleanup.
#pragma once

#include "collect/child.h"
#include "collect/configurations.h"
#include "collect/perf.h"

typedef struct {
    const Configuration *configuration;
    char **words;             // what is executed for its command
    long round;               // 0 for a run that is not kept
    const Counting *counting; // NULL if perf does not watch
    Nanos interval;
    const char *log;      // perf's
    const char *output;   // gets what the command prints; and what a step that fails has printed
    const Ticker *ticker; // may be NULL
} Attempt;

// If the run fails, `fault` gets a new clause, such as "ended with status 3", and that is no error.
bool attempt_run(const Attempt *attempt, Ending *ending, char **fault, GError **error);
