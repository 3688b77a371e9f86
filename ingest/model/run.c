#include "ingest/model/run.h"

#include "ingest/base/base.h"
#include "ingest/base/text.h"

static void series_free(void *data) {
    g_free(((Series *)data)->values);
    g_free(data);
}

static void event_free(void *data) {
    Event *event = data;
    g_hash_table_unref(event->series_by_scope);
    g_ptr_array_unref(event->series);
    meaning_clear(&event->meaning);
    g_free(event->unit_name);
    g_free(event->name);
    g_free(event);
}

static void track_free(void *data) {
    Track *track = data;
    g_hash_table_unref(track->events_by_name);
    g_ptr_array_unref(track->events);
    g_array_unref(track->edges);
    g_array_unref(track->sample_lines);
    g_array_unref(track->sequels);
    g_free(track->timing);
    g_free(track->path);
    g_free(track);
}

static void mark_clear(void *data) {
    g_free(((Mark *)data)->name);
}

static void value_free(void *data) {
    Value *value = data;
    g_free(value->name);
    g_free(value->unit);
    g_clear_pointer(&value->repeats, g_array_unref);
    g_free(value);
}

Run *run_new(void) {
    Run *run = g_new(Run, 1);
    *run = (Run){.peak = NAN,
                 .elapsed_error = NAN,
                 .tracks = g_ptr_array_new_with_free_func(track_free),
                 .joined_paths = g_ptr_array_new_with_free_func(g_free),
                 .marks = g_array_new(false, false, sizeof(Mark)),
                 .resumptions = g_array_new(false, false, sizeof(Resumption)),
                 .levels = levels_new(),
                 .values = g_ptr_array_new_with_free_func(value_free),
                 .values_by_name = g_hash_table_new(g_str_hash, g_str_equal),
                 .facts = facts_new(),
                 .warnings = warnings_new()};
    g_array_set_clear_func(run->marks, mark_clear);
    return run;
}

void run_free(Run *run) {
    if (!run)
        return;
    if (run->zone)
        g_time_zone_unref(run->zone);
    g_ptr_array_unref(run->tracks);
    g_array_unref(run->marks);
    g_array_unref(run->resumptions);
    g_ptr_array_unref(run->joined_paths);
    levels_unref(run->levels);
    g_hash_table_unref(run->values_by_name);
    g_ptr_array_unref(run->values);
    g_ptr_array_unref(run->facts);
    g_ptr_array_unref(run->warnings);
    g_free(run->name);
    g_free(run->label);
    g_free(run->command);
    g_free(run);
}

GPtrArray *run_list_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
}

