// What the page's scripts know beside its figures: the colours of plot/, and each cell's runs.
#pragma once

#include "cli/present/json.h"
#include "stats/experiment/results.h"

json_t *json_of_page(const Results *results);
