// The system's perf, as a program to call.
#pragma once

#include "ingest/base/base.h"

typedef struct {
    char *events; // parted by commas; NULL if perf may count nothing
    bool system_wide;
    bool user_only; // perf may not count the kernel's share
} Counting;

// As in "6.1.112". Fails if there is no perf that runs.
char *perf_version(GError **error);
// Counts over a moment. NULL if that works; else why not.
char *perf_try(Counting *counting);
// The words before the program's, in a new array. With an interval of 0, perf gives totals.
GPtrArray *perf_words(const Counting *counting, Nanos interval, const char *file);