Track *run_add_track(Run *run, const char *path, const char *format) {
    Track *track = g_new(Track, 1);
    *track = (Track){.path = g_strdup(path),
                     .format = format,
                     .edges = g_array_new(false, true, sizeof(Nanos)),
                     .timed = true,
                     .sample_lines = g_array_new(false, false, sizeof(size_t)),
                     .events = g_ptr_array_new_with_free_func(event_free),
                     .events_by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    track->sequels = g_array_new(false, false, sizeof(Mark));
    g_array_set_clear_func(track->sequels, mark_clear);
    g_ptr_array_add(run->tracks, track);
    return track;
}

void run_set_start(Run *run, Nanos utc, GTimeZone *zone) {
    g_time_zone_ref(zone);
    if (run->zone)
        g_time_zone_unref(run->zone);
    run->zone = zone;
    run->start = utc;
}

void run_add_mark(Run *run, Nanos time, const char *name) {
    Mark mark = {time, text_printable(name)};
    // Writers often repeat the phase's name on every row.
    if (run->marks->len && g_str_equal(g_array_index(run->marks, Mark, run->marks->len - 1).name, mark.name))
        mark_clear(&mark);
    else
        g_array_append_val(run->marks, mark);
}

Value *run_value(const Run *run, const char *name) {
    return g_hash_table_lookup(run->values_by_name, name);
}

void run_set_value(Run *run, const char *name, const char *unit, double number) {
    Value value = {text_printable(name), text_printable(unit), number};
    Value *old = run_value(run, value.name), *kept = g_memdup2(&value, sizeof value);
    g_hash_table_replace(run->values_by_name, kept->name, kept);
    if (old)
        g_ptr_array_remove(run->values, old);
    g_ptr_array_add(run->values, kept);
}

void run_inherit(Run *run, const Run *part) {
    FOR_EACH (FactorLevel, entry, part->levels->list) {
        const char *own = levels_get(run->levels, entry->factor);
        if (own && !g_str_equal(own, entry->level) && !g_str_equal(entry->factor, FACTOR_GROUP))
            warnings_add(run->warnings, WARN_AMBIGUOUS_MATCH,
                         "its logs give %s as both %s and %s, and the first is used", entry->factor, own,
                         entry->level);
    }
    levels_fill(run->levels, part->levels);
    facts_fill(run->facts, part->facts);
    FOR_EACH (char, path, part->joined_paths)
        g_ptr_array_add(run->joined_paths, g_strdup(path));
    FOR_EACH (Value, value, part->values) {
        Value *own = run_value(run, value->name);
        if (!own) {
            run_set_value(run, value->name, value->unit, value->number);
            run_value(run, value->name)->repeats = value->repeats ? g_array_copy(value->repeats) : NULL;
        } else if (!isnan(own->number) && own->number != value->number) {
            warnings_add(run->warnings, WARN_AMBIGUOUS_MATCH,
                         "the logs of one run give different values of %s; it is left out, since bwlens "
                         "cannot tell whether to add or average them",
                         value->name);
            own->number = NAN;
        }
    }
}

void run_shift(Run *run, Nanos shift) {
    FOR_EACH (Track, track, run->tracks)
        track_shift(track, shift);
    for (size_t i = 0; i < run->marks->len; i++)
        g_array_index(run->marks, Mark, i).time += shift;
    for (size_t i = 0; i < run->resumptions->len; i++)
        g_array_index(run->resumptions, Resumption, i).time += shift;
}

GPtrArray *run_sources(const Run *run) {
    GPtrArray *sources = g_ptr_array_new();
    const Track *last = NULL;
    FOR_EACH (Track, track, run->tracks) {
        if (!last || !g_str_equal(track->format, "text") || !g_str_equal(track->path, last->path))
            g_ptr_array_add(sources, track);
        last = track;
    }
    return sources;
}

bool run_has_counters(const Run *run) {
    FOR_EACH (Track, track, run->tracks)
        if (track->holds == HOLDS_COUNTS)
            return true;
    return false;
}

bool run_is_timed(const Run *run) {
    return run_first_track(run)->timed;
}

Nanos run_begin(const Run *run) {
    Nanos begin = INT64_MAX;
    FOR_EACH (Track, track, run->tracks)
        begin = MIN(begin, track_edges(track)[0]);
    return begin;
}

Nanos run_end(const Run *run) {
    Nanos end = INT64_MIN;
    FOR_EACH (Track, track, run->tracks)
        end = MAX(end, track_end(track));
    return end;
}

double run_seconds(const Run *run) {
    return run_is_timed(run) ? to_seconds(run_end(run) - run_begin(run)) : NAN;
}

void track_add_sample(Track *track, Nanos end) {
    if (track->edges->len == 0)
        g_array_set_size(track->edges, 1);
    g_array_append_val(track->edges, end);
}

void track_set_totals(Track *track, double seconds) {
    track->timed = seconds >= 1e-9 && seconds <= MAX_RUN_SECONDS;
    g_array_set_size(track->edges, 0);
    track_add_sample(track, track->timed ? to_nanos(seconds) : SECOND);
}

static void spread_over_samples(Series *series, const size_t *sample_of_row, size_t rows) {
    Series by_row = series_take(series);
    size_t end = MIN(rows, series_end(&by_row));
    // No process outlives a restart, so those on both sides mark the gap, which would else pass for idle
    // time.
    bool marks_ends = by_row.absent == 0 && by_row.count > 0;
    for (size_t row = by_row.first; row < MIN(rows, end + marks_ends); row++) {
        bool follows_gap = row > 0 && sample_of_row[row] > sample_of_row[row - 1] + 1;
        if (follows_gap && (row > by_row.first || marks_ends))
            series_set(series, sample_of_row[row] - 1, NAN);
        if (row < end)
            series_set(series, sample_of_row[row], series_at(&by_row, row));
    }
    g_free(by_row.values);
}

void track_set_times(Track *track, const Nanos *starts, const Nanos *ends, size_t rows) {
    g_autofree size_t *sample_of_row = g_new(size_t, rows);
    g_array_set_size(track->edges, 0);
    for (size_t row = 0; row < rows; row++) {
        if (row == 0 || starts[row] > track_end(track))
            g_array_append_vals(track->edges, &starts[row], 1);
        sample_of_row[row] = track_length(track);
        track_add_sample(track, MAX(ends[row], track_end(track) + 1));
    }
    if (track_length(track) == rows)
        return;
    // A gap has the line of the row after it.
    g_autoptr(GArray) row_lines = track->sample_lines;
    track->sample_lines = g_array_new(false, false, sizeof(size_t));
    for (size_t row = 0; row < MIN(rows, row_lines->len); row++)
        while (track->sample_lines->len <= sample_of_row[row])
            g_array_append_vals(track->sample_lines, &g_array_index(row_lines, size_t, row), 1);
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            spread_over_samples(series, sample_of_row, rows);
}

void track_shift(Track *track, Nanos shift) {
    for (size_t i = 0; i < track->edges->len; i++)
        track_edges(track)[i] += shift;
    for (size_t i = 0; i < track->sequels->len; i++)
        g_array_index(track->sequels, Mark, i).time += shift;
}

const char *track_path_at(const Track *track, Nanos time) {
    for (size_t i = track->sequels->len; i-- > 0;)
        if (g_array_index(track->sequels, Mark, i).time <= time)
            return g_array_index(track->sequels, Mark, i).name;
    return track->path;
}

Nanos track_step(const Track *track) {
    return (track_end(track) - track_edges(track)[0]) / (Nanos)MAX(track_length(track), 1);
}

// A monitor may list only what is active. A sample that no series has is then idle, and no gap.
static void add_idle_samples(const Track *track, bool *measured) {
    size_t length = track_length(track);
    g_autofree bool *listed = g_new0(bool, length);
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            for (size_t i = series->first; i < MIN(series_end(series), length); i++)
                listed[i] = true;
    for (size_t i = 0; i < length; i++)
        measured[i] |= !listed[i];
}

WIDE_VECTORS bool *track_measured(const Track *track) {
    size_t length = track_length(track);
    bool *measured = g_new0(bool, length + 1);
    bool lists_active = false;
    size_t known = 0; // samples before the first that is not measured
    FOR_EACH (Event, event, track->events) {
        FOR_EACH (Series, series, event->series) {
            const double *values = series->values;
            size_t first = series->first, end = MIN(series_end(series), length);
            for (size_t i = MAX(first, known); i < end; i++)
                measured[i] |= !isnan(values[i - first]);
            lists_active |= track->holds == HOLDS_READINGS && series->absent == 0;
            known = (size_t)((bool *)rawmemchr(measured + known, false) - measured);
        }
    }
    if (lists_active && known < length)
        add_idle_samples(track, measured);
    // With no series in use, the rows themselves are all that is known.
    if (!memchr(measured, true, length))
        memset(measured, true, length);
    return measured;
}

Event *track_add_event(Track *track, const char *name, const char *unit, Meaning meaning) {
    Event *event = g_new(Event, 1);
    *event = (Event){.track = track,
                     .name = g_strdup(name),
                     .meaning = meaning,
                     .running = 1,
                     .series = g_ptr_array_new_with_free_func(series_free),
                     .series_by_scope = g_hash_table_new(g_str_hash, g_str_equal)};
    event_set_unit(event, unit);
    g_ptr_array_add(track->events, event);
    g_hash_table_insert(track->events_by_name, event->name, event);
    return event;
}

guint64 track_events_hash(const Track *track) {
    guint64 sum = 0;
    FOR_EACH (Event, event, track->events) {
        // Squared, since the plain hashes of a1 and b2 add up to those of a2 and b1.
        guint64 hash = g_str_hash(event->name);
        if (event != track_counting_shares(track))
            sum += hash * hash;
    }
    return sum;
}

Vendor track_vendor(const Track *track) {
    FOR_EACH (Event, event, track->events) {
        if (event->meaning.rule && event->meaning.rule->vendor && !event->unsupported)
            return event->meaning.rule->vendor;
        if (text_is_one_of(event->meaning.pmu, "cpu_core|cpu_atom"))
            return VENDOR_INTEL;
    }
    return VENDOR_ANY;
}

size_t track_core_types(const Track *track, const char *role) {
    g_autoptr(GHashTable) types = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Event, event, track->events)
        if (meaning_is_core_type(&event->meaning) && !event->unsupported &&
            (!role || meaning_has_role(&event->meaning, role)))
            g_hash_table_add(types, event->meaning.pmu);
    return g_hash_table_size(types);
}

