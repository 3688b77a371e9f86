// How the program ends when it is interrupted, or runs out of memory.
#pragma once

#include "ingest/base/base.h"

// A file that is half written must not outlast the program.

// `draft` is removed if the user interrupts; NULL ends that.
void draft_guard(const char *draft);
// Removes it now. Safe in a signal handler.
void draft_discard(void);

// Running out of memory ends the program with exit status 2, where the libraries would abort.

void memory_catch_exhaustion(void);

// Of `ulimit -v`, in bytes; else infinite.
double memory_limit(void);
