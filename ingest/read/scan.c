#include "ingest/read/scan.h"

static RowPlace *make_room(ScannedRows *rows) {
    if (rows->used + rows->record_size > rows->capacity) {
        rows->capacity = 2 * (rows->used + rows->record_size);
        rows->records = g_realloc(rows->records, rows->capacity);
    }
    return (void *)(rows->records + rows->used);
}

static void scan(const Scanner *scanner, ScanState state, bool goes_on, const char *text, size_t from,
                 size_t to, ScannedRows *rows) {
    const char *line = text + from, *end = text + to;
    rows->record_size = scanner->record_size;
    rows->used = rows->passed = 0;
    while (line < end) {
        RowPlace *record = make_room(rows);
        bool follows = rows->used > 0 && state.misses == 0;
        state.before = follows ? (const void *)((char *)record - rows->record_size) : NULL;
        const char *next = scanner->scan(scanner->plan, &state, line, end, record);
        if (!next && !goes_on)
            return;
        state.misses = next ? 0 : state.misses + 1;
        state.line_before = line;
        if (next) {
            *record = (RowPlace){(guint32)(line - text), (guint32)(next - text)};
            rows->used += rows->record_size;
        }
        line = next ? next : (const char *)rawmemchr(line, '\n') + 1;
    }
}

void scan_all(const Scanner *scanner, const char *text, size_t from, size_t to, ScannedRows *rows) {
    scan(scanner, (ScanState){0}, true, text, from, to, rows);
}

void scan_while_usual(const Scanner *scanner, const void *hint, const char *text, size_t from, size_t to,
                      ScannedRows *rows) {
    scan(scanner, (ScanState){.hint = hint}, false, text, from, to, rows);
}

const RowPlace *scanned_from(ScannedRows *rows, size_t offset) {
    for (; rows->passed < rows->used; rows->passed += rows->record_size) {
        const RowPlace *place = (const void *)(rows->records + rows->passed);
        if (place->start >= offset)
            return place;
    }
    return NULL;
}
