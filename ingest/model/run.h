// The model. A run has a track per log; a track has one clock and its events; an event has a series per
// scope.
#pragma once

#include "ingest/base/warnings.h"
#include "ingest/model/facts.h"
#include "ingest/model/levels.h"
#include "ingest/model/meaning.h"
#include "ingest/model/scope.h"

typedef struct Event Event;
typedef struct Track Track;

typedef struct {
    Event *event;
    Scope scope;
    bool wanted; // false: no command needs it, so it is not converted and stays empty
    // Its value where it has none stored: NAN, 0 for a thread that did not run, or all of a constant.
    double absent;
    size_t first; // the sample of values[0]
    // In the printed unit; NAN is missing. Not a GArray, whose appends took a sixth of the time to read a
    // log.
    double *values;
    size_t count, capacity;
} Series;

struct Event {
    Track *track;
    char *name;      // as printed
    char *unit_name; // as printed
    Unit unit;
    Meaning meaning;
    double step;      // the printed precision, or 0 if it is fine or unknown
    double running;   // the mean share of the time that the counter ran
    bool unsupported; // the tool could not open it
    bool derived;     // made by the importer from what the log prints
    GPtrArray *series;
    GHashTable *series_by_scope;
};

// What the core counters of a log saw.
typedef enum { COVERS_UNSTATED, COVERS_SYSTEM, COVERS_PROCESS, COVERS_SIMULATION } Coverage;

typedef enum {
    HOLDS_COUNTS,   // of perf and its kin
    HOLDS_READINGS, // of a system monitor: see system_metrics.h
    HOLDS_COLUMNS, // of a plain table or a program's log: each is a metric under its own name, and no counter
    HOLDS_LINES, // how many lines a program's log has: EVENT_LINES, and then an event for each shape of line
} Holds;
#define EVENT_LINES "lines"

struct Track {
    Holds holds;
    char *path;
    GArray *sequels; // Mark: where the samples of each later file begin, and its path
    const char *format;
    GArray *edges;     // Nanos from the run's start; sample i is [edges[i], edges[i + 1]). A gap is all NAN.
    bool timed;        // false for totals of unknown length, which stand in one nominal second
    char *timing;      // where the lengths of the samples come from, for `explain`
    Nanos start_slack; // how much later than its stamp the log may really have begun
    const char *blind_spot; // why this kind of log cannot show memory pressure, or NULL
    Coverage coverage;
    GPtrArray *events;
    GHashTable *events_by_name;
    size_t series_count;
    // Each sample is one occurrence, such as a request, so it weighs the same however long the wait before
    // it.
    bool counts_each;
    bool sparse;   // its threads come and go, so that a table of them all would be nearly empty
    size_t stored; // values held, for the limit on memory
    // Where its rows stand in the file, so that the text around them can be placed.
    size_t first_line, last_line;
    GArray *sample_lines; // size_t: the line on which each sample begins; empty unless marks are sought
};

// Begins a phase, and ends the one before.
typedef struct {
    Nanos time;
    char *name; // empty if no phase begins
} Mark;

// Where a run goes on with a later stretch of the wall clock; see wall_clock.h.
typedef struct {
    Nanos time, utc;
    bool has_clock;
} Resumption;

// A number without a clock, such as the result that the program printed.
typedef struct {
    char *name;
    char *unit;      // as written; may be empty
    double number;   // in that unit; NAN where the text gave none that can be trusted
    GArray *repeats; // double: each of them, where the text gave several that differ; else NULL
} Value;

typedef struct {
    char *name;
    size_t number;     // its place in a file of several runs, from 1; else 0
    char *label;       // a marker region, or the name that an export kept; may be NULL
    char *command;     // what was measured; may be NULL
    GTimeZone *zone;   // NULL if the start is unknown
    Nanos start;       // Unix time of time zero; a crop does not move it
    bool zone_assumed; // neither the log nor --tz names it
    bool clock_asked;  // its times are given on the wall clock, however short it is
    double peak;       // B/s, where the log states one; else NAN
    bool peak_theoretical;
    bool cropped;           // its duration is that of a part
    bool cut_short;         // and --to or --trim set its end, so that duration says nothing of speed
    int repeats;            // perf stat -r: the runs behind this block, -1 if the number is unknown, else 0
    bool repeats_are_means; // its perf is known to print the runs' mean
    double elapsed_error;   // and the standard error of their mean length, or NAN
    GPtrArray *tracks;
    GArray *marks, *resumptions;
    Levels *levels;
    GPtrArray *values;
    GHashTable *values_by_name;
    Facts *facts;
    size_t invocation;       // not 0, and the same, for the regions that one run of a program printed
    size_t joined;           // how many more runs were laid after its first
    GPtrArray *joined_paths; // their logs
    size_t argument;         // the index of the argument that named it
    size_t batch;            // runs of different batches are never repeats of each other
    Warnings *warnings;
} Run;

