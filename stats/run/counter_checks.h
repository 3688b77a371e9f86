// Doubts about counters: what a metric takes on trust, and what it passes over.
#pragma once

#include "ingest/metrics/metric.h"

void check_counters(const Metric *metric, Warnings *warnings);
// Where no known event gives traffic, names one that may.
void check_unknown_traffic(const Run *run, Warnings *warnings);
// A bit for each channel that the counter's events name; 0 unless they all name one.
guint64 channels_named(const Term *counter);
