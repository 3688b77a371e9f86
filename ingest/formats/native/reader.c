#include "ingest/formats/native/native.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/native/times.h"
#include "ingest/formats/registry.h"
#include "ingest/read/rowclock.h"
#include "ingest/read/sheet.h"

#define PART_NAMES "core|cpu_id|socket|skt|node|channel|pid|tid|thread|process|rank|event|counter|metric"

// What a row's times cost, counted in values.
#define STORED_PER_ROW 4

typedef struct {
    Import *import;
    char *heading;
    Sheet sheet;
    size_t width;
    int time, begin, mark, part;    // columns, or -1
    char *last_time, *last_part;    // the cells of the row before
    double time_scale, begin_scale; // seconds per unit; 0 for a column of stamps
    bool time_unit_missing, untimed;
    RowTimes times;
    GArray *marks; // Mark, with a row's number for its time
    RowClock clock;
    size_t last_cell_length;
    int version; // in format 1, the lines that format 2 adds are comments
} Reader;

// A bare "time" heads a plain table. Its unit makes it look like one of ours, and a counter's name shows it.
static Evidence weigh_heading(const char *line, bool format_is_stated) {
    if (!text_has(line, "time") || *line == '#')
        return EVIDENCE_NONE;
    g_auto(GStrv) cells = fields_copy(line, fields_guess_separator(line));
    bool has_time = false, has_unit = format_is_stated, has_counter = false;
    for (char **cell = cells; *cell; cell++) {
        // PCM's heading has a thousand cells.
        g_auto(Label) label = text_has(*cell, "time") ? label_parse(*cell) : (Label){0};
        bool is_time = label.name && text_equal(label.name, "time") && !*label.scope;
        has_time |= is_time;
        // Spreadsheets write "Time (s)".
        has_unit |= is_time && strchr(*cell, '[') && unit_parse(label.unit).dimension.seconds == 1;
    }
    for (char **cell = cells; has_time && *cell; cell++) {
        g_auto(Label) label = label_parse(*cell);
        has_counter |= role_exists(label.name) || text_after(label.name, "bandwidth");
        has_unit = has_unit || (*label.unit && counter_is_known(label.name));
    }
    return has_counter ? EVIDENCE_WORDS : has_time && has_unit && cells[1] ? EVIDENCE_SHAPE : EVIDENCE_NONE;
}

static double time_scale(Reader *reader, const Label *label) {
    Unit unit = unit_parse(label->unit);
    if (*label->unit && !text_has(label->unit, "iso") &&
        (unit.dimension.seconds != 1 || unit.kind != KIND_AMOUNT))
        import_fail(reader->import, "'%s' is no unit of time; use s, ms, us or ns", label->unit);
    return unit.dimension.seconds == 1 ? unit.scale : 0;
}

static void bind_column(Reader *reader, size_t index, const Label *label) {
    const Event *earlier = g_hash_table_lookup(reader->import->track->events_by_name, label->name);
    if (earlier && !text_equal(earlier->unit_name, label->unit))
        import_fail(reader->import, "%s has the units '%s' and '%s'; give all its columns one unit",
                    label->name, earlier->unit_name, label->unit);
    if (!sheet_bind(&reader->sheet, index, label->name, label->unit,
                    native_scope(reader->import, label->scope)))
        import_warn_here(reader->import, WARN_REPEATED_EVENT,
                         "two columns have the same name and scope, and the first is used");
}