Coverage coverage_named(const char *name) {
    for (Coverage coverage = COVERS_UNSTATED; coverage <= COVERS_SIMULATION; coverage++)
        if (text_equal(name, coverage_name(coverage)))
            return coverage;
    return COVERS_UNSTATED;
}

const char *coverage_name(Coverage coverage) {
    static const char *const names[] = {"unstated", "system", "process", "simulated"};
    return names[coverage];
}

void event_set_unit(Event *event, const char *unit) {
    g_free(event->unit_name);
    event->unit_name = text_printable(unit);
    event->unit = unit_parse(unit);
    if (event->unit.kind == KIND_AMOUNT && event->meaning.rule && role_is_ratio(event->meaning.rule->role))
        event->unit.kind = KIND_RATIO;
}

Series *event_series(Event *event, const Scope *scope) {
    Series *series = g_hash_table_lookup(event->series_by_scope, scope->name);
    if (series)
        return series;
    series = g_new(Series, 1);
    *series = (Series){.event = event, .scope = *scope, .wanted = true, .absent = NAN};
    g_ptr_array_add(event->series, series);
    g_hash_table_insert(event->series_by_scope, series->scope.name, series);
    event->track->series_count++;
    return series;
}

double event_role_factor(const Event *event) {
    const Rule *rule = event->meaning.rule;
    if (!rule || !event->unit.known || role_is_ratio(rule->role) != (event->unit.kind >= KIND_RATIO))
        return 0;
    if (dimension_equal(event->unit.dimension, (Dimension){0}))
        return event->unit.scale * rule->size;
    return dimension_equal(event->unit.dimension, role_dimension(rule->role)) ? event->unit.scale : 0;
}

// Makes room up to `index`.
static void grow(Series *series, size_t index) {
    if (index < series->capacity)
        return;
    size_t capacity = MAX(index + 1, series->capacity * 2);
    series->event->track->stored += capacity - series->capacity;
    series->values = prefer_huge_pages(g_renew(double, series->values, capacity));
    series->capacity = capacity;
}

void series_place(Series *series, size_t sample, double value) {
    if (series->count == 0)
        series->first = sample;
    if (sample < series->first)
        return;
    size_t index = sample - series->first;
    grow(series, index);
    for (; series->count <= index; series->count++)
        series->values[series->count] = series->absent;
    series->values[index] = value;
}

double *series_extend(Series *series, size_t sample, size_t count) {
    series_place(series, sample, series->absent);
    size_t index = sample - series->first;
    grow(series, index + count - 1);
    series->count = index + count;
    return series->values + index;
}

Series series_take(Series *series) {
    Series before = *series;
    series->values = NULL;
    series->first = series->count = series->capacity = 0;
    return before;
}

bool series_has_data(const Series *series) {
    if (series->absent > 0)
        return true;
    for (size_t i = 0; i < series->count; i++)
        if (!isnan(series->values[i]))
            return true;
    return false;
}
