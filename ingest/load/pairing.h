// Which files of "A+B" belong together.
#pragma once

#include "ingest/base/warnings.h"
#include "ingest/load/arguments.h"

// Files that are read together: one, or one of each side, or all of both where only their runs can pair up.
typedef struct {
    GPtrArray *parts; // per side, an array of LogFile, which are borrowed
    Levels *levels;
    size_t argument, batch;
} Input;

GPtrArray *input_list_new(void);
// `sides` holds an array of LogFile for each. Files pair up by their levels and then, with `by_name`, by what
// tells repeats apart. A new list of Input. A LogFile without a partner goes to `lone`.
GPtrArray *pair_files(const GPtrArray *sides, bool by_name, GPtrArray *lone);