static void begin_table(Reader *reader) {
    char separator = fields_guess_separator(reader->heading);
    g_auto(GStrv) cells = fields_copy(reader->heading, separator);
    if (!g_utf8_validate(reader->heading, -1, NULL))
        import_fail(reader->import, "the heading is not UTF-8; name the log's encoding with --encoding");
    sheet_begin(&reader->sheet, reader->import, separator);
    row_clock_begin(&reader->clock, reader->import);
    reader->time = reader->begin = reader->mark = reader->part = -1;
    reader->width = reader->last_cell_length = 0;
    for (size_t i = 0; cells[i]; i++) {
        g_auto(Label) label = label_parse(cells[i]);
        const char *special = *label.scope ? "" : label.name;
        if (!*label.name)
            continue;
        reader->width = i + 1;
        if (text_equal(special, "time")) {
            reader->time = (int)i;
            reader->time_scale = time_scale(reader, &label);
        } else if (text_equal(special, "start")) {
            reader->begin = (int)i;
            reader->begin_scale = time_scale(reader, &label);
        } else if (text_equal(special, "mark")) {
            reader->mark = (int)i;
        } else {
            if (reader->part < 0 && !*label.unit && text_is_one_of(special, PART_NAMES))
                reader->part = (int)i;
            bind_column(reader, i, &label);
        }
    }
    int needed[] = {reader->time, reader->begin,          reader->mark,
                    reader->part, (int)reader->width - 1, (int)reader->width};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        sheet_need(&reader->sheet, needed[i]);
    sheet_select(&reader->sheet);
}

static void set_numbered_times(Reader *reader) {
    row_times_finish(&reader->times, reader->import);
    if (reader->time_unit_missing && !reader->import->error)
        import_warn(reader->import, WARN_ASSUMED_UNIT,
                    "'time' has no unit and is taken in seconds; name the column 'time [s]' or 'time [ms]'");
}

static void end_table(Reader *reader) {
    Import *import = reader->import;
    if (!sheet_is_open(&reader->sheet))
        return;
    bool stamped = reader->clock.rows->len > 0;
    if (reader->untimed && reader->sheet.rows == 1)
        track_set_totals(import->track, to_seconds(import->options->interval));
    else if (stamped)
        row_clock_finish(&reader->clock, NAN);
    else if (reader->times.rows)
        set_numbered_times(reader);
    for (size_t i = 0; i < reader->marks->len; i++) {
        Mark mark = g_array_index(reader->marks, Mark, i);
        run_add_mark(import->run,
                     stamped ? g_array_index(reader->clock.rows, ClockRow, mark.time).start
                             : row_times_start(&reader->times, (size_t)mark.time),
                     mark.name);
        g_free(mark.name);
    }
    g_array_set_size(reader->marks, 0);
    row_times_clear(&reader->times);
    sheet_clear(&reader->sheet);
    reader->untimed = reader->time_unit_missing = false;
}

static void end_run(Reader *reader) {
    end_table(reader);
    import_end_run(reader->import);
}

// A spreadsheet pads the line with separators.
static char *unpad(char *line) {
    for (size_t length = strlen(line); length && strchr(",; \t", line[length - 1]); length--)
        line[length - 1] = '\0';
    return line;
}

static void take_comment(Reader *reader, const char *line) {
    const char *value = NULL;
    int version = 0;
    if (text_index(line, "bwlens log", &version)) {
        end_run(reader);
        reader->version = version;
        if (version > NATIVE_VERSION)
            import_fail(reader->import, "this log is of format %d, from a later bwlens; upgrade to read it",
                        version);
    } else if ((value = text_after(line, "run:"))) {
        if (reader->sheet.rows)
            end_run(reader);
        g_free(reader->import->run->label);
        reader->import->run->label = text_printable(value);
    } else if ((value = text_after(line, "clock:"))) {
        end_table(reader);
        import_end_track(reader->import);
        if (format_named(value))
            reader->import->track->blind_spot = format_named(value)->blind_spot;
    } else if (text_after(line, "length: unknown")) {
        reader->untimed = true;
    } else if (reader->version >= 3 && native_take_format_3(reader->import, line)) {
        return;
    } else if (reader->version < 2 || !native_take_format_2(reader->import, line)) {
        if (reader->sheet.rows && text_after(line, "start:"))
            end_run(reader);
        native_take_property(reader->import, line);
    }
}

// Whole nanoseconds, which a double holds only for some months. -1 if the number is no time.
static Nanos time_of(double number, double scale) {
    double seconds = number * (scale > 0 ? scale : 1);
    if (!(seconds >= 0 && seconds < 7e9))
        return -1;
    // As to_nanos(), without its call.
    double nanos = seconds * 1e9;
    return (Nanos)nanos + (nanos - (double)(Nanos)nanos >= 0.5);
}

