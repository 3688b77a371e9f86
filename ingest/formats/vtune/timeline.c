// VTune's -report timeline as CSV: timeBin, Bin Start Time, Bin End Time, then values. Written from its
// manual.
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/read/sheet.h"

typedef struct {
    Sheet sheet;
    int start, end;
    size_t width;
    GArray *starts, *ends;
} Reader;

static void end_run(Reader *reader, Import *import) {
    if (reader->ends->len) {
        track_set_times(import->track, &g_array_index(reader->starts, Nanos, 0),
                        &g_array_index(reader->ends, Nanos, 0), reader->ends->len);
        import->track->timing =
            g_strdup("Each sample lasts from its Bin Start Time to its Bin End Time, in seconds.");
    }
    import_end_run(import);
    g_array_set_size(reader->starts, 0);
    g_array_set_size(reader->ends, 0);
}

static void bind_column(Reader *reader, Import *import, size_t index, const char *name) {
    bool traffic = (text_has(name, "Bandwidth") || text_has(name, "GB/sec")) && !text_has(name, "UPI") &&
                   !text_has(name, "QPI") && !text_has(name, "PCIe") && !strchr(name, '%');
    const char *package = text_past(name, "package_");
    int socket = 0;
    Scope scope = package && text_index(package, "", &socket) ? scope_socket(socket) : scope_system();
    const char *event = text_has(name, "Read")    ? "bandwidth.read"
                        : text_has(name, "Write") ? "bandwidth.write"
                                                  : "bandwidth";
    if (traffic && sheet_bind(&reader->sheet, index, event, "GB/s", scope))
        import_warn(import, WARN_ASSUMED_UNIT,
                    "VTune's bandwidth columns are taken as DRAM traffic in 10^9 B/s, which is unverified; "
                    "check one figure against its summary");
    else if (*name)
        sheet_bind(&reader->sheet, index, name, "level", scope_system());
}

static void take_heading(Reader *reader, Import *import) {
    char separator = fields_guess_separator(import->line.text);
    g_auto(GStrv) names = fields_copy(import->line.text, separator);
    sheet_begin(&reader->sheet, import, separator);
    reader->start = reader->end = -1;
    for (size_t i = 0; names[i]; i++) {
        if (text_after(names[i], "Bin Start Time"))
            reader->start = (int)i;
        else if (text_after(names[i], "Bin End Time"))
            reader->end = (int)i;
        else if (!text_equal(names[i], "timeBin"))
            bind_column(reader, import, i, names[i]);
        if (*names[i])
            reader->width = i + 1;
    }
    if (reader->start < 0 || reader->end < 0)
        import_fail(import,
                    "this VTune timeline is not CSV; export it with -format csv -csv-delimiter comma");
}

static void take_row(Reader *reader) {
    Sheet *sheet = &reader->sheet;
    double start = NAN, end = NAN;
    if (!sheet_split(sheet))
        return;
    Nanos last = reader->ends->len ? g_array_index(reader->ends, Nanos, reader->ends->len - 1) : 0;
    if (sheet->cells.width < reader->width || !fields_number(&sheet->cells, (size_t)reader->start, &start) ||
        !fields_number(&sheet->cells, (size_t)reader->end, &end) || start < 0 || end <= start ||
        end > MAX_RUN_SECONDS || to_nanos(end) <= last) {
        sheet_reject(sheet, reader->width, "it is short of cells, or its times do not follow the row before");
        return;
    }
    g_array_append_val(reader->starts, ((Nanos){to_nanos(start)}));
    g_array_append_val(reader->ends, ((Nanos){to_nanos(end)}));
    import_note_cut_number(sheet->import);
    sheet_store(sheet);
}

static Evidence recognise_vtune_timeline(const char *line) {
    return evidence_if(text_has(line, "Bin Start Time") && text_has(line, "Bin End Time"));
}

static void read_vtune_timeline(Import *import) {
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(Nanos));
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(Nanos));
    Reader reader = {.starts = starts, .ends = ends};
    while (import_next(import)) {
        if (recognise_vtune_timeline(import->line.text)) {
            end_run(&reader, import);
            take_heading(&reader, import);
        } else if (sheet_is_open(&reader.sheet)) {
            take_row(&reader);
        }
    }
    end_run(&reader, import);
    sheet_clear(&reader.sheet);
}

const Format vtune_timeline_format = {"vtune-timeline", recognise_vtune_timeline, read_vtune_timeline, NULL};
