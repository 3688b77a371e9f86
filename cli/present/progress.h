// A line of progress on standard error, shown only on a terminal and only after a second.
#pragma once

#include "ingest/base/quantity.h"

// May be called from any thread.
void progress_advance(uint64_t bytes);
// Replaces the count of bytes with another stage's name.
void progress_stage(const char *stage, size_t done, size_t count);
// At once.
void progress_show(const char *text);
void progress_clear(void);
// A line that stays, and is shown in a pipe too, before a long wait.
void progress_announce(const char *text);
// "45 s" or "12 min".
Phrase progress_time(double seconds);
