// What a LOG or GROUP argument names on disk. A file that really has '#', '+', '=' or braces in its name
// wins.
#pragma once

#include "ingest/base/warnings.h"
#include "ingest/model/levels.h"

typedef enum {
    CONTENT_UNREAD,
    CONTENT_LOG,
    CONTENT_OTHER, // such as a note
    CONTENT_NONE,  // it is empty, or has a tool's words but no counts
} FileContent;

typedef struct {
    char *path;
    char *pick;         // what follows the '#' of "LOG#2", or NULL
    char *output;       // the path of its program's output, or NULL
    bool listed;        // it was found, not named
    bool beside_levels; // its folder also holds folders such as threads=8, so it is likely a note
    bool vacant;        // it is a folder that should hold logs, and has none
    bool searched;      // it is a side of a '+', and so an input even if it is no log
    FileContent content;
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

// The path's last step with a # for each number, so that run1.csv and run12.csv have the same.
char *name_without_numbers(const char *path);
