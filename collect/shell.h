// Commands as the shell would read them.
#pragma once

#include "ingest/base/base.h"

// Whether a shell would find something to run under this name.
bool shell_finds(const char *word);
// What to execute. A plain command needs no shell, whose start would be timed with it.
char **shell_words(const char *command);
// These words, quoted for a shell.
char *shell_line(char *const *words);
