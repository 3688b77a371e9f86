// A program's own log: text whose lines begin with a stamp, or in which a --value has a group called time.
#include "ingest/formats/registry.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/model/merge.h"
#include "ingest/read/match_number.h"
#include "ingest/read/samples.h"

#define MOST_SHAPES 500
#define MOST_BINS 20000
#define LONGEST_SHAPE 100
#define OTHER_SHAPES "(other lines)"

typedef struct {
    Nanos time;
    guint what; // the place of a match, or of a line's shape
} Occurrence;

typedef struct {
    Import *import;
    const GArray *matches;
    size_t next_match;
    Samples clock; // only its stamps are used, and its times are those of the lines
    StampCursor cursor;
    GArray *shape_of_line; // guint, for each of those
    GPtrArray *shapes;
    GHashTable *shape_numbers;
    GArray *stamped; // Occurrence: a match, and the number of its line among those with a stamp
    size_t lines;
} TextLog;

// The line with each number, and each word that has a digit among hexadecimal letters, as '#'.
static char *shape_of(const char *text) {
    GString *shape = g_string_new("");
    for (text += strspn(text, "]: \t-|"); *text && shape->len < LONGEST_SHAPE;) {
        bool begins_word = !shape->len || !g_ascii_isalpha(shape->str[shape->len - 1]);
        size_t hex = begins_word ? strspn(text, "0123456789abcdefABCDEFx-") : 0;
        bool is_id = hex >= 8 && strcspn(text, "0123456789") < hex && !g_ascii_isalpha(text[hex]);
        if (!is_id && !(g_ascii_isdigit(*text) && begins_word)) {
            g_string_append_c(shape, *text == '@' ? ' ' : *text);
            text++;
            continue;
        }
        text += is_id ? hex : strspn(text, "0123456789");
        while (*text && strchr(".:", *text) && g_ascii_isdigit(text[1]))
            text += 1 + strspn(text + 1, "0123456789");
        g_string_append_c(shape, '#');
    }
    g_autofree char *raw = g_string_free(shape, false);
    return g_strstrip(text_printable(raw));
}

static guint number_of_shape(TextLog *log, const char *text) {
    g_autofree char *shape = shape_of(text);
    const char *name = *shape ? shape : OTHER_SHAPES;
    if (log->shapes->len >= MOST_SHAPES && !g_hash_table_contains(log->shape_numbers, name))
        name = OTHER_SHAPES;
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(log->shape_numbers, name));
    if (number)
        return number - 1;
    g_ptr_array_add(log->shapes, g_strdup(name));
    g_hash_table_insert(log->shape_numbers, log->shapes->pdata[log->shapes->len - 1],
                        GUINT_TO_POINTER(log->shapes->len));
    return log->shapes->len - 1;
}

static const char *scan_leading_stamp(TextLog *log, const char *text, Nanos *time) {
    double seconds = NAN;
    text += *text == '[';
    if (strspn(text, "0123456789") != 10)
        return stamps_scan(&log->clock.stamps, &log->cursor, text, time);
    const char *end = number_scan(text, &seconds);
    return end && seconds > 1e9 && seconds < 2.2e9 && stamps_take_number(&log->clock.stamps, seconds, time)
               ? end
               : NULL;
}

// A line without a stamp, as in a stack trace, goes with the one before.
static void take_line(TextLog *log, const Line *line, bool with_shapes) {
    Nanos time = 0;
    const char *rest = scan_leading_stamp(log, line->text, &time);
    log->lines += *line->text != '\0';
    if (rest) {
        g_array_append_val(log->clock.ends, time);
        g_array_append_val(log->shape_of_line, ((guint){with_shapes ? number_of_shape(log, rest) : 0}));
        log->import->track->stored += 2;
    }
    for (; log->matches && log->next_match < log->matches->len; log->next_match++) {
        if (g_array_index(log->matches, Match, log->next_match).line > line->number)
            break;
        if (log->clock.ends->len)
            g_array_append_val(log->stamped,
                               ((Occurrence){log->clock.ends->len - 1, (guint)log->next_match}));
    }
}

static const Match *match_of(const TextLog *log, Occurrence occurrence) {
    return &g_array_index(log->matches, Match, occurrence.what);
}

