// perf stat: tells its lines from foreign ones, and one invocation from the next. perf/ has the layouts.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/perf/fast.h"
#include "ingest/formats/perf/shares.h"
#include "ingest/formats/perf/wide.h"
#include "ingest/formats/registry.h"

#define TITLE "Performance counter stats for"
#define ELAPSED "seconds time elapsed"

typedef struct {
    Import *import;
    Block *block;
    FastPath fast;
    WideTable wide;
    char separator[8]; // empty unless the last row was CSV
    bool has_header;   // "# started on" opened this block, so only the next one ends it
    bool titled, ended, seen_title;
    bool in_summary;               // the intervals are over, and their total follows
    bool after_blank, after_prose; // since the last row
    bool all_cpus;                 // a pasted command line had -a
    char *held;                    // the first half of a row that a newline in its unit split
    // The interval run before a titled block, which may be only its closing summary.
    Run *summarised;
    double summarised_total;
} Reader;

static bool is_closing_summary(const Reader *reader) {
    const Block *block = reader->block;
    if (!reader->summarised || !block->first)
        return false;
    const Track *track = run_first_track(reader->summarised);
    const Event *first = track->events->pdata[0];
    return g_str_equal(first->name, block->first->series->event->name) &&
           (fabs(block->first_total - reader->summarised_total) <= 0.02 * reader->summarised_total ||
            fabs(block->elapsed / to_seconds(track_end(track)) - 1) < 0.005);
}

static void end_block(Reader *reader) {
    Import *import = reader->import;
    if (is_closing_summary(reader)) {
        run_first_track(reader->summarised)->coverage = import->track->coverage;
        g_free(reader->summarised->command);
        reader->summarised->command = g_steal_pointer(&import->run->command);
    } else {
        if (reader->titled && !reader->ended)
            import_warn(import, WARN_CUT_LOG, "a block ends before its elapsed time, so it may lack rows");
        if (reader->all_cpus && import->track->coverage == COVERS_UNSTATED)
            import->track->coverage = COVERS_SYSTEM;
        block_finish(reader->block);
    }
    import_end_run(import);
    fast_forget(&reader->fast, import);
    block_free(reader->block);
    reader->block = block_new(import);
    reader->has_header = reader->titled = reader->ended = reader->in_summary = false;
    reader->summarised = NULL;
}

static void take_header(Reader *reader, const char *date) {
    Stamp stamp;
    end_block(reader);
    reader->has_header = true;
    reader->import->track->start_slack = SECOND;
    if (stamp_scan_ctime(date, &stamp))
        import_set_start(reader->import, stamp);
    else
        import_warn_here(reader->import, WARN_UNKNOWN_DATE, "the start cannot be read; give it with --start");
}

static void take_title(Reader *reader, const char *subject) {
    Import *import = reader->import;
    if (reader->block->first) {
        bool intervals = block_has_intervals(reader->block);
        double total = reader->block->first_total;
        // Lines before a first title only looked like rows: they were the program's.
        if (!intervals && !reader->titled && !reader->ended && !*reader->separator)
            reader->block->first = NULL;
        end_block(reader);
        reader->summarised =
            intervals && import->runs->len ? import->runs->pdata[import->runs->len - 1] : NULL;
        reader->summarised_total = total;
    }
    g_clear_pointer(&reader->wide.labels, g_strfreev);
    reader->titled = reader->seen_title = true;
    reader->ended = false;
    *reader->separator = '\0';
    bool system_wide = g_str_has_prefix(subject, "'system wide'") || g_str_has_prefix(subject, "'CPU(s) ");
    import->track->coverage = system_wide ? COVERS_SYSTEM : COVERS_PROCESS;
    const char *close = strrchr(subject, '\''), *count = close ? text_after(close + 1, "(") : NULL;
    if (count)
        text_index(count, "", &import->run->repeats);
    g_clear_pointer(&import->run->command, g_free);
    if (*subject == '\'' && close && close > subject && !system_wide) {
        g_autofree char *command = g_strndup(subject + 1, (size_t)(close - subject - 1));
        import->run->command = text_printable(command);
    }
}

