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
// Only the latter, for gates that have been checked.
void page_show_gates(Page *page);
// Adds the warnings, the inputs and the command.
void page_add_provenance(Page *page);
// A Writer, of a Page.
void page_write(FILE *out, void *data);

// The report's figures: drawn for print and for a phone, and made interactive where they show samples.

// Returns whether these logs give the chart.
bool page_add_figure(Page *page, const Chart *chart, Mapping mapping);
// The samples over time, to explore. `with_still`: a picture stands in where there is no JavaScript.
bool page_add_timeline(Page *page, bool with_still);
// Every series of a recording, of which those of its first incident are shown.
void page_add_recording(Page *page, const PostMortem *post_mortem);
// Of one run. Nothing if it has no figures per channel, socket, core or process.
void page_add_heat_map(Page *page);

// Whether the logs, read as repeats, are rather one recording to look for incidents in.
bool is_recording(const Study *study);
void report_recording(Page *page, const PostMortem *post_mortem);

// The report of several cells: groups, a sweep, or a whole experiment.

void report_cells(Page *page);

// Fails if a gate is a change, and `baseline` is NULL.
bool page_check_baseline(Page *page, const char *baseline);