static void add_number(Samples *samples, const Match *match, Nanos time) {
    Import *import = samples->import;
    const char *unit = NULL;
    double number = match_number(match, import->path, import->run->warnings, &unit);
    g_autofree char *left_out = match_unit_left_out(match);
    // Lines may print 901 ms and then 1.21 s.
    unit = left_out && !*unit && unit_parse(left_out).known ? left_out : unit;
    Event *event = g_hash_table_lookup(import->track->events_by_name, match->extractor->name);
    g_autofree char *level = g_strchomp(g_strconcat("level ", unit, NULL));
    Series *series = import_series(import, match->extractor->name, level, scope_system());
    if (event && !g_str_equal(event->unit_name, level))
        number *= unit_parse(level).scale / event->unit.scale;
    series_set(series, samples_add_row(samples, time, NULL), number);
}

// Each value has a clock of its own, since it stands on lines of its own.
static void add_series(TextLog *log, const char *name) {
    Import *import = log->import;
    Samples samples = {0};
    StampCursor cursor = {0};
    samples_begin(&samples, import);
    import->track->holds = HOLDS_COLUMNS;
    samples.may_count_each = samples.of_lines = true;
    samples.stamps.scale = 1;
    samples.stamps.year_may_lead = true;
    for (guint i = 0; i < log->matches->len; i++) {
        const Match *match = &g_array_index(log->matches, Match, i);
        Nanos time = 0;
        if (!match->time || !g_str_equal(match->extractor->name, name))
            continue;
        if (strspn(match->time, "0123456789") >= 10)
            samples.stamps.scale = samples.stamps.has_read ? samples.stamps.scale : 0;
        if (stamps_read(&samples.stamps, &cursor, match->time, &time))
            add_number(&samples, match, time);
        else
            warnings_add_at(import->run->warnings, WARN_DROPPED_ROW, import->path, match->line,
                            "dropped a match: its group 'time' is neither a stamp nor a number of seconds");
    }
    for (size_t i = 0, count = samples.ends->len ? 0 : log->stamped->len; i < count; i++) {
        Occurrence occurrence = g_array_index(log->stamped, Occurrence, i);
        const Match *match = match_of(log, occurrence);
        if (match->extractor->kind == EXTRACT_VALUE && g_str_equal(match->extractor->name, name))
            add_number(&samples, match, g_array_index(log->clock.ends, Nanos, occurrence.time));
        samples.stamps = log->clock.stamps;
    }
    samples_finish(&samples);
    samples_clear(&samples);
    import_end_run(import);
}

// The names of the values that differ from match to match.
static GPtrArray *varying_values(const GArray *matches) {
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) first = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; matches && i < matches->len; i++) {
        const Match *match = &g_array_index(matches, Match, i);
        char *name = match->extractor->name;
        if (match->extractor->kind != EXTRACT_VALUE)
            continue;
        const char *earlier = g_hash_table_lookup(first, name);
        if (!earlier)
            g_hash_table_insert(first, name, match->text);
        else if ((match->time || !g_str_equal(earlier, match->text)) &&
                 !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, name);
    }
    return names;
}

static void add_counts_of_lines(TextLog *log, bool with_shapes) {
    Import *import = log->import;
    const Nanos *times = &g_array_index(log->clock.ends, Nanos, 0);
    Nanos first = times[0], last = times[0];
    for (size_t i = 0; i < log->clock.ends->len; i++) {
        first = MIN(first, times[i]);
        last = MAX(last, times[i]);
    }
    first -= first % SECOND;
    if (to_seconds(last - first) > MAX_RUN_SECONDS)
        return;
    Nanos step = ((last - first) / SECOND / MOST_BINS + 1) * SECOND;
    size_t bins = (size_t)((last - first) / step) + 1;
    import->track->holds = HOLDS_LINES;
    for (size_t i = 1; i <= bins; i++)
        track_add_sample(import->track, (Nanos)i * step);
    g_autoptr(GPtrArray) counts = g_ptr_array_new();
    for (size_t i = 0; i <= log->shapes->len; i++) {
        Series *series =
            import_series(import, i ? log->shapes->pdata[i - 1] : EVENT_LINES, "", scope_system());
        g_ptr_array_add(counts, memset(series_extend(series, 0, bins), 0, bins * sizeof(double)));
    }
    for (size_t i = 0; i < log->clock.ends->len; i++) {
        size_t bin = (size_t)((times[i] - first) / step);
        ((double *)counts->pdata[0])[bin]++;
        if (with_shapes)
            ((double *)counts->pdata[1 + g_array_index(log->shape_of_line, guint, i)])[bin]++;
    }
    import->track->timing = g_strdup("Lines are counted by their stamps.");
    stamps_set_start(&log->clock.stamps, first);
    import_end_run(import);
}

