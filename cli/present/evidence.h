// A verdict in words.
#pragma once

#include "stats/run/summary.h"

char *verdict_headline(const Summary *summary);
// Sentences, in a new array.
GPtrArray *verdict_evidence(const Summary *summary);
