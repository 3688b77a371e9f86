// The data behind the report's interactive charts. data/report/model.js gives its shape.
#pragma once

#include "stats/experiment/study.h"

#include <jansson.h>

// The runs of every cell over time. NULL if they have no samples.
json_t *explorer_timeline(Study *study, bool clock);
// A row for each of `parts`, which are one metric of one run.
json_t *explorer_heat_map(Study *study, const GPtrArray *parts, bool clock);
