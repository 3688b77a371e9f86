// A resolved metric, computed on its log's own samples.
#pragma once

#include "ingest/metrics/resolve.h"
#include "ingest/model/regrid.h"

typedef struct {
    char *name;  // with "@scope" unless it is the whole log's
    char *label; // for an axis
    char *scope; // what the figure covers
    // Of the curve and the mean, so per second for an amount. "%" is a share of 1.
    const char *unit;
    const char *total_unit; // NULL if it has no total
    bool amount;            // runs are compared by its total, not its mean
    bool timed;
    bool per_run; // one number for the run, such as its duration or a value: the curve says nothing
    Term *term;
    Curve curve;
    Nanos *own_edges;    // of the curve, where they are not its log's; else NULL
    GPtrArray *counters; // the TERM_COUNTER terms, by slot
    GPtrArray
        *columns; // per slot: a rate, ratio or level in each sample; minima and maxima follow the counters
    double mean, total; // over the whole run; NAN if unknown
    double measured;    // seconds in which every counter had a value
    double length;      // of the run, in seconds; NAN if unknown
} Metric;

// `name` may end in "@scope". `track` as for resolve(). The run must outlive the metric, unchanged.
Metric *metric_new(Resolver *resolver, const char *name, const Track *track, GError **error);
Metric *metric_of_event(Resolver *resolver, Event *event);
void metric_free(Metric *metric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Metric, metric_free)

// The formula applied to the counters' sums over [from, to), which makes a ratio a ratio of sums.
// NAN for a NULL metric, or if nothing was measured.
double metric_mean(const Metric *metric, Nanos from, Nanos to);
// The same for any term of the metric's tree, over the whole run.
double metric_term_mean(const Metric *metric, const Term *term);
// That term as one number for the run: an amount's total, and else its mean.
double metric_term_value(const Metric *metric, const Term *term);
// The figure by which runs are compared, and its unit.
double metric_value(const Metric *metric);
const char *metric_value_unit(const Metric *metric);
// False for an event, a value, or a user's formula that only shares the name of a metric.
static inline bool metric_is_builtin(const Metric *metric) {
    return metric->term->kind == TERM_METRIC && !metric->term->has_own_unit;
}
// The log that gives the metric its samples; NULL for the duration.
const Track *metric_track(const Metric *metric);
