// Doubts about how a run was measured.
#pragma once

#include "ingest/metrics/metric.h"
#include "stats/run/analysis.h"

// Doubts about counters: what a metric takes on trust, and what it passes over.

void check_counters(const Metric *metric, Warnings *warnings);
// Where no known event gives traffic, names one that may.
void check_unknown_traffic(const Run *run, Warnings *warnings);
// A bit for each channel that the counter's events name; 0 unless they all name one.
guint64 channels_named(const Term *counter);

// What two logs of one run say about each other.

// Moves a log whose start is only good to a second to where a signal that it shares with another fits best.
// Warns of the move, or of the doubt that remains.
void refine_offsets(Run *run, const Catalog *catalog);
// Where two logs give one metric, says which is used and how they differ.
void check_two_sources(Analysis *analysis);