// "T [+- E] seconds time elapsed", "T seconds user" and "T seconds sys".
static bool take_footer(Reader *reader, const char *line) {
    const char *unit = strstr(line, " seconds ");
    bool user = unit && g_str_has_prefix(unit, " seconds user");
    if (!unit || !(strstr(line, ELAPSED) || user || g_str_has_prefix(unit, " seconds sys")))
        return false;
    g_autofree char *numbers = g_strdelimit(g_strndup(line, (size_t)(unit - line)), ",", '.');
    double seconds = NAN, error = NAN;
    const char *rest = number_scan(g_strstrip(numbers), &seconds);
    if (!rest || (*rest && !text_after(rest, "+-")))
        return false;
    if (*rest)
        number_scan(text_after(rest, "+-"), &error);
    Block *block = reader->block;
    if (!strstr(line, ELAPSED)) {
        *(user ? &block->user_seconds : &block->system_seconds) = seconds;
    } else if (!reader->ended) {
        block->elapsed = seconds;
        reader->import->run->elapsed_error = error;
        reader->ended = true;
    }
    return true;
}

static void drop_damaged(Reader *reader) {
    import_drop_row(reader->import, reader->import->line.unended
                                        ? "the log ends within it"
                                        : "it is damaged, or other output is mixed into it");
}

// Moves to the row's interval or block. False if the row only repeats a total.
static bool place_row(Reader *reader, const PerfRow *row) {
    Block *block = reader->block;
    if (row->stamped) {
        if (block->first &&
            (!block_has_intervals(block) || row->stamp < block_stamp(block) || reader->in_summary))
            end_block(reader);
        if (row->stamp > block_stamp(reader->block))
            block_begin_interval(reader->block, row->stamp,
                                 row->run_time / (row->running > 0 ? row->running : NAN));
        return block_has_intervals(reader->block);
    }
    if (block_has_intervals(block)) {
        reader->in_summary = true;
        return false;
    }
    // Totals in CSV or JSON show a new run only by starting over.
    bool starts_over = block->first && !reader->titled && !reader->has_header &&
                       block_slot(block, row, false) == block->first &&
                       !(g_hash_table_size(block->slots) == 1 &&
                         fabs(row->value - block->first->value) <= 1e-4 * row->value);
    // perf prints its totals at once, so a paragraph between rows parts two excerpts.
    bool next_excerpt =
        block->first && !reader->titled && !reader->has_header && reader->after_blank && reader->after_prose;
    reader->after_blank = reader->after_prose = false;
    if (reader->ended || starts_over || next_excerpt)
        end_block(reader);
    return true;
}

static void take_share(Reader *reader, const PerfRow *row) {
    // Beside topdown-retiring, perf prints the share that the counts give more exactly.
    if (!*row->metric || (text_equal(row->metric, "retiring") && text_has(row->event, "topdown-")))
        return;
    PerfRow share = *row;
    g_strlcpy(share.event, row->metric, sizeof share.event);
    g_strlcpy(share.unit, "%", sizeof share.unit);
    Slot *slot = block_slot(reader->block, &share, true);
    if (slot && !shares_hold(reader->block, slot, row))
        block_record(reader->block, slot, row->metric_value, 1);
}

static void take_row(Reader *reader, const PerfRow *row, const char *line) {
    bool familiar = g_hash_table_contains(reader->import->track->events_by_name, row->event);
    if (reader->import->line.unended && !row->closed && !(familiar && row->stamped)) {
        drop_damaged(reader);
        return;
    }
    // Program output can land where the event's name should be.
    bool settled =
        row->stamped && row->stamp >= block_stamp(reader->block) && reader->block->intervals->len > 2;
    bool intruder =
        settled && !familiar && isnan(row->run_time) && !*row->scope && !counter_is_known(row->event);
    if (!place_row(reader, row))
        return;
    if (intruder ||
        (settled && *row->cgroup && isnan(row->run_time) && !block_slot(reader->block, row, false))) {
        import_drop_row(reader->import, "other output is mixed into it");
        return;
    }
    Slot *slot = block_slot(reader->block, row, true);
    if (slot)
        block_add_row(reader->block, slot, row);
    shares_note_core_type(reader->block, row->event);
    take_share(reader, row);
    if (row->stamped && *line)
        fast_learn(&reader->fast, reader->import, slot, line, row, reader->separator);
}

// Without a title, only the event's name tells a row from the program's output.
static bool names_event(const Reader *reader, const PerfRow *row) {
    return counter_is_known(row->event) ||
           (reader->block->first && !reader->ended && !block_has_intervals(reader->block) &&
            strpbrk(row->event, "._") && !*row->cgroup);
}

