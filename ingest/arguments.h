// What a LOG or GROUP argument names on disk. A file that really has '#', '+' or '=' in its name wins.
#pragma once

#include "ingest/base/base.h"

// The LOG of "label=LOG", and in `label` a copy of what stands before it, or NULL.
const char *argument_split_label(const char *argument, char **label);
// The parts of "A+B", or the argument alone.
char **argument_split_parts(const char *log);
// The files of a path, folder or glob, in natural order. `pick` gets a copy of what follows the '#' of
// "LOG#2", or NULL. `listed` tells that the files were found, not named.
GPtrArray *argument_files(const char *part, char **pick, bool *listed, GError **error);
// Expands "t{N}-*.csv" to a vector of "N=glob", by ascending N.
char **argument_expand_sweep(const char *pattern, GError **error);