static bool add_marks(const TextLog *log, Run *run) {
    bool found = false;
    for (size_t i = 0; i < log->stamped->len; i++) {
        Occurrence occurrence = g_array_index(log->stamped, Occurrence, i);
        const Extractor *extractor = match_of(log, occurrence)->extractor;
        if (extractor->kind != EXTRACT_MARK)
            continue;
        found = true;
        Nanos time = g_array_index(log->clock.ends, Nanos, occurrence.time) - (run ? run->start : 0);
        if (!run || (run->marks->len && time < g_array_index(run->marks, Mark, run->marks->len - 1).time))
            continue;
        // Like any other --mark, it ends the phase before it.
        run_add_mark(run, MAX(time, 0), "");
        run_add_mark(run, MAX(time, 0), extractor->name);
    }
    return found;
}

static Run *join_tracks(GPtrArray *runs) {
    Run *whole = g_ptr_array_steal_index(runs, 0);
    FOR_EACH (Run, part, runs) {
        if (!part->zone || !whole->zone)
            part->start = whole->start;
        if (part->start < whole->start) {
            run_shift(whole, whole->start - part->start);
            whole->start = part->start;
        }
        warnings_copy(whole->warnings, part->warnings);
        g_ptr_array_set_size(part->warnings, 0);
        run_absorb(whole, part);
    }
    return whole;
}

static Run *make_run(TextLog *log, bool with_shapes, bool *has_findings) {
    Import *import = log->import;
    // A stamp on a line here and there is not the log's clock.
    if (log->clock.ends->len < 2 || 5 * (size_t)log->clock.ends->len < log->lines) {
        g_array_set_size(log->clock.ends, 0);
        g_array_set_size(log->stamped, 0);
    }
    g_autoptr(GPtrArray) names = varying_values(log->matches);
    FOR_EACH (char, name, names)
        add_series(log, name);
    bool has_marks = add_marks(log, NULL);
    *has_findings = import->runs->len || has_marks;
    if (log->clock.ends->len && (with_shapes || import->runs->len == 0))
        add_counts_of_lines(log, with_shapes);
    if (import->runs->len == 0 || import->error)
        return NULL;
    Run *run = join_tracks(import->runs);
    if (run->zone)
        add_marks(log, run);
    return run;
}

Run *text_log_read(const char *path, const ReadOptions *options, const GArray *matches, bool *has_findings) {
    static const Format format = {"text", NULL, NULL, "a program's own log has no counters"};
    g_autoptr(Lines) lines = lines_open(path, options->encoding, NULL);
    if (!lines)
        return NULL;
    g_autoptr(GPtrArray) runs = run_list_new();
    g_autoptr(GArray) shape_of_line = g_array_new(false, false, sizeof(guint));
    g_autoptr(GPtrArray) shapes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) shape_numbers = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) stamped = g_array_new(false, false, sizeof(Occurrence));
    Import import = import_begin(path, lines, options, runs);
    import.format = &format;
    import_end_run(&import);
    TextLog log = {&import,          matches,       .shape_of_line = shape_of_line,
                   .shapes = shapes, shape_numbers, stamped};
    samples_begin(&log.clock, &import);
    log.clock.stamps.year_may_lead = true;
    bool with_shapes = options->projection.everything;
    // A file that has shown no stamp by now has none.
    while (import_next(&import) && (log.clock.ends->len || log.lines < 1000))
        take_line(&log, &import.line, with_shapes);
    Run *run = make_run(&log, with_shapes, has_findings);
    samples_clear(&log.clock);
    g_clear_error(&import.error);
    run_free(import.run);
    return run;
}
