// The report's figures: drawn for print and for a phone, and made interactive where they show samples.
#pragma once

#include "cli/commands/report/page.h"

// Returns whether these logs give the chart.
bool page_add_figure(Page *page, const Chart *chart, Mapping mapping);
// The samples over time. Where there is no JavaScript, and on paper, `chart` stands in; it may be NULL.
bool page_add_timeline(Page *page, const Chart *chart);
// Of one run. Nothing if it has no figures per channel, socket, core or process.
void page_add_heat_map(Page *page);
