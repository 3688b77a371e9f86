// What is done to a run before it is analysed: leaving out impossible samples, lining up merged logs,
// cropping and rebinning.
#pragma once

#include "ingest/base/stamp.h"
#include "ingest/load/windows.h"
#include "stats/run/analysis.h"

typedef struct {
    const char *from, *to; // as the user wrote them, or NULL
    GPtrArray *named;      // NamedWindow; may be NULL
    bool steady, clock;
    Nanos trim, bin;    // 0 for none
    bool by_marks;      // the marks' phases are what is trimmed
    bool rows_by_marks; // the run stays whole, but each phase's samples add up as if it were split

} Window;

// A Span for each named window, in their order, trimmed and cut to the run. One that lies outside it is
// empty.
GArray *window_spans(Run *run, const Window *window, GError **error);
// A new run for each of those that is not empty, with the factors and values of its row.
GPtrArray *split_by_windows(Run *run, const Window *window, GError **error);

// What is done to the whole run, and then to each part of it that is analysed: itself, or its phases.
bool prepare_run(Run *run, const Query *query, const Window *window, GError **error);
bool prepare_part(Run *run, const Query *query, const Window *window, GError **error);
