// The report as it is put together.
#pragma once

#include "cli/commands/gates.h"
#include "cli/present/render/document.h"
#include "plot/charts/registry.h"

#include <jansson.h>

typedef struct {
    const Options *options;
    Study *study;
    Document *document;
    Style style;
    char *title;
    Warnings *warnings, *figure_warnings;
    json_t *charts; // the data of each interactive figure
    Gating *gating;
    GError *error;
} Page;

void page_add_heading(Page *page, const char *text);
// Holds the gates against the pivot, and puts their results at the top. False if that fails, or `pivot` is
// NULL.
bool page_add_gates(Page *page, const Pivot *pivot, const Trend *trend);
// Adds the warnings, the inputs and the command.
void page_add_provenance(Page *page);
// A Writer, of a Page.
void page_write(FILE *out, void *data);
