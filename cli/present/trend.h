// A history's lasting changes.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "stats/experiment/trend.h"

void lay_out_trend(Document *document, const Trend *trend);
// The keys that go beside those of its pivot.
json_t *json_of_trend(const Trend *trend);
