// The repeats of one configuration: their aggregate, and which of them are odd.
#pragma once

#include "stats/math/inference.h"
#include "stats/math/oddness.h"
#include "stats/run/analysis.h"

typedef struct {
    const char *name, *label, *unit, *scope;
    double *values; // per run; NAN where it lacks the metric or is left out
    Estimate estimate;
} Aggregate;

typedef struct {
    const char *name;
    GPtrArray *analyses; // borrowed
    const char *lead;    // the metric that decides odd runs
    const char *lead_unit;
    const char *shape; // the metric whose curves are compared; may be NULL
    Oddness *oddness;  // per run
    size_t odd_count;
    bool drops_odd;
    bool cropped, cut_short; // as in Run, of any of them
    GPtrArray *aggregates;   // of the metrics shown, the lead first
    GHashTable *by_name;     // owns every aggregate
    Warnings *warnings;      // the runs' own too
} Repeats;

// `lead` may be NULL: then it is what most runs lead with.
Repeats *repeats_new(const char *name, GPtrArray *analyses, const char *lead, bool drop_odd);
void repeats_free(Repeats *repeats);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Repeats, repeats_free)
static inline Analysis *repeats_run(const Repeats *repeats, size_t index) {
    return repeats->analyses->pdata[index];
}
// How many runs the aggregates are of.
static inline size_t repeats_kept(const Repeats *repeats) {
    return repeats->analyses->len - (repeats->drops_odd ? repeats->odd_count : 0);
}
// For a result that does not itself name the odd runs. `subject` is what to call the group.
void repeats_note_odd(const Repeats *repeats, const char *subject, Warnings *warnings);
// Aggregates the metric if that has not been done. NULL if no run that counts gives it.
const Aggregate *repeats_aggregate(Repeats *repeats, const char *name);
// The metric that most of these runs lead with.
const char *repeats_common_lead(const GPtrArray *analyses);
