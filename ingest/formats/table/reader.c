// Any table with a column of times. Every other column of numbers is a reading under its own name.
#include "ingest/base/text.h"
#include "ingest/formats/native/native.h"
#include "ingest/formats/registry.h"
#include "ingest/formats/table/layout.h"
#include "ingest/formats/table/turns.h"
#include "ingest/read/samples.h"
#include "ingest/read/sheet.h"

#define LOOK_AHEAD ((size_t)256 << 10)

// One of the things that a long table has a row for.
typedef struct {
    size_t seen;
    Nanos last;
    Series *series[]; // by column
} Device;

typedef struct {
    Import *import;
    char *heading;
    Layout layout;
    Sheet sheet;
    Samples samples;
    StampCursor cursor;
    GHashTable *devices; // by the cells that name them
    GString *text;
    Nanos last;
    size_t last_cell_length;
} Reader;

// A rate in a known unit has a total. Anything else holds at its stamp, as a level does.
static char *unit_of_reading(const char *printed) {
    Unit unit = unit_parse(printed);
    return unit.known && unit.kind == KIND_RATE ? g_strdup(printed)
                                                : g_strchomp(g_strconcat("level ", printed, NULL));
}

static Series *bind_column(Reader *reader, size_t column, const char *cell, Scope scope) {
    g_auto(Label) label = label_parse(cell);
    g_autofree char *unit = unit_of_reading(label.unit);
    // These have a meaning of their own in every formula.
    bool reserved = text_is_one_of(label.name, "time|peak|duration");
    g_autofree char *name = g_strconcat(label.name, reserved ? "_column" : "", NULL);
    if (*label.scope && scope.kind == SCOPE_SYSTEM)
        scope = scope_device(label.scope);
    const Event *earlier = g_hash_table_lookup(reader->import->track->events_by_name, name);
    // As in 'memory [MB]' and 'memory [%]'.
    const char *own_name = earlier && !g_str_equal(earlier->unit_name, unit) ? cell : name;
    if (reader->layout.naming->len)
        return import_series(reader->import, own_name, unit, scope);
    if (!sheet_bind(&reader->sheet, column, own_name, unit, scope))
        import_warn_here(reader->import, WARN_REPEATED_EVENT,
                         "two columns have the same name, and the first is used");
    return NULL;
}

static void begin_table(Reader *reader) {
    Import *import = reader->import;
    const Layout *layout = &reader->layout;
    if (!g_utf8_validate(reader->heading, -1, NULL))
        import_fail(import, "the heading is not UTF-8; name the log's encoding with --encoding");
    import->track->holds = HOLDS_COLUMNS;
    sheet_begin(&reader->sheet, import, layout->separator);
    samples_begin(&reader->samples, import);
    g_hash_table_remove_all(reader->devices);
    reader->samples.stamps.scale = layout->time_scale;
    reader->last = 0;
    reader->samples.stamps.in_utc = layout->in_utc;
    reader->samples.may_count_each = !layout->takes_turns;
    if (layout->with_units->len)
        import_warn(import, WARN_BAD_CELL,
                    "columns whose cells have units are left out: %s. Put the unit in the heading, "
                    "as in 'p99 [ms]'",
                    layout->with_units->str);
    if (layout->naming->len)
        return;
    for (size_t i = 0; i < layout->width; i++)
        if (layout->is_number[i])
            bind_column(reader, i, layout->heading[i], scope_system());
    int needed[] = {layout->time, layout->date, (int)layout->width - 1, (int)layout->width};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        sheet_need(&reader->sheet, needed[i]);
    sheet_select(&reader->sheet);
}

// A spreadsheet counts days from 1900, so that 46103.5 is a noon in 2026.
static bool has_serial_dates(const Reader *reader) {
    const GArray *ends = reader->samples.ends;
    if (ends->len < 2 ||
        !text_is_one_of(reader->layout.heading[reader->layout.time], "timestamp|datetime|date|time"))
        return false;
    double first = to_seconds(g_array_index(ends, Nanos, 0)),
           second = to_seconds(g_array_index(ends, Nanos, 1));
    return first > 36526 && first < 73050 && second - first < 0.05;
}

