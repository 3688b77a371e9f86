// The factors of --set, and their levels put into a command.
#pragma once

#include "ingest/model/levels.h"

typedef struct {
    char *factor;
    GPtrArray *levels;
} Setting;

// Each of `sets`, which may be NULL, is like "threads=1,2,4", "n=1..4" or "n=0..100..25". A new array of
// Setting.
GPtrArray *settings_parse(char **sets, size_t most_levels, GError **error);
// Puts its level in the place of each {NAME}, in one pass, so that braces in a level stay. NULL for NULL.
char *settings_fill(const char *text, const Levels *levels);
