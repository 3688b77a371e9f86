// The data behind the report's interactive charts. data/report/model.js gives its shape.
#pragma once

#include "cli/present/json.h"
#include "ingest/model/regrid.h"
#include "plot/canvas/style.h"
#include "stats/experiment/results.h"
#include "stats/experiment/study.h"

#include <jansson.h>

// The runs of every cell over time. NULL if they have no samples.
json_t *explorer_timeline(Study *study, bool clock);
#define MOST_INCIDENTS_EXPLORED 20
// Every series of one recording, with its incidents as the highlights.
json_t *explorer_recording(Study *study, const PostMortem *post_mortem);
// A row for each of `parts`, which are one metric of one run.
json_t *explorer_heat_map(Study *study, const GPtrArray *parts, bool clock);

// What the page's scripts know beside its figures: the colours of plot/, and each cell's runs.

json_t *json_of_page(const Results *results, const Style *style);

// A curve as compact JSON, for the report's script.

// {start, tick, lengths, means}: the lengths are whole ticks, and the values are over `divisor`. With more
// than `most` samples, `joined` of them make a step, which also has `lows`, `highs` and, if one sample stands
// out, an entry in `spikes`. Within the Spans of `fine`, which may be NULL, fewer are joined or none.
json_t *json_of_steps(const Curve *curve, double divisor, size_t most, const GArray *fine);
