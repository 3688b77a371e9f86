// Everything that `summary` says about one run.
#pragma once

#include "stats/run/conclusion.h"
#include "stats/run/sampling.h"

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
    bool tentative; // too few samples to be sure of the phases
    Conclusion conclusion;
    double time_low, time_medium, time_high; // shares of the time by utilisation, or NAN
    double read_share;
    Balance sockets, channels;
} Summary;

// Adds its doubts to the analysis's warnings. `cropped`: the user has chosen the window, so --steady is not
// urged.
Summary *summary_new(Analysis *analysis, bool cropped);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)

// An event's sum over time and scopes, in its printed unit; NAN if it has none. `mean` gets its mean instead.
double event_total(Analysis *analysis, Event *event, double *mean);