static bool read_time(Reader *reader, int column, double scale, Nanos *time) {
    double value = NAN;
    if (column < 0 || !fields_number(&reader->sheet.cells, (size_t)column, &value))
        return false;
    *time = time_of(value, scale);
    return *time >= 0;
}

static ClockStep place_numbered_row(Reader *reader, Nanos end) {
    RowTimes *times = &reader->times;
    Nanos start = -1, last = times->rows ? row_times_end(times, times->rows - 1) : 0;
    if (end < last) {
        import_warn_here(reader->import, WARN_TIME_RESTART,
                         "the time goes back with no new heading, so a new run begins here");
        return CLOCK_RESTARTED;
    }
    if (end == last) {
        import_drop_row(reader->import, "it has no length; 'time' is when a row's interval ends");
        reader->import->lost = false;
        return CLOCK_REPEATED;
    }
    if (!read_time(reader, reader->begin, reader->begin_scale, &start) || start >= end || start < last)
        start = -1;
    if (start < 0 && reader->import->lost) {
        // The row before is lost, and with it this row's start: only its length can be assumed.
        Nanos usual = times->rows > 1 ? last - row_times_end(times, times->rows - 2) : (end - last) / 2;
        if (to_seconds(end - last) > 1.5 * to_seconds(usual))
            start = end - MAX(usual, 1);
    }
    reader->import->lost = false;
    reader->time_unit_missing = reader->time_scale == 0;
    row_times_add(times, start, end);
    reader->import->track->stored += STORED_PER_ROW;
    return CLOCK_NEXT;
}

static ClockStep place_stamped_row(Reader *reader, Stamp stamp) {
    const Run *run = reader->import->run;
    if (reader->clock.rows->len == 0 && run->zone) {
        reader->clock.has_origin = true;
        reader->clock.origin = (Stamp){
            .civil = run->start +
                     (stamp.zoned ? 0 : zone_offset_at(reader->import->options->zone, run->start) * SECOND)};
    }

    return row_clock_add(&reader->clock, stamp, NAN);
}

// A table with a row per core for each time would pass for samples that follow each other.
static void refuse_long_table(Reader *reader) {
    const char *time = fields_text(&reader->sheet.cells, (size_t)reader->time),
               *part = fields_text(&reader->sheet.cells, (size_t)reader->part);
    if (g_strcmp0(time, reader->last_time) == 0 && !g_str_equal(part, reader->last_part))
        import_fail(reader->import,
                    "the table has several rows for one time, here for '%.40s' and '%.40s'; give each a "
                    "column of its own, as in memory.read@core0",
                    reader->last_part, part);
    g_free(reader->last_time);
    g_free(reader->last_part);
    reader->last_time = g_strdup(time);
    reader->last_part = g_strdup(part);
}

// `pick` may be SIZE_MAX, for a column that the log lacks.
static bool is_empty(const Sheet *sheet, const SheetRecord *record, const char *line, size_t pick) {
    if (pick == SIZE_MAX)
        return true;
    const char *cell = line + sheet_record_offsets(sheet->plan, record)[pick];
    return *cell == sheet->plan->separator || *cell == '\n' || (*cell == '\r' && cell[1] == '\n');
}

// Takes the scanned rows that follow, for as long as take_row() would do nothing but store them.
static void take_plain_rows(Reader *reader) {
    Import *import = reader->import;
    Sheet *sheet = &reader->sheet;
    if (!reader->times.rows || reader->part >= 0 || import->matches || import->prefix.present)
        return;
    size_t time = sheet_pick_of(sheet, reader->time), begin = sheet_pick_of(sheet, reader->begin);
    size_t mark = sheet_pick_of(sheet, reader->mark);
    Nanos last = row_times_end(&reader->times, reader->times.rows - 1);
    RowWalk walk = lines_walk(import->lines, NULL);
    const SheetRecord *first = walk_peek(&walk), *taken = NULL;
    for (const SheetRecord *record; (record = walk_peek(&walk)); walk_take(&walk)) {
        const char *line = walk.text + record->place.start;
        Nanos end = time_of(record->numbers[time], reader->time_scale);
        if (!g_ascii_isdigit(*line) || record->width != reader->width || end <= last ||
            !is_empty(sheet, record, line, mark))
            break;
        if (!is_empty(sheet, record, line, begin) &&
            time_of(record->numbers[begin], reader->begin_scale) != last)
            break;
        row_times_add(&reader->times, -1, end);
        last = end;
        taken = record;
    }
    if (taken)
        reader->last_cell_length = sheet_last_cell_length(sheet, &walk, taken, reader->width);
    import->track->stored += (STORED_PER_ROW + 1) * walk.taken;
    sheet_store_walk(sheet, first, &walk);
}

