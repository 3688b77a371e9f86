// The tree that computes a metric, with one log's numbers, so that a reader can redo it by hand.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"

void lay_out_explanation(Document *document, const Analysis *analysis, const Metric *metric);
json_t *json_of_explanation(const Analysis *analysis, const Metric *metric);
