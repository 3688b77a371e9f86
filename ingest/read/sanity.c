#include "ingest/read/import.h"

#include "ingest/base/builtin.h"
#include "ingest/model/stream.h"

typedef struct {
    double bytes, joules, count;
} Limits;

// The most that the event can show per second, or at all for a ratio, in its printed unit.
static double most_possible(const Event *event, const Limits *limits) {
    double factor = fabs(event_role_factor(event));
    Dimension dimension = factor > 0 ? role_dimension(event->meaning.rule->role) : event->unit.dimension;
    if (factor == 0)
        factor = event->unit.scale;
    if (event->unit.kind == KIND_LEVEL)
        return 1e100;
    if (event->unit.kind == KIND_RATIO)
        return meaning_has_role(&event->meaning, "ratio.busy") ? 1.5 / factor : 1e100;
    return (dimension.bytes ? limits->bytes : dimension.joules ? limits->joules : limits->count) / factor;
}

// A counter that has wrapped can stay at zero, which is no sign of an idle machine.
static void drop_dead_tail(Series *series, size_t last_impossible) {
    double *values = series->values;
    for (size_t i = last_impossible + 1; i < series->count; i++)
        if (values[i] != 0)
            return;
    for (size_t i = last_impossible + 1; i < series->count; i++)
        values[i] = NAN;
}

// Returns how many values were impossible, and in `first` the earliest sample with one.
static size_t check_series(Series *series, double most, double shortest, size_t *first) {
    const Track *track = series->event->track;
    Kind kind = series->event->unit.kind;
    if (series_end(series) > track_length(track))
        series->count = track_length(track) - MIN(series->first, track_length(track));
    if (series->count == 0)
        series->first = 0;
    const Nanos *edges = track_edges(track) + series->first;
    double *values = series->values;
    size_t count = 0, last = 0;
    double surely_possible = most * (kind == KIND_AMOUNT ? shortest : 1);
    if (!stream_leaves_range(curve_stream(&(Curve){edges, values, series->count}), 0, surely_possible))
        return 0;
    for (size_t i = 0; i < series->count; i++) {
        if (values[i] >= 0 && values[i] <= surely_possible)
            continue;
        // Totals of unknown length may span hours.
        double seconds = kind != KIND_AMOUNT ? 1
                         : track->timed      ? (double)(edges[i + 1] - edges[i]) * 1e-9
                                             : 4e3;
        if (!(values[i] < 0 && kind != KIND_LEVEL) && !(fabs(values[i]) > most * seconds))
            continue;
        // PCM prints -1 for a ratio that it cannot give.
        if (kind != KIND_RATIO || values[i] > 0) {
            *first = MIN(*first, series->first + i);
            last = i;
            count++;
        }
        values[i] = NAN;
    }
    if (count)
        drop_dead_tail(series, last);
    return count;
}

static void check_meaning(const Event *event, Warnings *warnings) {
    const Rule *rule = event->meaning.rule;
    if (!rule || event->unsupported)
        return;
    if (g_str_equal(rule->role, "none"))
        warnings_add(warnings, WARN_UNUSED_COUNTER, "%s %s", event->name, rule->caveat);
    else if (event_role_factor(event) == 0 && role_dimension(rule->role).bytes &&
             event->unit.kind != KIND_RATIO)
        warnings_add(warnings, WARN_UNUSED_COUNTER,
                     "%s is not used as traffic, since '%s' is not a unit of bytes such as B, MiB or GB/s; "
                     "correct it, or use --metric NAME=FORMULA",
                     event->name, event->unit_name);
}

void sanity_check(Track *track, Warnings *warnings) {
    // Nothing says what a plain table's column can hold.
    if (track->holds >= HOLDS_COLUMNS)
        return;
    Limits limits = {threshold("impossible.bytes"), threshold("impossible.joules"),
                     threshold("impossible.count")};
    size_t count = 0, first = SIZE_MAX;
    const Event *example = NULL;
    Nanos shortest = INT64_MAX;
    for (size_t i = 0; i < track_length(track); i++)
        shortest = MIN(shortest, track_edges(track)[i + 1] - track_edges(track)[i]);
    FOR_EACH (Event, event, track->events) {
        double most = most_possible(event, &limits);
        FOR_EACH (Series, series, event->series) {
            size_t before = first;
            count += check_series(series, most, to_seconds(shortest), &first);
            if (first < before)
                example = event;
        }
        check_meaning(event, warnings);
    }
    if (example)
        warnings_add(warnings, WARN_IMPOSSIBLE_VALUE,
                     "%zu impossible value%s left as gaps, the first of %s in sample %zu; a counter wrapped, "
                     "or another tool reset it",
                     count, count == 1 ? " is" : "s are", example->name, first + 1);
}
