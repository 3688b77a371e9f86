// VTune's -report hw-events as CSV: grouping columns, then a column per event. It has no time.
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/read/sheet.h"

#define PREFIX "Hardware Event Count:"

typedef struct {
    Sheet sheet;
    char **events; // per column; empty for others
    int process;   // the column that names it, or -1
} Reader;

static void take_heading(Reader *reader, Import *import) {
    char separator = fields_guess_separator(import->line.text);
    sheet_begin(&reader->sheet, import, separator);
    g_strfreev(reader->events);
    reader->events = fields_copy(import->line.text, separator);
    reader->process = -1;
    for (int i = 0; reader->events[i]; i++) {
        char *cell = reader->events[i];
        const char *event = text_after(cell, PREFIX);
        if (text_equal(cell, "Process") || (reader->process < 0 && text_is_one_of(cell, "PID|Thread")))
            reader->process = i;
        // A ":Total" column counts callees again.
        if (!event || g_str_has_suffix(event, ":Total"))
            event = "";
        reader->events[i] =
            g_strndup(event, strlen(event) - (g_str_has_suffix(event, ":Self") ? strlen(":Self") : 0));
        g_free(cell);
    }
}

// A heading such as "INST_RETIRED.ANY (M)" counts in millions, and its neighbour may count in thousands.
static const char *multiple_of(const char *event) {
    const char *suffix = strrchr(event, '(');
    if (suffix && text_equal(suffix, "(K)"))
        return "k";
    return suffix && text_equal(suffix, "(M)") ? "M" : "";
}

// Rows of one process, or of functions and modules, add up.
static void take_row(Reader *reader, Import *import) {
    Sheet *sheet = &reader->sheet;
    size_t width = g_strv_length(reader->events);
    if (!sheet_split(sheet))
        return;
    if (sheet->cells.width < width || *fields_text(&sheet->cells, width)) {
        sheet_reject(sheet, width, "its cells do not match the heading");
        return;
    }
    import_note_cut_number(import);
    const char *process = reader->process < 0 ? NULL : fields_text(&sheet->cells, (size_t)reader->process);
    if (process && text_equal(process, "Total"))
        return;
    for (size_t i = 0; i < width && !import->error; i++) {
        if (!*reader->events[i])
            continue;
        Series *series = import_series(import, reader->events[i], multiple_of(reader->events[i]),
                                       process ? scope_process(process) : scope_system());
        series_set(series, 0, (series->count ? series_at(series, 0) : 0) + sheet_number(sheet, (int)i));
    }
    track_set_totals(import->track, to_seconds(import->options->interval));
}

static Evidence recognise_vtune_events(const char *line) {
    return evidence_if(text_has(line, PREFIX) && strpbrk(line, ",;\t"));
}

static void read_vtune_events(Import *import) {
    Reader reader = {0};
    while (import_next(import)) {
        if (recognise_vtune_events(import->line.text)) {
            import_end_run(import);
            take_heading(&reader, import);
        } else if (reader.events) {
            take_row(&reader, import);
        }
    }
    sheet_clear(&reader.sheet);
    g_strfreev(reader.events);
}

const Format vtune_events_format = {"vtune-events", recognise_vtune_events, read_vtune_events, NULL};
