#include "ingest/model/splice.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/model/regrid.h"
#include "ingest/model/wall_clock.h"

GArray *run_spans(const Run *run) {
    GArray *spans = g_array_new(false, false, sizeof(Span));
    Nanos begin = run_begin(run), end = run_end(run);
    for (size_t i = 0; i < run->marks->len; i++) {
        const Mark *mark = &g_array_index(run->marks, Mark, i);
        Span span = {MAX(mark->time, begin), i + 1 < run->marks->len ? MIN(mark[1].time, end) : end,
                     mark->name};
        if (*mark->name && span.start < span.end)
            g_array_append_val(spans, span);
    }
    return spans;
}

void run_set_spans(Run *run, const GArray *spans) {
    // The new marks follow the old, whose names they borrow; an end between keeps a first name from being a
    // repeat.
    run_add_mark(run, run_end(run), "");
    guint old = run->marks->len;
    for (size_t i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        if (span.start >= span.end)
            continue;
        run_add_mark(run, span.start, span.name);
        run_add_mark(run, span.end, "");
    }
    g_array_remove_range(run->marks, 0, old);
}

void run_trim_spans(Run *run, Nanos trim) {
    g_autoptr(GArray) spans = run_spans(run);
    for (size_t i = 0; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        span->start += trim;
        span->end -= trim;
        if (span->start >= span->end)
            warnings_add(run->warnings, WARN_SHORT_PHASE,
                         "the phase %s is too short for --trim %s, and is left out; trim less", span->name,
                         quantity_time(trim).text);
    }
    run_set_spans(run, spans);
}

void spans_crop_phase(GArray *spans, const char *phase, Nanos from, Nanos to) {
    bool first = true;
    Nanos laid = 0; // where the next stretch begins, when they are laid end to end
    for (size_t i = 0; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        if (!g_str_equal(span->name, phase))
            continue;
        Nanos shift = first ? 0 : span->start - laid;
        first = false;
        laid = span->end - shift;
        span->start = MAX(span->start, from + shift);
        span->end = MIN(span->end, to + shift);
    }
}

static Event *event_like(Track *track, const Event *model) {
    Event *event = g_hash_table_lookup(track->events_by_name, model->name);
    if (!event) {
        event = track_add_event(track, model->name, model->unit_name, meaning_copy(&model->meaning));
        event->derived = model->derived;
        event->unsupported = model->unsupported;
    }
    event->unsupported &= model->unsupported;
    event->step = fmax(event->step, model->step);
    event->running = fmin(event->running, model->running);
    return event;
}

static Series *series_like(Event *event, const Series *model) {
    guint known = event->series->len;
    Series *series = event_series(event, &model->scope);
    if (event->series->len > known) {
        series->wanted = model->wanted;
        series->absent = model->absent;
    }
    return series;
}

// Copies [from, to) of `source`, `shift` later, to the end of `track`. A sample that is cut keeps its share.
static void append_samples(Track *track, const Track *source, Nanos from, Nanos to, Nanos shift) {
    Curve rows = {track_edges(source), NULL, track_length(source)};
    from = MAX(from, rows.edges[0]);
    to = MIN(to, track_end(source));
    if (from >= to)
        return;
    if (track->edges->len == 0 || from + shift > track_end(track))
        g_array_append_val(track->edges, ((Nanos){from + shift}));
    size_t first = curve_index(&rows, from), end = curve_index(&rows, to - 1) + 1,
           place = track_length(track);
    for (size_t i = first; i < end; i++)
        track_add_sample(track, MIN(rows.edges[i + 1], to) + shift);
    const Nanos *edges = track_edges(track) + place;
    FOR_EACH (Event, model, source->events) {
        Event *event = event_like(track, model);
        FOR_EACH (Series, old, model->series) {
            Series *series = series_like(event, old);
            for (size_t i = MAX(first, old->first); i < MIN(end, series_end(old)); i++) {
                double share = (double)(edges[i - first + 1] - edges[i - first]) /
                               (double)(rows.edges[i + 1] - rows.edges[i]);
                series_set(series, place + i - first,
                           series_at(old, i) * (model->unit.kind == KIND_AMOUNT ? share : 1));
            }
        }
    }
}

// The run's facts and tracks, without samples.
static Run *empty_like(const Run *model, const char *phase) {
    Run *run = run_new();
    run->name = g_strdup_printf("%s (%s)", model->name, phase);
    run->command = g_strdup(model->command);
    run->peak = model->peak;
    run->peak_theoretical = model->peak_theoretical;
    run->clock_asked = model->clock_asked;
    run->cropped = model->cropped;
    run->cut_short = model->cut_short;
    run->number = model->number;
    run->argument = model->argument;
    run->batch = model->batch;
    if (model->zone)
        run_set_start(run, model->start, model->zone);
    run_inherit(run, model);
    levels_set(run->levels, FACTOR_PHASE, phase);
    warnings_copy(run->warnings, model->warnings);
    FOR_EACH (Track, source, model->tracks) {
        Track *track = run_add_track(run, source->path, source->format);
        track->holds = source->holds;
        track->counts_each = source->counts_each;
        track->timed = source->timed;
        track->timing = g_strdup(source->timing);
        track->blind_spot = source->blind_spot;
        track->coverage = source->coverage;
    }
    return run;
}

