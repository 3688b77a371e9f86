// The report of several cells: groups, a sweep, or a whole experiment.
#pragma once

#include "cli/commands/report/page.h"

void report_cells(Page *page);

// Fails if a gate is a change, and `baseline` is NULL.
bool page_check_baseline(Page *page, const char *baseline);
