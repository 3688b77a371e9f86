// What the kernel says in /sys and /proc. As for perf, SYSFS_PATH and PROC_PATH name other trees.
#pragma once

#include "ingest/base/base.h"

// Each takes a path that begins with /sys or /proc.
char *system_path(const char *path);
// Without blanks at its ends. NULL if it cannot be read.
char *system_text(const char *format, ...) G_GNUC_PRINTF(1, 2);
// What follows `key` and a colon or blank on the first line that begins with it; or NULL.
char *system_field(const char *path, const char *key);
// The number that the text begins with, or NAN. Takes `text`, which may be NULL.
double system_number(char *text);