GPtrArray *run_split_phases(const Run *run) {
    g_autoptr(GArray) spans = run_spans(run);
    return run_split(run, spans);
}

GPtrArray *run_split(const Run *run, const GArray *spans) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *parts = run_list_new();
    for (size_t i = 0; i < spans->len; i++) {
        Span span = g_array_index(spans, Span, i);
        Run *part = g_hash_table_lookup(by_name, span.name);
        Nanos shift = part ? run_end(part) - span.start : 0;
        if (!part) {
            g_ptr_array_add(parts, part = empty_like(run, span.name));
            g_hash_table_insert(by_name, (char *)span.name, part);
        }
        run_resume(part, span.start + shift, run, span.start, span.end);
        for (size_t t = 0; t < run->tracks->len; t++)
            append_samples(part->tracks->pdata[t], run->tracks->pdata[t], span.start, span.end, shift);
    }
    for (guint p = parts->len; p-- > 0;) {
        GPtrArray *tracks = ((Run *)parts->pdata[p])->tracks;
        for (guint t = tracks->len; t-- > 0;)
            if (track_length(tracks->pdata[t]) == 0)
                g_ptr_array_remove_index(tracks, t);
        if (tracks->len == 0)
            g_ptr_array_remove_index(parts, p);
    }
    return parts;
}

static bool check_alike(Run *run, const Track *own, const Track *other, GError **error) {
    FOR_EACH (Event, event, other->events) {
        const Event *match = g_hash_table_lookup(own->events_by_name, event->name);
        if (match && !text_equal(match->unit_name, event->unit_name) && !match->unsupported &&
            !event->unsupported)
            return FAIL(error, "--join: %s has the unit '%s' in %s, but '%s' in %s; join logs of one kind",
                        event->name, match->unit_name, own->path, event->unit_name, other->path);
    }
    if (track_events_hash(own) != track_events_hash(other))
        warnings_add(
            run->warnings, WARN_UNLIKE_RUNS,
            "%s and %s are joined but count different events, so a metric may be of only a part of the run",
            own->path, other->path);
    return true;
}

static bool append_shifted(Run *run, const Run *part, Nanos shift, GError **error) {
    if (!run_is_timed(run) || !run_is_timed(part))
        return FAIL(error,
                    "%s: totals without a time cannot be laid end to end by --join; give their length with "
                    "--interval",
                    run_is_timed(run) ? part->name : run->name);
    if (run->tracks->len != part->tracks->len)
        return FAIL(error, "--join: %s has %u logs, but %s has %u; join runs that were recorded the same way",
                    run->name, run->tracks->len, part->name, part->tracks->len);
    Nanos seam = run_end(run);
    if (to_seconds(run_end(part) + shift) > MAX_RUN_SECONDS)
        return FAIL(error, "%s: the joined run passes the limit of 3 years; join fewer", run->name);
    for (size_t t = 0; t < run->tracks->len; t++) {
        if (!check_alike(run, run->tracks->pdata[t], part->tracks->pdata[t], error))
            return false;
        Track *track = run->tracks->pdata[t];
        g_array_append_val(track->sequels,
                           ((Mark){track_end(track), g_strdup(((Track *)part->tracks->pdata[t])->path)}));
        append_samples(track, part->tracks->pdata[t], track_end(track) - shift, INT64_MAX, shift);
    }
    for (size_t i = 0; i < part->marks->len; i++) {
        const Mark *mark = &g_array_index(part->marks, Mark, i);
        run_add_mark(run, MAX(mark->time + shift, seam), mark->name);
    }
    FOR_EACH (Track, track, part->tracks)
        g_ptr_array_add(run->joined_paths, g_strdup(track->path));
    run_resume(run, run_begin(part) + shift, part, run_begin(part), run_end(part));
    run->cropped |= part->cropped;
    run->elapsed_error = NAN;
    run_inherit(run, part);
    warnings_gather(run->warnings, part->warnings, part->name);
    return true;
}

bool run_append(Run *run, const Run *part, GError **error) {
    return append_shifted(run, part, run_end(run) - run_begin(part), error);
}

bool run_continue(Run *run, const Run *part, GError **error) {
    return append_shifted(run, part, part->start - run->start, error);
}

bool run_ends_phases(const Run *run) {
    for (size_t i = 0; i < run->marks->len; i++)
        if (!*g_array_index(run->marks, Mark, i).name)
            return true;
    return false;
}
