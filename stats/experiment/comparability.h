// Whether runs that are pooled, compared or drawn together measure the same thing.
#pragma once

#include "stats/run/analysis.h"

void check_comparable(const GPtrArray *analyses, Warnings *warnings);
