// Everything that `summary` says about one run.
#pragma once

#include "stats/math/spread.h"
#include "stats/run/sampling.h"
#include "stats/time/signals.h"
#include "stats/verdict/conclusion.h"

typedef struct {
    const char *busiest; // NULL where the log has fewer than two
    size_t count, active;
    double share;     // the busiest one's, of all traffic
    double over_mean; // the busiest over the mean of those with traffic
    bool uneven;
} Balance;

typedef struct {
    Analysis *analysis;
    Spacing spacing; // of the log that gives the shape metric
    GArray *phases, *spikes, *gaps;
    Period routine; // of the shape metric; zero if it has none
    bool tentative; // too few samples to be sure of the phases
    Conclusion conclusion;
    Citations evidence;
    double time_low, time_medium, time_high; // shares of the time by utilisation, or NAN
    double read_share;
    Balance sockets, channels;
} Summary;

// Adds its doubts to the analysis's warnings. `cropped`: the user has chosen the window, so --steady is not
// urged.
Summary *summary_new(Analysis *analysis, bool cropped);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

#define OUTLINE_STEPS 20

// How a metric varies over its run.
typedef struct {
    Spread spread;               // NAN unless it has several samples
    double steps[OUTLINE_STEPS]; // its mean in equal stretches, as shares of its highest sample
    size_t step_count;
} Outline;

// That of a total is its one value.
Spread metric_spread(const Metric *metric);
// One for each metric; free the array.
Outline *outlines_of(const GPtrArray *metrics);
// The run whose leading metric is the median one.
const Summary *summary_typical(const GPtrArray *summaries);
// Whether two runs are repeats with one verdict.
bool summaries_agree(const Summary *one, const Summary *other);
// An event's sum over time and scopes, in its printed unit; NAN if it has none. `mean` gets its mean instead.
double event_total(Analysis *analysis, Event *event, double *mean);
