// A file that is half written must not outlast the program.
#pragma once

#include "ingest/base/base.h"

// `draft` is removed if the user interrupts; NULL ends that.
void draft_guard(const char *draft);
// Removes it now. Safe in a signal handler.
void draft_discard(void);
