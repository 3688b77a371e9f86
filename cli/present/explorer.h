// The data behind a report's interactive timeline, which data/report.js draws.
#pragma once

#include "ingest/base/base.h"

// An HTML section that stays hidden without JavaScript. NULL if no run has a curve.
char *explorer_markup(const GPtrArray *analyses);