static void take_row(Reader *reader) {
    Nanos end = 0;
    Stamp stamp;
    if (!sheet_split(&reader->sheet))
        return;
    bool numbered = reader->clock.rows->len == 0 && read_time(reader, reader->time, reader->time_scale, &end);
    if (!numbered &&
        (reader->times.rows ||
         !stamp_parse(fields_text(&reader->sheet.cells, (size_t)reader->time), DATE_ORDER_UNKNOWN, &stamp))) {
        sheet_reject(&reader->sheet, reader->width,
                     "its time is neither a plain number nor an ISO 8601 stamp");
        return;
    }
    const char *fault = sheet_row_fault(&reader->sheet, reader->width, reader->mark == (int)reader->width - 1,
                                        &reader->last_cell_length);
    if (fault) {
        import_drop_row(reader->import, fault);
        return;
    }
    if (reader->part >= 0)
        refuse_long_table(reader);
    ClockStep step = numbered ? place_numbered_row(reader, end) : place_stamped_row(reader, stamp);
    if (step == CLOCK_RESTARTED) {
        Fields cells = reader->sheet.cells;
        reader->sheet.cells = (Fields){0};
        // The row was split for these columns, so the new run must choose the same.
        Holds holds = reader->import->track->holds;
        end_run(reader);
        reader->import->track->holds = holds;
        begin_table(reader);
        fields_clear(&reader->sheet.cells);
        reader->sheet.cells = cells;
        step = numbered ? place_numbered_row(reader, end) : place_stamped_row(reader, stamp);
    }
    if (step != CLOCK_NEXT || reader->import->error)
        return;
    const char *mark = reader->mark < 0 ? "" : fields_text(&reader->sheet.cells, (size_t)reader->mark);
    if (!g_utf8_validate(mark, -1, NULL))
        import_fail(reader->import, "a mark is not UTF-8; name the log's encoding with --encoding");
    if (*mark)
        g_array_append_val(reader->marks, ((Mark){(Nanos)reader->sheet.rows, native_unescape(&mark, '\0')}));
    sheet_store(&reader->sheet);
    take_plain_rows(reader);
}

static void read_native(Import *import) {
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(Mark));
    Reader reader = {.import = import, .marks = marks};
    while (import_next(import)) {
        char *line = import->line.text;
        // A spreadsheet's #DIV/0! or #N/A is a damaged row, not a comment.
        if (*line == '#' && !(g_ascii_isupper(line[1]) && sheet_is_open(&reader.sheet))) {
            take_comment(&reader, unpad(line + 1));
        } else if (g_str_has_prefix(line, "\"#")) {
            g_auto(GStrv) cells = fields_copy(line, fields_guess_separator(line));
            if (*cells)
                take_comment(&reader, *cells + 1);
        } else if (!g_ascii_isdigit(*line) &&
                   weigh_heading(line, import->options->format || reader.version)) {
            if (sheet_is_open(&reader.sheet))
                end_run(&reader);
            g_free(reader.heading);
            reader.heading = g_strdup(line);
            begin_table(&reader);
        } else if (sheet_is_open(&reader.sheet)) {
            take_row(&reader);
        } else if (reader.heading && g_ascii_isdigit(*line)) {
            import_drop_row(import, "its table has no heading with a 'time' column");
        }
    }
    end_table(&reader);
    row_clock_clear(&reader.clock);
    g_free(reader.last_time);
    g_free(reader.last_part);
    g_free(reader.heading);
}

static Evidence recognise_native(const char *line) {
    return text_after(line, "# bwlens log") ? EVIDENCE_SIGNATURE : weigh_heading(line, false);
}

const Format native_format = {"native", recognise_native, read_native, NULL};
