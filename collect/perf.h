// The system's perf, as a program to call.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    char *events; // parted by commas; NULL if perf may count nothing
    bool system_wide, has_cycles;
    bool user_only; // perf may not count the kernel's share
} Counting;

// As in "6.1.112". Fails if there is no perf that runs.
char *perf_version(GError **error);
// Counts over a moment. NULL if that works; else why not.
char *perf_try(Counting *counting);
// The words before the program's, in a new array. With an interval of 0, perf gives totals.
GPtrArray *perf_words(const Counting *counting, Nanos interval, const char *file);

// A perf that counts beside the command, and is not its parent. So the command gets nothing of perf's
// environment or descriptors, and perf's own start and end are not timed.
typedef struct {
    GPid pid;
    int input;
} Watcher;

// Returns once perf is counting `process`, or the whole machine. False if it never got that far; what it
// said is then in `output`.
bool perf_watch(const Counting *counting, Nanos interval, const char *file, GPid process, int output,
                Watcher *watcher);
// Returns once its log is written.
void perf_stop(const Watcher *watcher);
