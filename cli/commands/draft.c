#include "cli/commands/ending.h"

#include <signal.h>
#include <unistd.h>

static const char *volatile unfinished;

void draft_discard(void) {
    if (unfinished)
        unlink(unfinished);
}

static void abandon(int number) {
    draft_discard();
    signal(number, SIG_DFL);
    raise(number);
}

void draft_guard(const char *draft) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    unfinished = draft;
    for (size_t i = 0; draft && i < G_N_ELEMENTS(signals); i++)
        if (signal(signals[i], abandon) == SIG_IGN)
            signal(signals[i], SIG_IGN);
}
