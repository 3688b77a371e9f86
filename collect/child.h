// Runs one command to its end, or until the user interrupts, and times it.
#pragma once

#include "ingest/base/base.h"

#include <sys/types.h>

typedef struct {
    int status;        // the command's, as a shell gives it
    int interrupt;     // the signal that stopped it, or 0
    bool left_running; // something that it started has outlived it
    Nanos start, duration;
    // Of the command and of the processes that it waited for.
    Nanos user, system;
    double max_rss;          // bytes
    long preempted, yielded; // involuntary and voluntary context switches
} Ending;

// A process that waits to become the command, so that perf can attach to it, and no start-up is timed.
typedef struct {
    pid_t pid;
    int gate;
} Child;

// Is called about once a second while the command runs.
typedef struct {
    void (*call)(double seconds, void *data);
    void *data;
} Ticker;

// Both of the command's streams go to the descriptor `output`. $BWLENS_RUN is `round`.
bool child_prepare(char **words, long round, int output, Child *child, GError **error);
// `ticker` may be NULL.
Ending child_run(const Child *child, const Ticker *ticker);
// In place of child_run().
void child_abandon(const Child *child);
