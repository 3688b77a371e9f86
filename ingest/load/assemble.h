// Reads the files of some inputs, on all cores, and makes each input's runs from them.
#pragma once

#include "ingest/load/pairing.h"
#include "ingest/read/import.h"

typedef struct {
    LogFile *file;
    const Input *input;
    size_t part;
    GPtrArray *runs;   // NULL if it is no log
    Run *text_log;     // what it gives as a program's own log, or NULL
    bool has_findings; // and --value or --mark have found series or marks there
    GArray *matches;
    GError *error;
    bool is_bystander; // a monitor's log among repeated runs
} ReadFile;

// A ReadFile for each file of the inputs, in their order. With `together`, they will be merged.
GPtrArray *read_files(const GPtrArray *inputs, const ReadOptions *options, bool together);
// Moves the runs out of `files`, which are all of one input, and adds them to `runs`. The sides of "A+B" are
// merged, and a side that is no log is searched as text.
bool assemble_runs(const GPtrArray *files, const char *argument, GPtrArray *runs, Warnings *warnings,
                   GError **error);
