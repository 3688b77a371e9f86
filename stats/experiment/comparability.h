// Whether runs that are pooled, compared or drawn together measure the same thing.
#pragma once

#include "stats/experiment/row.h"

void check_comparable(const GPtrArray *rows, const Query *query, Warnings *warnings);
