// One run with its metrics at hand. Everything else in stats/ starts from here.
#pragma once

#include "ingest/formats/peak.h"
#include "ingest/metrics/metric.h"

// How much a command says of verdicts.
typedef enum { VERDICTS_NONE, VERDICTS_NAMED, VERDICTS_IN_FULL } Verdicts;

// From --peak LEVEL=PEAK.
typedef struct {
    char *level;
    Peak peak;
} LevelPeak;

// What the user asks of every run.
typedef struct {
    const Catalog *catalog;
    GPtrArray *names;    // the metrics chosen; empty for all that a log gives
    ScopeKind by;        // SCOPE_SYSTEM for none
    Peak peak;           // overrides a log's own
    GArray *level_peaks; // LevelPeak: each overrides that for the runs with its level; may be NULL
    GPtrArray *extra;    // metrics that are needed but not shown, such as a gate's; may be NULL
    const char *along;   // a factor or a metric along an axis, which is taken if it is a metric; may be NULL
    GHashTable *labels;  // the user's names for levels, factors and metrics; may be NULL
    GPtrArray *gated;    // metrics that gates test, and that are corrected only for each other; may be NULL
    GPtrArray *asides;   // metrics that a table shows beside those featured, with no ratio; may be NULL
    GPtrArray
        *drawn; // metrics that a chart draws where a run has them, though no table shows them; may be NULL
    bool paired, unpaired; // with neither, only the rounds of a recording are paired
    bool exact;
    bool median;       // is shown with the quartiles, in place of the mean and its interval
    Verdicts verdicts; // which rest on metrics that may not be chosen
    bool each_run;     // runs are shown one by one, and so with more metrics
} Query;

typedef struct {
    const Metric *cycles; // NULL if the log cannot show it
    double *values;       // per sample of that, where they are not simply its own; else NULL
    bool per_cpu;
} Activity;

typedef struct {
    Run *run;
    const Query *query;
    Resolver *resolver;
    Peak peak; // its texts are borrowed
    GHashTable *metrics;
    GPtrArray *shown;   // Metric: those chosen, then each per scope
    GPtrArray *used;    // those, and what a verdict rests on
    Metric *primary;    // decides odd runs; NULL if the run lacks it
    Metric *shape;      // gives curves and phases; may be NULL
    Activity *activity; // see activity.h
    Warnings *warnings;
    bool peak_passed; // and warned of
} Analysis;

// Borrows both; the run must not change while the analysis lives.
Analysis *analysis_new(Run *run, const Query *query);
void analysis_free(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_free)
// NULL if the run cannot give it. The analysis owns it.
Metric *analysis_metric(Analysis *analysis, const char *name);
// The same, but NULL for a value or an event that only has the metric's name.
Metric *analysis_builtin(Analysis *analysis, const char *name);
// Adds the metric, which may be NULL, to those used, and warns of its counters.
void analysis_use(Analysis *analysis, Metric *metric);
// The metric per scope of this kind, where there is one. The array is new.
GPtrArray *analysis_per_scope(Analysis *analysis, const char *name, ScopeKind kind);
// `bandwidth`, or else `bandwidth.read`; or NULL.
Metric *analysis_traffic(Analysis *analysis);
// The utilisation from which the memory counts as saturated.
double analysis_saturation(const Analysis *analysis);
// Fails, saying why and what the log offers, unless the run gives this metric as the user defined it.
bool analysis_require(Analysis *analysis, const char *name, GError **error);
// The peak for runs with these levels; NULL if none of them has its own.
const LevelPeak *query_level_peak(const Query *query, const Levels *levels);
// The user's name for a level, factor or metric, or else `text` itself.
const char *query_label(const Query *query, const char *text);

// Which of a run's metrics are worth showing over time, and of which parts of the machine.

// Those that were chosen, or else the leading one and IPC. A new array.
GPtrArray *timeline_metrics(Analysis *analysis);
// One metric for each channel, socket, core or process: the first of those that the log has. A new array, or
// NULL.
GPtrArray *metrics_per_part(Analysis *analysis);
void sort_busiest_first(GPtrArray *metrics);
// Such a metric's label without its scope.
char *quantity_of_part(const Metric *metric);
