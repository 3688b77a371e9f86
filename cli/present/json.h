// The pieces of JSON that several commands share. docs/json.md has the keys.
#pragma once

#include "stats/experiment/cell.h"
#include "stats/experiment/shortfall.h"

#include <jansson.h>

// null for what is unknown.
json_t *json_of_number(double value);
json_t *json_of_text(const char *text);
json_t *json_of_range(double low, double high);
json_t *json_of_sentences(const GPtrArray *sentences);
json_t *json_of_warnings(const Warnings *warnings);
json_t *json_of_levels(const Levels *levels);
json_t *json_of_aggregate(const Aggregate *aggregate);
json_t *json_of_aggregates(const Cell *cell);
// ISO 8601; null where the run has no date.
json_t *json_of_stamp(const Run *run, Nanos time);
// The path of the log that gives the metric.
json_t *json_of_source(const Metric *metric);
json_t *json_of_sources(const Run *run);
json_t *json_of_peak(const Peak *peak);
// The base unit that stands for one meant for people: "%" is "1".
const char *base_unit(const char *unit);

void json_add_shortfall(json_t *object, const Shortfall *shortfall);
