// A verdict in sentences.
#pragma once

#include "stats/run/conclusion.h"

const char *verdict_meaning(VerdictKind kind);
// Each gives a new array of sentences.
GPtrArray *verdict_evidence(Analysis *analysis, const Conclusion *conclusion);
GPtrArray *verdict_advice(const Conclusion *conclusion);
