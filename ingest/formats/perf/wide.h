// The wide table of --metric-only and --topdown: a heading of labels, then a row per stamp and scope.
#pragma once

#include "ingest/formats/perf/row.h"

typedef struct {
    char **labels;  // NULL until a heading is seen
    char separator; // 0 for the text layout
    bool stamped;
    size_t rows; // since the heading
} WideTable;

// Takes the line as the table's heading if it is one.
bool wide_take_heading(WideTable *table, const char *line);
// A PerfRow for each figure in the line, which may also be a JSON object; or NULL if it is no such row.
GArray *wide_parse_row(const WideTable *table, const char *line);
