#include "stats/time/prepare.h"

#include "ingest/model/splice.h"
#include "ingest/model/wall_clock.h"
#include "stats/run/sampling.h"
#include "stats/time/phases.h"
#include "stats/verdict/physics.h"

// A time of day alone is on the day of `from`, if that has a date; `from` may be NULL.
static bool read_time(const char *flag, const char *text, const char *from, Run *run, Nanos *time,
                      GError **error) {
    if (!text || duration_parse(text, time))
        return true;
    g_autoptr(GTimeZone) fallback = g_time_zone_new_utc();
    Nanos utc = 0, middle = run->start + (run_begin(run) + run_end(run)) / 2;
    GTimeZone *zone = run->zone ? run->zone : fallback;
    Stamp start;
    if (from && stamp_parse(from, DATE_ORDER_UNKNOWN, &start))
        middle = stamp_to_utc(start, zone, NULL) + DAY / 2;
    if (!stamp_parse_near(text, middle, zone, &utc))
        return FAIL(error, "%s %s: not a time; write it like 1.5, 200ms, 09:00:13 or 2026-03-02T09:00:13",
                    flag, text);
    if (!run->zone)
        return FAIL(
            error,
            "%s: %s is a wall-clock time, and the log has no clock; give --start, or seconds from its start",
            run->name, flag);
    *time = run_time_at(run, utc);
    // Someone may have meant minutes and seconds, or another zone.
    Nanos outside = MAX(run_begin(run) - *time, *time - run_end(run));
    if (outside > 600 * SECOND)
        warnings_add(run->warnings, WARN_CROPPED,
                     "%s %s is read as a time of day, %.1f h outside the run; check --tz, or count from the "
                     "start, as in 90 or 1.5min",
                     flag, text, to_seconds(outside) / 3600);
    return true;
}

static bool crop(Run *run, const Window *window, GError **error) {
    Nanos from = INT64_MIN, to = INT64_MAX, begin = run_begin(run), end = run_end(run);
    if (!read_time("--from", window->from, NULL, run, &from, error) ||
        !read_time("--to", window->to, window->from, run, &to, error))
        return false;
    if (run->tracks->len == 1 && track_length(run_first_track(run)) == 1 &&
        (from > begin || to < end || !run_is_timed(run)))
        return FAIL(error, "%s: a log of totals cannot be cropped; collect samples, as with perf stat -I 100",
                    run->name);
    FOR_EACH (Track, track, run->tracks)
        if (track_length(track) == 1 && (from > track_edges(track)[0] || to < track_end(track)))
            warnings_add(run->warnings, WARN_CROPPED,
                         "%s has only totals, which are cropped as if they were spread evenly over its time",
                         track->path);
    Phrase whole = run_shows_clock(run, false) ? run_span(run, begin, end)
                                               : quantity_range(to_seconds(begin), to_seconds(end), "s");
    run->cut_short |= to < end;
    return run_crop(run, from, to) ||
           FAIL(error, "%s: nothing lies between --from and --to; the run spans %s", run->name, whole.text);
}

GArray *window_spans(Run *run, const Window *window, GError **error) {
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(Span));
    if (run->tracks->len == 1 && track_length(run_first_track(run)) == 1)
        return FAIL_NULL(error,
                         "%s: a log of totals has no windows; collect samples, as with perf stat -I 100",
                         run->name);
    FOR_EACH (NamedWindow, named, window->named) {
        Span span = {run_begin(run), run_end(run), named->name};
        if (!read_time("--window", *named->from ? named->from : NULL, NULL, run, &span.start, error) ||
            !read_time("--window", *named->to ? named->to : NULL, named->from, run, &span.end, error))
            return NULL;
        if (span.end <= span.start && *named->from && *named->to)
            return FAIL_NULL(error, "--window %s ends at %s, which is not after its start, %s", named->name,
                             named->to, named->from);
        span.start = MAX(span.start + window->trim, run_begin(run));
        span.end = MIN(span.end - window->trim, run_end(run));
        g_array_append_val(spans, span);
    }
    return g_steal_pointer(&spans);
}

static int compare_spans(const void *a, const void *b) {
    return compare_numbers((double)((const Span *)a)->start, (double)((const Span *)b)->start);
}

// Marks cannot overlap, so there a window ends where the next begins.
static bool mark_windows(Run *run, const Window *window, GError **error) {
    g_autoptr(GArray) spans = window_spans(run, window, error);
    if (!spans)
        return false;
    for (guint i = spans->len; i-- > 0;) {
        Span span = g_array_index(spans, Span, i);
        if (span.start < span.end)
            continue;
        warnings_add(run->warnings, WARN_SHORT_PHASE,
                     "the window %s lies outside the run, %s, and is left out", span.name,
                     run_span(run, run_begin(run), run_end(run)).text);
        g_array_remove_index(spans, i);
    }
    g_array_sort(spans, compare_spans);
    for (Span *span = (void *)spans->data; spans->len && span + 1 < (Span *)(void *)spans->data + spans->len;
         span++)
        span->end = MIN(span->end, span[1].start);
    run_set_spans(run, spans);
    return true;
}

