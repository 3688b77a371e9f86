// Why a run is odd, and what else a set of runs shows, in sentences.
#pragma once

#include "stats/experiment/anomalies.h"

char *anomaly_sentence(const Anomaly *anomaly);
// Runs that differ without being odd, a slow first run, drift, tests that could not be made. A new array.
GPtrArray *remarks_on(const Cell *cell);
