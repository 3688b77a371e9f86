// From a command line to options that are checked, and ready for use.
#pragma once

#include "cli/commands/options.h"
#include "ingest/base/base.h"

// `argv` begins at the command's name.
Options *command_line_read(const Command *command, char **argv, const GPtrArray *recipes, GError **error);

// @FILE: arguments from a file, such as a figure's recipe or a team's metrics.

// A new vector, with each @FILE replaced by its arguments. Adds a copy of each file's path to `files`.
char **recipes_expand(char **arguments, GPtrArray *files, GError **error);

// Reads flags into the options, and spells them again.

// `argv` begins at the command's name.
bool flags_parse(const Command *command, char **argv, Options *options, GError **error);
// Whether the argument is a flag whose value is the next one.
bool flag_takes_value(const char *argument);
// Fails, naming the charts that can, if a flag was given that this one cannot honour.
bool flags_check_chart(const Options *options, const char *chart, GError **error);
// Adds to `words` the flags that give these options, as far as they apply in that place; see flag_applies().
void flags_spell(const Options *options, const char *place, GPtrArray *words);
bool flag_is_given(const Options *options, const char *name);

// What `bwlens COMMAND --help` prints.

void help_print(const Command *command);
