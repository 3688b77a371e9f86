// One run, laid out for people.
#pragma once

#include "cli/present/render/document.h"
#include "stats/experiment/results.h"
#include "stats/run/summary.h"

// All but its verdict.
void lay_out_summary(Document *document, const Summary *summary, bool events, bool busiest_first);
// What kind of log it is, how it was sampled, and when it began.
void lay_out_run_facts(Document *document, const Summary *summary);

// One table, with a row per run: its verdict and its metrics. False if they are too many for columns. A
// `brief` one is for runs that share their verdict, and has only the main metrics.
bool lay_out_overview(Document *document, const GPtrArray *summaries, const Results *results, bool brief);