static RowKind parse_row(Reader *reader, const char *line, PerfRow *row) {
    if (strstr(line, "\"counter-value\"") || strstr(line, "\"metric-") || strstr(line, "\"event\""))
        return perf_parse_json(line, row);
    RowKind kind = *reader->separator ? perf_parse_csv(line, reader->separator, row) : ROW_FOREIGN;
    if (kind != ROW_FOREIGN)
        return kind;
    kind = perf_parse_text(line, row);
    bool in_block = reader->titled && !reader->ended;
    if (kind == ROW_METRIC)
        return kind;
    if (kind == ROW_COUNTER &&
        (row->stamped || in_block ||
         (!reader->seen_title && !*reader->separator && *line == ' ' && names_event(reader, row)))) {
        *reader->separator = '\0';
        return kind;
    }
    return in_block ? ROW_FOREIGN : perf_guess_csv(line, reader->separator, row);
}

static bool mentions_event(const Reader *reader, const char *line) {
    char scratch[512], *words[24];
    g_strlcpy(scratch, line, sizeof scratch);
    size_t count = text_words(g_strdelimit(scratch, ",;|!", ' '), words, G_N_ELEMENTS(words));
    for (size_t i = 0; i < MIN(count, G_N_ELEMENTS(words)); i++)
        if (g_hash_table_contains(reader->import->track->events_by_name, words[i]) ||
            counter_is_known(words[i]))
            return true;
    return false;
}

// Whether a stamp found amid other text can be this run's next.
static bool is_plausible(const Reader *reader, Nanos stamp) {
    const Block *block = reader->block;
    size_t count = block->intervals->len;
    Nanos stride = block_stamp(block) - (count > 1 ? block_interval(block, count - 2)->end : 0);
    return count > 0 && stamp >= block_stamp(block) && stamp <= block_stamp(block) + 3 * stride;
}

static const char *find_stamp(const char *line, Nanos *stamp) {
    for (const char *point = strchr(line, '.'); point; point = strchr(point + 1, '.')) {
        const char *start = point;
        while (start > line && g_ascii_isdigit(start[-1]) && point - start < 9)
            start--;
        if (perf_scan_stamp(start, stamp))
            return start;
    }
    return NULL;
}

// A line that no layout reads is foreign, unless a row is tangled up in it.
static void take_other(Reader *reader, const char *line, bool damaged) {
    PerfRow row;
    Nanos stamp = 0;
    const char *start = find_stamp(line, &stamp);
    if (start && is_plausible(reader, stamp)) {
        if (start > text_skip_blanks(line) && parse_row(reader, start, &row) == ROW_COUNTER) {
            take_row(reader, &row, start);
            return;
        }
        if (stamp > block_stamp(reader->block))
            block_begin_interval(reader->block, stamp, NAN);
        drop_damaged(reader);
        return;
    }
    if (strstr(line, "perf stat ")) {
        reader->all_cpus = strstr(line, " -a ") != NULL;
        return;
    }
    char first = *text_skip_blanks(line);
    reader->after_prose |= g_ascii_isalpha(first);
    bool cut = reader->import->line.unended && reader->block->first && !reader->ended &&
               (g_ascii_isdigit(first) || first == '{');
    bool row_expected = start || (reader->titled && !reader->ended && first != '#');
    if (damaged || cut || (row_expected && mentions_event(reader, line)))
        drop_damaged(reader);
}

// Prose can look like a heading, so one counts only once a row of it follows.
static bool take_wide(Reader *reader, const char *line) {
    WideTable *table = &reader->wide;
    if (wide_take_heading(table, line))
        return true;
    g_autoptr(GArray) rows = reader->import->line.unended ? NULL : wide_parse_row(table, line);
    Nanos stamp = 0;
    if (!rows && table->labels && table->stamped && perf_scan_stamp(line, &stamp) &&
        !strpbrk(line, "abcdefghijklmnopqrstuvwxyz")) {
        if (stamp > block_stamp(reader->block))
            block_begin_interval(reader->block, stamp, NAN);
        drop_damaged(reader);
        return true;
    }
    if (!rows && !table->stamped && table->rows == 0)
        g_clear_pointer(&table->labels, g_strfreev);
    if (rows && table->labels && table->rows++ == 0 && reader->block->first &&
        !block_has_intervals(reader->block))
        end_block(reader);
    for (size_t i = 0; rows && i < rows->len; i++)
        take_row(reader, &g_array_index(rows, PerfRow, i), "");
    return rows != NULL;
}

