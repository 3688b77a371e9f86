// Paths with {name} in them: globs that also tell each file's levels.
#pragma once

#include "ingest/model/levels.h"

typedef struct {
    char *glob;
    GRegex *expression;
    GPtrArray *groups; // per group of the expression: the factor's name, or "" for a '*'
} Pattern;

// NULL for text that makes no expression, such as a range that runs backwards.
Pattern *pattern_new(const char *text);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)
// Sets the levels, and adds to `wildcards` what each '*' matched.
bool pattern_match(const Pattern *pattern, const char *path, Levels *levels, GPtrArray *wildcards);
// Sets a level for each folder of the path that is named like "threads=8".
void folder_levels(const char *folder, Levels *levels);
bool folder_is_level(const char *name);
