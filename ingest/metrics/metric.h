// A resolved metric, computed on its log's own samples.
#pragma once

#include "ingest/metrics/columns.h"
#include "ingest/metrics/resolve.h"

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
    const Nanos *edges; // of its samples
    size_t samples;
    GPtrArray *counters; // the TERM_COUNTER terms, by slot
    Columns columns;     // minima and maxima follow the counters
    Curve kept;          // for metric_curve()
    double flat_value;   // likewise
    double mean, total;  // over the whole run; NAN if unknown
    double measured;     // seconds in which every counter had a value
    double spanned;      // seconds that the logs of its counters all span; a total is scaled to these
    double length;       // of the run, in seconds; NAN if unknown
} Metric;

// `name` may end in "@scope". `track` as for resolve(). The run must outlive the metric, unchanged.
Metric *metric_new(Resolver *resolver, const char *name, const Track *track, GError **error);
Metric *metric_of_event(Resolver *resolver, Event *event);
void metric_free(Metric *metric);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Metric, metric_free)

// Its value in each sample. That is worked out on the first call, and kept.
const Curve *metric_curve(const Metric *metric);
// The same as a new array, for a metric that has a curve.
double *metric_samples(const Metric *metric);
// The same for a pass or two, without keeping it.
Stream metric_stream(const Metric *metric);
// The formula applied to the counters' sums over [from, to), which makes a ratio a ratio of sums.
// NAN for a NULL metric, or if nothing was measured.
double metric_mean(const Metric *metric, Nanos from, Nanos to);
// The same for any term of the metric's tree, over the whole run.
double metric_term_mean(const Metric *metric, const Term *term);
// That term as one number for the run: an amount's total, and else its mean.
double metric_term_value(const Metric *metric, const Term *term);
// One series over the samples that the metric counts, in its printed unit: a total, or else a mean.
double metric_printed_value(const Metric *metric, const Series *series);
// The figure by which runs are compared, and its unit.
double metric_value(const Metric *metric);
const char *metric_value_unit(const Metric *metric);
// False for an event, a value, or a user's formula that only shares the name of a metric.
static inline bool metric_is_builtin(const Metric *metric) {
    return metric->term->kind == TERM_METRIC && !metric->term->has_own_unit;
}
// The log that gives the metric its samples; NULL for the duration.
const Track *metric_track(const Metric *metric);
