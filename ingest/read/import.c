#include "ingest/read/import.h"

#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"
#include "ingest/read/endings.h"

// What a series costs beyond its values, counted in values.
#define SERIES_OVERHEAD 40
#define SPARSE_FROM_CELLS 2e5
// In a file of so many runs of so few samples, choosing their columns costs far more than reading them all.
#define MANY_RUNS 200
#define FEW_SAMPLES 100

void import_fail(Import *import, const char *format, ...) {
    if (import->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    (void)FAIL(&import->error, "%s:%zu: %s", import->path, import->line.number, cause);
}

void import_refuse(Import *import, const char *format, ...) {
    if (import->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_set_error(&import->error, BWLENS_ERROR, FAULT_UNREAD, "%s: %s", import->path, cause);
}

void import_warn(Import *import, WarningCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    warnings_add(import->run->warnings, code, "%s", text);
}

void import_warn_here(Import *import, WarningCode code, const char *text) {
    warnings_add_at(import->run->warnings, code, import->path, import->line.number, text);
}

static void note_cut(Run *run) {
    if (!facts_text(run->facts, FACT_PARTIAL))
        facts_add(run->facts, FACT_PARTIAL, "ends within a row or a sample");
}

void import_drop_row(Import *import, const char *cause) {
    g_autofree char *text = g_strconcat("dropped a row: ", cause, NULL);
    import_warn_here(import, WARN_DROPPED_ROW, text);
    if (import->line.unended)
        note_cut(import->run);
    import->lost = true;
}

void import_note_cut_number(Import *import) {
    if (import->line.cut_number)
        import_warn_here(import, WARN_CUT_LOG,
                         "the log ends within a number or right after it, with no line end; it is used, but "
                         "may lack digits");
}

void import_warn_cell(Import *import, const char *text) {
    if (!text_is_one_of(text, "|n/a|na|nan|-nan|-nan(ind)|inf|-inf|nil|null|none|-"))
        import_warn_here(
            import, WARN_BAD_CELL,
            strchr(text, ',')
                ? "a cell is left as a gap: its comma could be a decimal mark or a thousands separator"
                : "a cell that is not a plain number is left as a gap");
}

static void report_use(Import *import) {
    const ReadOptions *options = import->options;
    gssize more = (gssize)(import->track->stored - import->stored_reported);
    import->stored_reported = import->track->stored;
    if (options->room && (gssize)g_atomic_pointer_add(options->room, -more) < more)
        import_fail(import, "the counters that this command needs do not fit within the limit on memory; "
                            "split the log, or leave out --events and --by");
    if (options->progress)
        options->progress(lines_bytes_read(import->lines) - import->bytes_reported);
    import->bytes_reported = lines_bytes_read(import->lines);
}

// The lines of several ranks or hosts are mixed at random, and would pass for one log.
static void take_prefix_off(Import *import) {
    Line *line = &import->line;
    bool foreign = false;
    size_t length = prefix_length(&import->prefix, line->text, &foreign);
    if (foreign && import->format && import->format->recognise(line->text + length))
        import_warn(import, WARN_DROPPED_ROW,
                    "only the lines that begin with '%s' are read; to read those of the other sources, split "
                    "the file with grep",
                    import->prefix.source);
    length = foreign ? line->length : length;
    line->text += length;
    line->length -= length;
}

// The line is no text of the tool's or the program's, so no importer or extractor sees it.
static bool take_fact(Import *import) {
    if (*import->line.text != '#' || import->line.unended ||
        !facts_take_line(import->run->facts, import->line.text))
        return false;
    // The importer would otherwise guess.
    const char *covers = facts_text(import->run->facts, FACT_COVERS);
    if (covers)
        import->track->coverage = coverage_named(covers);
    return true;
}

bool import_next(Import *import) {
    // Every row costs its times, whatever else is kept of it.
    import->track->stored += import->format != NULL;
    if (import->track->stored - import->stored_reported > 65536)
        report_use(import);
    do {
        if (import->error || !lines_next(import->lines, &import->line, &import->error))
            return false;
    } while (import->format && take_fact(import));
    // The lines before a format's first come twice.
    if (import->matches && import->line.number > import->lines_searched) {
        import->lines_searched = import->line.number;
        if (!extract_from_line(import->options->extractors, import->path, &import->line, import->matches,
                               &import->error))
            return false;
    }
    if (import->prefix.present)
        take_prefix_off(import);
    // A number that follows a row begins another, and those are too many to look at.
    bool goes_on = import->last_row && import->last_row + 1 == import->line.number &&
                   g_ascii_isdigit(import->line.text[strspn(import->line.text, " \"")]);
    bool own =
        import->line.number <= import->own_until || (import->is_own && import->is_own(import->line.text));
    if (import->endings && !goes_on && !own)
        endings_note(import->endings, &import->line);
    if (import->watch && !goes_on && !own)
        import->watch(import->line.text, import->watcher);
    return true;
}

bool import_next_pasted(Import *import) {
    if (!import_next(import))
        return false;
    text_clean_pasted(import->line.text);
    import->line.length = strlen(import->line.text);
    return true;
}

static void note_row(Import *import) {
    if (import->track->first_line == 0)
        import->track->first_line = import->line.number;
    import->last_row = import->track->last_line = import->line.number;
}

void import_note_sample(Import *import) {
    note_row(import);
    if (import->matches)
        g_array_append_val(import->track->sample_lines, import->line.number);
}

void import_pass_rows(Import *import, const RowWalk *walk) {
    if (walk->taken == 0)
        return;
    lines_pass(import->lines, walk);
    import->line.number += walk->taken;
    note_row(import);
}

static void begin_track(Import *import) {
    import->track = run_add_track(import->run, import->path, import->format ? import->format->name : NULL);
    import->track->blind_spot = import->format ? import->format->blind_spot : NULL;
    import->stored_reported = 0;
}

Import import_begin(const char *path, Lines *lines, const ReadOptions *options, GPtrArray *runs) {
    Import import = {.options = options, .path = path, .lines = lines, .run = run_new(), .runs = runs};
    begin_track(&import);
    return import;
}

static bool is_sparse(const Track *track) {
    double cells = 0, filled = 0;
    FOR_EACH (Event, event, track->events) {
        FOR_EACH (Series, series, event->series) {
            bool thread = series->scope.kind == SCOPE_PROCESS && series->absent == 0 && series->wanted;
            cells += thread ? (double)track_length(track) : 0;
            filled += thread ? (double)series->count : 0;
        }
    }
    return cells > SPARSE_FROM_CELLS && cells > 4 * filled;
}

static void finish_track(Import *import) {
    report_use(import);
    if (track_length(import->track) == 0 || import->track->series_count == 0) {
        g_ptr_array_remove_index(import->run->tracks, import->run->tracks->len - 1);
        return;
    }
    sanity_check(import->track, import->run->warnings);
    import->track->sparse = is_sparse(import->track);
}

void import_end_track(Import *import) {
    finish_track(import);
    begin_track(import);
}

void import_end_run(Import *import) {
    finish_track(import);
    import->lost &= import->run->tracks->len == 0;
    bool ends_within_row = import->line.unended && import->last_row == import->line.number;
    if (ends_within_row || warnings_have(import->run->warnings, WARN_CUT_LOG))
        note_cut(import->run);
    resumptions_from_facts(import->run);
    g_autoptr(Run) finished = import->run;
    import->run = run_new();
    if (finished->tracks->len) {
        g_ptr_array_add(import->runs, g_steal_pointer(&finished));
    } else {
        warnings_copy(import->run->warnings, finished->warnings);
        if (facts_text(finished->facts, FACT_PARTIAL) && import->runs->len)
            note_cut(import->runs->pdata[import->runs->len - 1]);
    }
    begin_track(import);
    if (import->runs->len > MAX_RUNS)
        import_fail(import, "the file holds more runs than the limit of %d; split it", MAX_RUNS);
}

static Event *find_event(Import *import, const char *name, const char *unit) {
    Event *known = g_hash_table_lookup(import->track->events_by_name, name);
    if (known)
        return known;
    if (!g_utf8_validate(name, -1, NULL))
        import_fail(import, "a counter's name is not UTF-8; name the log's encoding with --encoding");
    g_autofree char *printable = text_printable(name);
    return counter_event(import->track, printable, unit);
}

Series *import_series(Import *import, const char *name, const char *unit, Scope scope) {
    note_row(import);
    size_t before = import->track->series_count;
    Series *series = event_series(find_event(import, name, unit), &scope);
    import->track->stored += (import->track->series_count - before) * SERIES_OVERHEAD;
    size_t limit = import->track->coverage == COVERS_PROCESS ? MAX_THREAD_SERIES : MAX_SERIES;
    if (import->track->series_count > limit)
        import_fail(import, "the run has more series than the limit of %zu; collect fewer events or scopes",
                    limit);
    return series;
}

Series *import_derived(Import *import, const char *name, const char *unit, Scope scope) {
    // It is often made once the run is over, on a line that is no longer the run's.
    size_t last_line = import->track->last_line;
    Series *series = import_series(import, name, unit, scope);
    import->track->last_line = last_line ? last_line : import->track->last_line;
    series->event->derived = true;
    return series;
}

static bool has_many_brief_runs(const Import *import) {
    const GPtrArray *runs = import->runs;
    return runs->len >= MANY_RUNS && track_length(run_first_track(runs->pdata[runs->len - 1])) < FEW_SAMPLES;
}

void import_select(Import *import) {
    if (import->error || has_many_brief_runs(import))
        return;
    projection_select(&import->options->projection, import->run, import->track);
    FOR_EACH (Event, event, import->track->events)
        FOR_EACH (Series, series, event->series)
            if (!series->wanted)
                series->count = 0;
}

void import_set_start(Import *import, Stamp stamp) {
    bool doubtful = false;
    g_autoptr(GTimeZone) own = stamp.zoned ? g_time_zone_new_offset(stamp.utc_offset) : NULL;
    run_set_start(import->run, stamp_to_utc(stamp, import->options->zone, &doubtful),
                  own ? own : import->options->zone);
    import->run->zone_assumed = !stamp.zoned && !import->options->zone_stated;
    if (doubtful)
        import_warn(import, WARN_AMBIGUOUS_START,
                    "the start falls in an hour that daylight saving skips or repeats, and is taken as "
                    "summer time; give the offset, as in --tz +01:00");
}

Nanos import_assume_interval(Import *import) {
    bool stated = import->options->interval > 0;
    g_free(import->track->timing);
    import->track->timing = g_strdup(stated ? "Each sample is as long as --interval says."
                                            : "The log has no times; 1 s a sample is assumed.");
    if (!stated)
        import_warn(import, WARN_ASSUMED_INTERVAL,
                    "the log does not give its sampling interval, so each sample is taken as 1 s; state it "
                    "with --interval");
    return stated ? import->options->interval : SECOND;
}