static void end_table(Reader *reader) {
    const Stamps *stamps = &reader->samples.stamps;
    if (!sheet_is_open(&reader->sheet))
        return;
    if (stamps->elapsed && stamps->scale == 0 && has_serial_dates(reader))
        import_refuse(
            reader->import,
            "the column '%s' seems to hold a spreadsheet's numbers of days; format it as date and time "
            "before saving, or head it elapsed_s if it holds seconds",
            reader->layout.heading[reader->layout.time]);
    if (stamps->elapsed && stamps->scale == 0)
        import_warn(
            reader->import, WARN_ASSUMED_UNIT,
            "the column '%s' has no unit and is taken in seconds; name it like elapsed_s or elapsed_ms",
            reader->layout.heading[reader->layout.time]);
    samples_finish(&reader->samples);
    if (reader->layout.takes_turns && !reader->import->error)
        track_bridge_turns(reader->import->track);
    sheet_clear(&reader->sheet);
    import_end_run(reader->import);
}

static bool read_time(Reader *reader, Nanos *time) {
    Fields *cells = &reader->sheet.cells;
    const char *text = fields_text(cells, (size_t)reader->layout.time);
    if (reader->layout.date >= 0) {
        g_string_printf(reader->text, "%s %s", fields_text(cells, (size_t)reader->layout.date), text);
        text = reader->text->str;
    }
    return stamps_read(&reader->samples.stamps, &reader->cursor, text, time);
}

// A table of results has a column 'time' too, which says how long each took.
static bool check_order(Reader *reader, Nanos time, Nanos *last) {
    if (reader->samples.stamps.elapsed && time < *last)
        import_refuse(
            reader->import,
            "the numbers in the column '%s' go back on line %zu, so they are no clock; give each run a "
            "file of its own, in order of time",
            reader->layout.heading[reader->layout.time], reader->import->line.number);
    *last = time;
    return !reader->import->error;
}

static Device *find_device(Reader *reader) {
    const Layout *layout = &reader->layout;
    GString *name = g_string_truncate(reader->text, 0);
    for (size_t i = 0; i < layout->naming->len; i++)
        text_list_add(name, ".", fields_text(&reader->sheet.cells, g_array_index(layout->naming, guint, i)));
    Device *device = g_hash_table_lookup(reader->devices, name->str);
    if (device)
        return device;
    // A row of totals stands for the whole, and is not averaged with its parts.
    bool is_whole = text_is_one_of(name->str, "all|total|_total|aggregated|overall");
    Scope scope = is_whole ? scope_system() : scope_device(name->str);
    device = g_malloc0(sizeof *device + layout->width * sizeof(Series *));
    for (size_t i = 0; i < layout->width; i++) {
        if (!layout->is_number[i])
            continue;
        device->series[i] = layout->names_metrics ? bind_column(reader, i, name->str, scope_system())
                                                  : bind_column(reader, i, layout->heading[i], scope);
    }
    g_hash_table_insert(reader->devices, g_strdup(name->str), device);
    return device;
}

static void take_long_row(Reader *reader, Nanos time) {
    Device *device = find_device(reader);
    size_t known = reader->samples.ends->len;
    if (!check_order(reader, time, &device->last))
        return;
    size_t sample = samples_add_row(&reader->samples, time, &device->seen);
    if (sample == known)
        import_note_sample(reader->import);
    for (size_t i = 0; i < reader->layout.width; i++)
        if (device->series[i])
            series_set(device->series[i], sample, sheet_number(&reader->sheet, (int)i));
}

static bool read_scanned_time(Reader *reader, const RowWalk *walk, const SheetRecord *record, size_t pick,
                              Nanos *time) {
    if (!isnan(record->numbers[pick]))
        return stamps_take_number(&reader->samples.stamps, record->numbers[pick], time);
    const char *cell =
        walk->text + record->place.start + sheet_record_offsets(reader->sheet.plan, record)[pick];
    char text[48];
    size_t length = 0;
    for (; length + 1 < sizeof text && cell[length] != reader->layout.separator && cell[length] >= ' ';
         length++)
        text[length] = cell[length];
    text[length] = '\0';
    const char *end = stamps_scan(&reader->samples.stamps, &reader->cursor, text, time);
    return end && !*end;
}

