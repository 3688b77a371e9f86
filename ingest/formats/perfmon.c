// The PDH-CSV of Windows perfmon and typeperf. The first row only starts the clock.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/read/rowclock.h"
#include "ingest/read/sheet.h"

typedef struct {
    Sheet sheet;
    RowClock clock;
    size_t width;
    double bias; // minutes; UTC = local + bias. NAN if the heading lacks it.
} Reader;

// "\\HOST\Object(instance)\Counter" without its host. There is no field for the unit.
static void bind_counter(Reader *reader, size_t index, const char *path) {
    const char *name =
        g_str_has_prefix(path, "\\\\") && strchr(path + 2, '\\') ? strchr(path + 2, '\\') + 1 : path;
    bool bytes = text_has(name, "Bytes") && !text_has(name, "MBytes") && !text_has(name, "KBytes");
    const char *unit = strchr(name, '%')                ? "%"
                       : g_str_has_suffix(name, "/sec") ? (bytes ? "B/s" : "1/s")
                       : bytes                          ? "level B"
                                                        : "level";
    sheet_bind(&reader->sheet, index, name, unit, scope_system());
}

static void take_heading(Reader *reader, Import *import) {
    char separator = fields_guess_separator(import->line.text);
    g_auto(GStrv) names = fields_copy(import->line.text, separator);
    if (!names[0])
        return;
    sheet_begin(&reader->sheet, import, separator);
    row_clock_begin(&reader->clock, import);
    const char *open = strrchr(names[0], '('), *end = open ? number_scan(open + 1, &reader->bias) : NULL;
    if (!end || *end != ')' || fabs(reader->bias) > 18 * 60) {
        reader->bias = NAN;
        import_warn(import, WARN_AMBIGUOUS_START,
                    "the heading lacks its offset from UTC, so the stamps are taken in the zone of --tz, or "
                    "this machine's");
    }
    reader->width = 1;
    for (size_t i = 1; names[i]; i++) {
        if (!*names[i])
            continue;
        bind_counter(reader, i, names[i]);
        reader->width = i + 1;
    }
    sheet_need(&reader->sheet, 0);
    sheet_select(&reader->sheet);
    import->track->coverage = COVERS_SYSTEM;
}

static void take_row(Reader *reader) {
    Sheet *sheet = &reader->sheet;
    RowClock *clock = &reader->clock;
    Stamp stamp;
    if (!sheet_split(sheet))
        return;
    if (sheet->cells.width < reader->width ||
        !stamp_parse(fields_text(&sheet->cells, 0), DATE_MONTH_FIRST, &stamp)) {
        sheet_reject(sheet, reader->width, "it is short of cells, or its stamp is not month first");
        return;
    }
    // The bias is that of the log's start, so the stamps stay local: a change of daylight saving shows as a
    // jump.
    if (!clock->has_origin) {
        clock->has_origin = true;
        clock->origin = stamp;
        return;
    }
    import_note_cut_number(sheet->import);
    ClockStep step = row_clock_add(clock, stamp, NAN);
    if (step == CLOCK_NEXT)
        sheet_store(sheet);
    if (step == CLOCK_RESTARTED)
        import_fail(sheet->import, "the stamps go back; give each perfmon log its own file");
}

static void end_run(Reader *reader, Import *import) {
    if (reader->sheet.rows) {
        row_clock_finish(&reader->clock, NAN);
        Stamp origin = reader->clock.origin;
        origin.zoned = !isnan(reader->bias);
        origin.utc_offset = origin.zoned ? (int)(-60 * reader->bias) : 0;
        import_set_start(import, origin);
    }
    import_end_run(import);
    sheet_clear(&reader->sheet);
}

static Evidence recognise_perfmon(const char *line) {
    const char *start = line + (*line == '"');
    return evidence_if(text_after(start, "(PDH-CSV") || text_after(start, "(PDH-TSV"));
}

static void read_perfmon(Import *import) {
    Reader reader = {0};
    while (import_next(import)) {
        if (recognise_perfmon(import->line.text)) {
            end_run(&reader, import);
            take_heading(&reader, import);
        } else if (sheet_is_open(&reader.sheet)) {
            take_row(&reader);
        }
    }
    end_run(&reader, import);
    row_clock_clear(&reader.clock);
}

const Format perfmon_format = {"perfmon", recognise_perfmon, read_perfmon,
                               "perfmon's memory counters measure capacity and paging, not traffic, and its "
                               "processor time includes memory stalls"};
