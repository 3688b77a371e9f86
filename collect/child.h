// Runs one shell command to its end, or until the user interrupts.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    int status;        // the command's, as a shell gives it; -1 if it never got that far
    int interrupt;     // the signal that stopped it, or 0
    bool left_running; // something that it started has outlived it
    Nanos start, duration, cpu_time;
} Ending;

// From here on, Ctrl-C and its kin wait until they are asked for. Call it before any thread is started.
void interrupts_hold(void);
// The one that has come since, or 0.
int interrupts_take(void);
// Ends the process as that signal would have.
void interrupts_obey(int number);

// `watcher` holds the words that come before the shell's, and may be empty. Both of the command's streams
// go to the file `output`.
bool child_run(const GPtrArray *watcher, const char *command, char **environment, const char *output,
               Ending *ending, GError **error);
