#include "ingest/read/sheet.h"

#include "ingest/base/text.h"

// Enough rows to show the decimal mark.
#define LOOK_AHEAD 16384

void sheet_begin(Sheet *sheet, Import *import, char separator) {
    sheet_clear(sheet);
    *sheet = (Sheet){.import = import,
                     .columns = g_array_new(false, false, sizeof(SheetColumn)),
                     .needed = g_array_new(false, false, sizeof(guint))};
    fields_init(&sheet->cells, separator);
    g_autofree char *ahead = lines_peek(import->lines, LOOK_AHEAD);
    sheet->cells.decimal_mark = fields_guess_mark(ahead, separator);
}

void sheet_clear(Sheet *sheet) {
    if (!sheet_is_open(sheet))
        return;
    fields_clear(&sheet->cells);
    g_array_unref(sheet->columns);
    g_array_unref(sheet->needed);
    *sheet = (Sheet){0};
}

Series *sheet_bind(Sheet *sheet, size_t index, const char *name, const char *unit, Scope scope) {
    if (sheet->import->error)
        return NULL;
    size_t before = sheet->import->track->series_count;
    SheetColumn column = {(guint)index, import_series(sheet->import, name, unit, scope)};
    if (sheet->import->track->series_count == before)
        return NULL;
    g_array_append_val(sheet->columns, column);
    return column.series;
}

void sheet_need(Sheet *sheet, int index) {
    if (index >= 0)
        g_array_append_val(sheet->needed, ((guint){(guint)index}));
}

static int compare_indexes(const void *a, const void *b) {
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

void sheet_select(Sheet *sheet) {
    import_select(sheet->import);
    GArray *picks = sheet->cells.picks;
    guint kept = 0;
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        if (!column.series->wanted)
            continue;
        g_array_index(sheet->columns, SheetColumn, kept++) = column;
        g_array_append_val(picks, column.index);
    }
    g_array_set_size(sheet->columns, kept);
    g_array_append_vals(picks, sheet->needed->data, sheet->needed->len);
    g_array_sort(picks, compare_indexes);
    kept = 0;
    for (guint i = 0; i < picks->len; i++)
        if (i == 0 || g_array_index(picks, guint, i) != g_array_index(picks, guint, kept - 1))
            g_array_index(picks, guint, kept++) = g_array_index(picks, guint, i);
    g_array_set_size(picks, kept);
}

bool sheet_split(Sheet *sheet) {
    const Line *line = &sheet->import->line;
    fields_split(&sheet->cells, line->text, line->length);
    if (sheet->cells.width == 0 && strchr(line->text, sheet->cells.separator))
        import_drop_row(sheet->import, "its quotes do not pair up");
    return !fields_all_empty(&sheet->cells);
}

static double read_cell(Sheet *sheet, size_t index, double empty) {
    double value = NAN;
    if (fields_number(&sheet->cells, index, &value))
        return value;
    const char *text = fields_text(&sheet->cells, index);
    if (*text == '\0')
        return empty;
    import_warn_cell(sheet->import, text);
    return NAN;
}

double sheet_number(Sheet *sheet, int index) {
    return index < 0 ? NAN : read_cell(sheet, (size_t)index, NAN);
}

void sheet_store(Sheet *sheet) {
    import_note_sample(sheet->import);
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        double value;
        if (!fields_plain_number(&sheet->cells, column.index, &value))
            value = read_cell(sheet, column.index, column.series->absent);
        series_set(column.series, sheet->rows, value);
    }
    sheet->rows++;
}

void sheet_reject(Sheet *sheet, size_t width, const char *cause) {
    const Line *line = &sheet->import->line;
    bool has_digit = false;
    for (size_t i = 0; i < line->length; i++)
        has_digit |= g_ascii_isdigit(line->text[i]);
    if (has_digit && sheet->cells.width >= MAX(width / 2, 2))
        import_drop_row(sheet->import, cause);
}
