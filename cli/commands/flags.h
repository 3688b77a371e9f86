// Reads flags into the options, and spells them again.
#pragma once

#include "cli/commands/options.h"

// `argv` begins at the command's name.
bool flags_parse(const Command *command, char **argv, Options *options, GError **error);
// Whether the argument is a flag whose value is the next one.
bool flag_takes_value(const char *argument);
// Fails, naming the charts that can, if a flag was given that this one cannot honour.
bool flags_check_chart(const Options *options, const char *chart, GError **error);
// Adds to `words` the flags given, of those that these TAKES_ bits allow, but for the names in `except`.
void flags_spell(const Options *options, unsigned takes, const char *except, GPtrArray *words);