Run *run_new(void);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)
GPtrArray *run_list_new(void);
Track *run_add_track(Run *run, const char *path, const char *format);
void run_set_start(Run *run, Nanos utc, GTimeZone *zone);
void run_add_mark(Run *run, Nanos time, const char *name);
// Replaces an earlier value of that name.
void run_set_value(Run *run, const char *name, const char *unit, double number);
// NULL if there is none.
Value *run_value(const Run *run, const char *name);
// Takes over the levels, values and facts of a log that becomes part of this run. Disagreement is warned of.
void run_inherit(Run *run, const Run *part);
// Moves every sample and mark later by `shift`.
void run_shift(Run *run, Nanos shift);
static inline Track *run_first_track(const Run *run) {
    return run->tracks->pdata[0];
}
// What people call it: its label where it has one.
static inline const char *run_title(const Run *run) {
    return run->label ? run->label : run->name;
}
// Its tracks, but only the first of a program's own log, which has one for each value. A new array.
GPtrArray *run_sources(const Run *run);
bool run_has_counters(const Run *run);
bool run_is_timed(const Run *run);
Nanos run_begin(const Run *run);
Nanos run_end(const Run *run);
// NAN for totals without a time.
double run_seconds(const Run *run);

static inline size_t track_length(const Track *track) {
    return track->edges->len ? track->edges->len - 1 : 0;
}
static inline Nanos *track_edges(const Track *track) {
    return (Nanos *)(void *)track->edges->data;
}
static inline Nanos track_end(const Track *track) {
    return track->edges->len ? track_edges(track)[track_length(track)] : 0;
}
// A derived event that gives, per scope, the share of each sample for which its counters ran.
#define EVENT_COUNTING_SHARE "share of the time counted"
// NULL if they all ran throughout.
static inline const Event *track_counting_shares(const Track *track) {
    return g_hash_table_lookup(track->events_by_name, EVENT_COUNTING_SHARE);
}
// Adds a sample that lasts until `end`. The first one begins at 0.
void track_add_sample(Track *track, Nanos end);
// Makes the track one sample of totals. `seconds` may be NAN.
void track_set_totals(Track *track, double seconds);
// Gives each row read so far its time, with a gap where one begins after the last has ended.
void track_set_times(Track *track, const Nanos *starts, const Nanos *ends, size_t rows);
void track_shift(Track *track, Nanos shift);
// The file that holds this time.
const char *track_path_at(const Track *track, Nanos time);
// The mean length of a sample.
Nanos track_step(const Track *track);
// A new array that says of each sample whether any series has a value there.
bool *track_measured(const Track *track);
// Takes `meaning`. The track must not have the name yet.
Event *track_add_event(Track *track, const char *name, const char *unit, Meaning meaning);
// Equal for tracks that count the same events, in whatever order.
guint64 track_events_hash(const Track *track);
Vendor track_vendor(const Track *track);
// How many core types of a hybrid CPU count this role, or anything if `role` is NULL.
size_t track_core_types(const Track *track, const char *role);
const char *coverage_name(Coverage coverage);
// COVERS_UNSTATED for any other text.
Coverage coverage_named(const char *name);

void event_set_unit(Event *event, const char *unit);
// Finds the series, or adds it.
Series *event_series(Event *event, const Scope *scope);
// Base units of its role per printed unit, or 0 if the printed unit does not suit the role.
double event_role_factor(const Event *event);

static inline size_t series_end(const Series *series) {
    return series->first + series->count;
}
static inline double series_at(const Series *series, size_t sample) {
    return sample >= series->first && sample < series_end(series) ? series->values[sample - series->first]
                                                                  : series->absent;
}
// For series_set(): the cases that are not a plain append.
void series_place(Series *series, size_t sample, double value);
// Samples must come in order, though the last may be set again.
static inline void series_set(Series *series, size_t sample, double value) {
    if (sample == series_end(series) && series->count < series->capacity)
        series->values[series->count++] = value;
    else
        series_place(series, sample, value);
}
// Adds `count` samples, at least one, from `sample` on, which lies past its last. The caller fills them in.
double *series_extend(Series *series, size_t sample, size_t count);
// Empties the series, and returns it as it was. The caller frees those values.
Series series_take(Series *series);
bool series_has_data(const Series *series);
