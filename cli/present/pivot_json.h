// The factors, cells and geometric means of a table or figure, as JSON.
#pragma once

#include "cli/present/json.h"
#include "stats/experiment/pivot.h"

// `shares` is as in Drawing.
json_t *json_of_pivot(const Pivot *pivot, const Factor *panel, const double *shares);
