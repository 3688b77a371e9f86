// The forms that export metrics, where a native log exports the raw series.
#pragma once

#include "stats/time/summary.h"

#include <stdio.h>

// With `events`, each raw event is written too.
void write_tidy(FILE *out, const GPtrArray *analyses, bool events);
void write_trace(FILE *out, const GPtrArray *summaries, bool events);

typedef void (*Visitor)(FILE *out, const Analysis *analysis, const Metric *metric, const void *data);
// The metrics shown and, with `events`, every event that is not one of them.
void visit_metrics(FILE *out, Analysis *analysis, bool events, Visitor visit, const void *data);
