// One run, laid out for people.
#pragma once

#include "cli/present/render/document.h"
#include "stats/experiment/results.h"
#include "stats/run/summary.h"

// In two parts, since a report puts its figures between them.
void lay_out_verdict(Document *document, const Summary *summary);
void lay_out_summary(Document *document, const Summary *summary, bool events, bool busiest_first);
// What kind of log it is, how it was sampled, and when it began.
void lay_out_run_facts(Document *document, const Summary *summary);

// One table, with a row per run: its verdict and its metrics. False if they are too many for columns.
bool lay_out_overview(Document *document, const GPtrArray *summaries, const Results *results);
