// The report of several cells: groups, a sweep, or a whole experiment.
#pragma once

#include "cli/commands/report/page.h"

void report_cells(Page *page);
