// What a LOG or GROUP argument names on disk. A file that really has '#', '+', '=' or braces in its name
// wins.
#pragma once

#include "ingest/base/warnings.h"
#include "ingest/model/levels.h"

typedef struct {
    char *path;
    char *pick;           // what follows the '#' of "LOG#2", or NULL
    char *output;         // the path of its program's output, or NULL
    bool listed;          // it was found, not named
    bool beside_levels;   // its folder also holds folders such as threads=8, so it is likely a note
    bool passed_over;     // once read, it was no log
    Levels *levels;       // from a pattern, and from the folders that were entered
    GPtrArray *wildcards; // what tells it from its repeats: what each '*' matched, or its name
} LogFile;

// The LOG of "label=LOG", and in `label` a copy of what stands before it, or NULL.
const char *argument_split_label(const char *argument, char **label);
// The parts of "A+B", or the argument alone.
char **argument_split_parts(const char *log);
// A LogFile for each file of a path, folder, glob or pattern, in natural order. What is passed over is warned
// of, unless `warnings` is NULL.
GPtrArray *argument_files(const char *part, Warnings *warnings, GError **error);
