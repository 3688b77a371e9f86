// When a recording went wrong, what moved first, and who did it. docs/post-mortems.md has the method.
#pragma once

#include "ingest/model/splice.h"
#include "stats/time/signals.h"
#include "stats/verdict/conclusion.h"

#define MAX_INCIDENTS 100

// A series that moved in an incident.
typedef struct {
    const Signal *signal;
    double usual, value;
    Nanos onset;
    double score; // how far it moved, by its own spread
    bool is_told; // of those that say the same thing, this is the one that people are given
} Mover;

// The path of the file that holds its onset, and that file's name alone.
const char *mover_path(const Mover *mover);
const char *mover_source(const Mover *mover);

// The lines of one shape in a program's log.
typedef struct {
    const Signal *signal;
    size_t count;
    double usual; // in as long a time
    Nanos first;
} Message;

typedef struct {
    Analysis *analysis;
    Nanos from, to;
    const char *name; // of its window; else NULL
    bool ongoing;
    bool has_samples; // a window may lie in a gap
    double weight;
    GArray *movers, *messages; // each by how far it moved
    GPtrArray *suspects;       // the Mover that shows each, the likeliest first
    const Mover *victim;       // the clearest sign that something suffered; may be NULL
    Phase judged;
    GPtrArray *sharers; // Analysis: the other recordings that had it at the same time
} Incident;

typedef struct {
    Analysis *analysis;
    Period period;
    GPtrArray *signals;
} Routine;

// The longest time for which a log has no samples, as when its machine was down.
typedef struct {
    Analysis *analysis;
    const char *path;
    Nanos from, to;
} Silence;

typedef struct {
    GArray *silences;
    GPtrArray *incidents, *routines; // the incidents by weight, or in the order of their windows
    GPtrArray *signals;
    bool of_windows;
    size_t searched;       // series that had enough samples
    const Signal *typical; // of those, the one with the median `smallest_seen` for its level; may be NULL
    double smallest_seen;  // as a share of that level
} PostMortem;

PostMortem *post_mortem_new(void);
void post_mortem_free(PostMortem *post_mortem);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PostMortem, post_mortem_free)
// Searches one recording, which must outlive it; or, unless `windows` is NULL, explains those Spans of it.
void post_mortem_add(PostMortem *post_mortem, Analysis *analysis, const GArray *windows);
// After the last: says once what several recordings share, and puts the rest in order.
void post_mortem_finish(PostMortem *post_mortem);

// Fills in all that follows from the incident's stretch. `members` maps the signals that found it to their
// excursions.
void incident_explain(Incident *incident, const GPtrArray *signals, GHashTable *members);
// Those that are told, in order of onset. A new array.
GPtrArray *incident_story(const Incident *incident);
