// What a metric takes on trust about its counters.
#pragma once

#include "ingest/metrics/metric.h"

void check_counters(const Metric *metric, Warnings *warnings);
// A bit for each channel that the counter's events name; 0 unless they all name one.
guint64 channels_named(const Term *counter);
