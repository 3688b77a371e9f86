// Ctrl-C and its kin, held back so that a recording can end in good order.
#pragma once

#include "ingest/base/base.h"

// From here on they wait until they are asked for. Call it before any thread is started.
void interrupts_hold(void);
// The one that has come since, or 0.
int interrupts_take(void);
// Waits for one, for a child to end, or for a second to pass. Returns the interrupt, or 0.
int interrupts_wait(void);
// Ends the process as that signal would have.
void interrupts_obey(int number);
// For a child between fork and exec. In a session of its own, all that it starts can be stopped at once, and
// none of it can wait for the terminal.
void interrupts_detach(void);