GPtrArray *split_by_windows(Run *run, const Window *window, GError **error) {
    g_autoptr(GArray) spans = window_spans(run, window, error);
    if (!spans)
        return NULL;
    for (guint i = spans->len; i-- > 0;)
        if (g_array_index(spans, Span, i).start >= g_array_index(spans, Span, i).end)
            g_array_remove_index(spans, i);
    GPtrArray *parts = run_split(run, spans);
    FOR_EACH (Run, part, parts) {
        part->cropped = part->cut_short = true;
        FOR_EACH (NamedWindow, named, window->named)
            if (g_str_equal(named->name, levels_get(part->levels, FACTOR_PHASE)))
                window_describe(named, part);
    }
    return parts;
}

static void crop_to_steady(Run *run, const Query *query) {
    g_autoptr(Analysis) analysis = analysis_new(run, query);
    const Metric *shape = analysis->shape;
    Steady steady;
    if (!find_steady(shape, &steady)) {
        warnings_add(run->warnings, WARN_NO_STEADY_PART,
                     "--steady changes nothing, since the log has no curve to crop; collect samples, as with "
                     "perf stat -I 100");
        return;
    }
    Phrase kept = quantity_range(to_seconds(steady.from), to_seconds(steady.to), "s");
    if (!steady.settled)
        warnings_add(run->warnings, WARN_NO_STEADY_PART,
                     "the run has no steady state, since %s goes from %s to %s; --steady keeps %s. Run it "
                     "for longer, or crop to one phase with --from and --to",
                     shape->name, quantity(steady.first, shape->unit).text,
                     quantity(steady.last, shape->unit).text, kept.text);
    else if (to_seconds(steady.to - steady.from) < 0.05 * run_seconds(run))
        warnings_add(run->warnings, WARN_NO_STEADY_PART,
                     "the work fills under 5%% of the run, so --steady keeps only a burst, %s", kept.text);
    g_clear_pointer(&analysis, analysis_free);
    run_crop(run, steady.from, steady.to);
}

// Moves the marks to each phase's steady part, as it is found when the run is split.
static void mark_steady_parts(Run *run, const Query *query) {
    g_autoptr(GPtrArray) phases = run_split_phases(run);
    g_autoptr(GArray) spans = run_spans(run);
    FOR_EACH (Run, phase, phases) {
        const char *name = levels_get(phase->levels, FACTOR_PHASE);
        crop_to_steady(phase, query);
        warnings_copy(run->warnings, phase->warnings);
        spans_crop_phase(spans, name, run_begin(phase), run_end(phase));
    }
    run_set_spans(run, spans);
}

static bool rebin(Run *run, Nanos bin, bool within_phases, GError **error) {
    FOR_EACH (Track, track, run->tracks) {
        if (!track->timed)
            return FAIL(
                error,
                "%s: totals without a time cannot be rebinned; collect samples, as with perf stat -I 100",
                run->name);
        double own = spacing_of(track).p50;
        // Tools overshoot the interval that they are asked for.
        if (to_seconds(bin) < 0.9 * own)
            return FAIL(error,
                        "%s: --bin %s is finer than the log's own step of %s, and detail cannot be invented; "
                        "use that or more",
                        run->name, quantity_time(bin).text, quantity(own, "s").text);
        if ((double)(track_end(track) - track_edges(track)[0]) / (double)bin >
            1e6 + 4.0 * (double)track_length(track))
            return FAIL(
                error, "%s: --bin %s would cut its long samples into over a million bins; use a coarser step",
                run->name, quantity_time(bin).text);
    }
    run_rebin(run, bin, within_phases);
    return true;
}

static bool trim(Run *run, const Window *window, GError **error) {
    if (run->tracks->len == 1 && track_length(run_first_track(run)) == 1)
        return FAIL(error, "%s: a log of totals cannot be trimmed; collect samples, as with perf stat -I 100",
                    run->name);
    run->cut_short = true;
    if (window->by_marks && run->marks->len) {
        run_trim_spans(run, window->trim);
        return true;
    }
    double seconds = run_seconds(run);
    return run_crop(run, run_begin(run) + window->trim, run_end(run) - window->trim) ||
           FAIL(error, "%s: --trim %s at both ends leaves nothing of its %s; trim less", run->name,
                quantity_time(window->trim).text, quantity(seconds, "s").text);
}

bool prepare_run(Run *run, const Query *query, const Window *window, GError **error) {
    run->clock_asked = window->clock;
    physics_clean(run, query->catalog);
    if (run->tracks->len > 1)
        refine_offsets(run, query->catalog);
    if ((window->from || window->to) && !crop(run, window, error))
        return false;
    if (window->named && window->named->len)
        return mark_windows(run, window, error);
    return window->trim == 0 || trim(run, window, error);
}

bool prepare_part(Run *run, const Query *query, const Window *window, GError **error) {
    bool phased = window->rows_by_marks && run->marks->len && !levels_get(run->levels, FACTOR_PHASE);
    if (window->steady && phased)
        mark_steady_parts(run, query);
    else if (window->steady)
        crop_to_steady(run, query);
    if (phased)
        run_cut_at_marks(run);
    return window->bin == 0 || rebin(run, window->bin, phased, error);
}