// Takes the scanned rows that follow, for as long as take_row() would do nothing but store them.
static void take_plain_rows(Reader *reader) {
    Import *import = reader->import;
    if (!reader->sheet.plan || reader->layout.date >= 0 || import->matches || import->prefix.present)
        return;
    size_t pick = sheet_pick_of(&reader->sheet, reader->layout.time);
    RowWalk walk = lines_walk(import->lines, NULL);
    const SheetRecord *first = walk_peek(&walk), *taken = NULL;
    for (const SheetRecord *record; (record = walk_peek(&walk)); walk_take(&walk)) {
        Nanos time = 0;
        if (record->width != reader->layout.width || !read_scanned_time(reader, &walk, record, pick, &time) ||
            time <= reader->last)
            break;
        samples_add_row(&reader->samples, reader->last = time, NULL);
        taken = record;
    }
    if (taken)
        reader->last_cell_length = sheet_last_cell_length(&reader->sheet, &walk, taken, reader->layout.width);
    sheet_store_walk(&reader->sheet, first, &walk);
}

static void take_row(Reader *reader) {
    Nanos time = 0;
    if (!sheet_split(&reader->sheet))
        return;
    if (!read_time(reader, &time)) {
        sheet_reject(&reader->sheet, reader->layout.width, "its time cannot be read");
        return;
    }
    if (reader->layout.is_ragged)
        reader->last_cell_length = 0;
    const char *fault =
        sheet_row_fault(&reader->sheet, reader->layout.width, false, &reader->last_cell_length);
    if (fault) {
        import_drop_row(reader->import, fault);
    } else if (reader->layout.naming->len) {
        take_long_row(reader, time);
    } else if (check_order(reader, time, &reader->last)) {
        samples_add_row(&reader->samples, time, NULL);
        sheet_store(&reader->sheet);
        take_plain_rows(reader);
    }
}

// The heading is named like one, or else is the last line before a row with a stamp.
static bool find_heading(Reader *reader, const char *line) {
    Import *import = reader->import;
    bool is_row = layout_is_stamped_row(line);
    if (!is_row && line[strspn(line, ",;\t| ")]) {
        g_free(reader->heading);
        reader->heading = g_strdup(line);
    }
    if (!reader->heading || !(is_row || layout_names_time(line)))
        return false;
    g_autofree char *ahead = lines_peek(import->lines, LOOK_AHEAD);
    g_autofree char *rows = g_strconcat(is_row ? line : "", "\n", ahead, NULL);
    if (!layout_read(&reader->layout, reader->heading, rows)) {
        g_clear_pointer(&reader->heading, g_free);
        return false;
    }
    begin_table(reader);
    return is_row;
}

static void read_table(Import *import) {
    g_autoptr(GHashTable) devices = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) text = g_string_new("");
    Reader reader = {import, .devices = devices, .text = text};
    while (import_next(import)) {
        const char *line = import->line.text;
        if (!sheet_is_open(&reader.sheet)) {
            if (find_heading(&reader, line))
                take_row(&reader);
        } else if (g_strcmp0(line, reader.heading) != 0) {
            take_row(&reader);
        } else if (reader.samples.stamps.elapsed) {
            end_table(&reader);
            begin_table(&reader);
        }
    }
    if (!sheet_is_open(&reader.sheet))
        import_refuse(import,
                      "it has no heading with both a column of times and a column of numbers below it; "
                      "head its columns like 'timestamp,requests'");
    end_table(&reader);
    samples_clear(&reader.samples);
    layout_clear(&reader.layout);
    g_free(reader.heading);
}

static Evidence recognise_table(const char *line) {
    return layout_is_stamped_row(line) || layout_names_time(line) ? EVIDENCE_SHAPE : EVIDENCE_NONE;
}

const Format table_format = {"table", recognise_table, read_table,
                             "bwlens does not know what a table's columns measure"};
