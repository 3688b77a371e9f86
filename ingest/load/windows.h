// The stretches of time that --window names, by hand or in a table.
#pragma once

#include "ingest/model/run.h"

typedef struct {
    char *name;
    char *from, *to; // as written; empty for the run's own start or end
    Levels *levels;  // the other cells of its row
} NamedWindow;

GPtrArray *windows_new(void);
// `text` is "NAME=FROM..TO" or a file, whose path is added to `inputs`.
bool windows_read(const char *text, const char *encoding, GPtrArray *windows, GPtrArray *inputs,
                  GError **error);
// Gives the window's part of a run the cells of its row: each as a factor, and a number as a value too.
void window_describe(const NamedWindow *window, Run *part);
