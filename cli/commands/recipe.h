// @FILE: arguments from a file, such as a figure's recipe or a team's metrics.
#pragma once

#include "ingest/base/base.h"

// A new vector, with each @FILE replaced by its arguments. Adds a copy of each file's path to `files`.
char **recipes_expand(char **arguments, GPtrArray *files, GError **error);