static void take_content(Reader *reader, const char *line) {
    PerfRow row;
    if (take_wide(reader, line))
        return;
    RowKind kind = parse_row(reader, line, &row);
    if (kind == ROW_METRIC)
        shares_note_core_type(reader->block, line);
    if (kind == ROW_COUNTER)
        take_row(reader, &row, line);
    else if (kind == ROW_METRIC && *row.metric && (row.stamped || !reader->ended) && place_row(reader, &row))
        take_share(reader, &row);
    else if (kind == ROW_DAMAGED && *text_skip_blanks(line) == '"' && !strchr(line, '}'))
        import_drop_row(reader->import,
                        "perf -j writes each object on one line, and this one is spread over several");
    else if (kind != ROW_METRIC)
        take_other(reader, line, kind == ROW_DAMAGED);
}

// "752.35 Joules", with the event on the next line.
static bool is_half_row(const char *line) {
    char scratch[128], *words[2];
    PerfRow row;
    return g_strlcpy(scratch, line, sizeof scratch) < sizeof scratch && text_words(scratch, words, 2) == 2 &&
           perf_read_value(words[0], true, &row) && text_is_one_of(words[1], "Joules|MiB");
}

static void take_line(Reader *reader, char *line) {
    const char *rest = NULL;
    if (line[strspn(line, " \t,;\"")] == '\0') {
        reader->after_blank = true;
        bool bare_totals = !reader->titled && !reader->has_header && !block_has_intervals(reader->block) &&
                           *reader->separator;
        if (bare_totals && reader->block->first)
            end_block(reader);
    } else if ((rest = text_past(line, "# started on"))) {
        take_header(reader, rest);
    } else if ((rest = text_past(line, TITLE))) {
        take_title(reader, rest);
    } else if (reader->titled && !reader->ended && is_half_row(line)) {
        reader->held = g_strdup(line);
    } else if (!take_footer(reader, line)) {
        // Objects can run together on one line.
        for (char *next = NULL; *text_skip_blanks(line) && strchr("[{", *text_skip_blanks(line)) &&
                                (next = strchr(line, '}')) && (next = strchr(next, '{'));
             line = next) {
            g_autofree char *object = g_strndup(line, (size_t)(next - line));
            take_content(reader, object);
        }
        take_content(reader, line);
    }
}

static void read_perf(Import *import) {
    Reader reader = {.import = import, .block = block_new(import)};
    while (import_next_pasted(import)) {
        g_autofree char *held = g_steal_pointer(&reader.held);
        g_autofree char *joined = held ? g_strconcat(held, " ", import->line.text, NULL) : NULL;
        take_line(&reader, joined ? joined : import->line.text);
        if (!reader.in_summary)
            fast_take_rows(&reader.fast, reader.block);
    }
    end_block(&reader);
    block_free(reader.block);
    g_strfreev(reader.wide.labels);
    g_free(reader.held);
}

static Evidence recognise_perf(const char *line) {
    PerfRow row;
    char separator[8];
    WideTable wide = {0};
    if (text_has(line, TITLE) || strstr(line, ELAPSED) || strstr(line, "\"counter-value\""))
        return EVIDENCE_WORDS;
    g_autoptr(GArray) figures = wide_parse_row(&wide, line);
    Stamp stamp;
    const char *date = text_after(line, "# started on");
    if (figures || (date && stamp_scan_ctime(date, &stamp)))
        return EVIDENCE_WORDS;
    Nanos time;
    if ((perf_scan_stamp(line, &time) && perf_parse_text(line, &row) == ROW_COUNTER && row.stamped) ||
        perf_guess_csv(line, separator, &row) == ROW_COUNTER)
        return counter_is_known(row.event) || !isnan(row.running) ? EVIDENCE_WORDS : EVIDENCE_SHAPE;
    bool heading = wide_take_heading(&wide, line);
    g_strfreev(wide.labels);
    return !heading ? EVIDENCE_NONE : wide.stamped ? EVIDENCE_WORDS : EVIDENCE_SHAPE;
}

const Format perf_format = {"perf", recognise_perf, read_perf, NULL};
