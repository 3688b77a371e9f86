// Each kind of finding, as sentences and tables and as JSON. stats/ has worked out every number. Where the
// answer is laid out apart from the tables, a report puts its figures between them.
#pragma once

#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "collect/peak.h"
#include "stats/experiment/anomalies.h"
#include "stats/experiment/comparison.h"
#include "stats/experiment/sweep.h"
#include "stats/experiment/trend.h"
#include "stats/time/incidents.h"
#include "stats/time/summary.h"

// One run, all but its verdict.
void lay_out_summary(Document *document, const Summary *summary, bool events, bool busiest_first);
// What kind of log it is, how it was sampled, and when it began.
void lay_out_run_facts(Document *document, const Summary *summary);
// One table, with a row per run: its verdict and its metrics. False if they are too many for columns. A
// `brief` one is for runs that share their verdict, and has only the main metrics.
bool lay_out_overview(Document *document, const GPtrArray *summaries, const Results *results, bool brief);
// `shared` holds the warnings that are of every run.
json_t *json_of_summary(const Summary *summary, bool events, const Warnings *shared);
// The table "runs", for a data frame: each run's name, factors and metrics.
void lay_out_run_rows(Document *document, const Results *results);

// Incidents. `analyses` are the recordings that were searched, and `number` counts from 1.
void lay_out_post_mortem_answer(Document *document, const PostMortem *post_mortem, const GPtrArray *analyses);
char *incident_sentence(const Incident *incident);
void lay_out_incident(Document *document, const Incident *incident, size_t number);
// The logs' gaps, and the routines that count as usual.
void lay_out_background(Document *document, const PostMortem *post_mortem);
json_t *json_of_post_mortem(const PostMortem *post_mortem, const GPtrArray *analyses);

// The tree that computes a metric, with one log's numbers, so that a reader can redo it by hand.
void lay_out_explanation(Document *document, const Analysis *analysis, const Metric *metric);
json_t *json_of_explanation(const Analysis *analysis, const Metric *metric);

// What `peak` has measured.
void lay_out_speeds(Document *document, const Speeds *speeds);
json_t *json_of_speeds(const Speeds *speeds);

// Repeated runs, and the odd ones among them.
void lay_out_runs_answer(Document *document, const Cell *cell, bool median);
void lay_out_runs(Document *document, const Cell *cell, bool median);
json_t *json_of_runs(const Cell *cell);
char *anomaly_sentence(const Anomaly *anomaly);
// Runs that differ without being odd, a slow first run, drift, tests that could not be made. A new array.
GPtrArray *remarks_on(const Cell *cell, const Repeats *repeats);

// Groups against a baseline, from pivot_of_groups().
void lay_out_comparison_answer(Document *document, const Pivot *pivot);
void lay_out_comparison(Document *document, const Pivot *pivot);
json_t *json_of_comparison(const Pivot *pivot);

// A whole experiment. `sweeps` may be NULL.
void lay_out_experiment_answer(Document *document, const Pivot *pivot, const Sweeps *sweeps);
// As rows by columns for people, and as a row per figure for programs. `across`, which may be NULL, is the
// last of the `keys`.
void lay_out_pivot(Document *document, const Pivot *pivot, const GPtrArray *keys, const Factor *across);
// `shares` is as in Drawing.
json_t *json_of_pivot(const Pivot *pivot, const Factor *panel, const double *shares);

void lay_out_sweep_answer(Document *document, const Sweeps *sweeps);
// In brief: only where the highest lines level off.
void lay_out_courses(Document *document, const Sweeps *sweeps);
void lay_out_sweeps(Document *document, const Sweeps *sweeps);
json_t *json_of_sweeps(const Sweeps *sweeps);
// A new array of sentences.
GPtrArray *sweep_answer(const Sweep *sweep);

// A history's lasting changes.
void lay_out_trend(Document *document, const Trend *trend);
// The keys that go beside those of its pivot.
json_t *json_of_trend(const Trend *trend);
