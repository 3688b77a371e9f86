#include "ingest/read/sheet.h"

#include "ingest/base/base.h"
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
    if (sheet->plan)
        lines_stop_scanning(sheet->import->lines, sheet->plan);
    free(sheet->plan);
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

void sheet_select_keeping_cells(Sheet *sheet) {
    import_select(sheet->import);
    guint kept = 0;
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        if (column.series->wanted)
            g_array_index(sheet->columns, SheetColumn, kept++) = column;
    }
    g_array_set_size(sheet->columns, kept);
}

static void choose_picks(Sheet *sheet) {
    GArray *picks = sheet->cells.picks;
    for (guint i = 0; i < sheet->columns->len; i++)
        g_array_append_val(picks, g_array_index(sheet->columns, SheetColumn, i).index);
    g_array_append_vals(picks, sheet->needed->data, sheet->needed->len);
    g_array_sort(picks, compare_indexes);
    guint kept = 0;
    for (guint i = 0; i < picks->len; i++)
        if (i == 0 || g_array_index(picks, guint, i) != g_array_index(picks, guint, kept - 1))
            g_array_index(picks, guint, kept++) = g_array_index(picks, guint, i);
    g_array_set_size(picks, kept);
}

size_t sheet_pick_of(const Sheet *sheet, int index) {
    guint pick = 0;
    bool found = index >= 0 &&
                 g_array_binary_search(sheet->cells.picks, &(guint){(guint)index}, compare_indexes, &pick);
    return found ? pick : SIZE_MAX;
}

void sheet_select(Sheet *sheet) {
    sheet_select_keeping_cells(sheet);
    choose_picks(sheet);
    const GArray *picks = sheet->cells.picks;
    if (picks->len == 0 || sheet->cells.decimal_mark == ',')
        return;
    SheetPlan *plan = sheet->plan = allocate_apart(sizeof *plan + picks->len * sizeof *plan->picks);
    plan->separator = sheet->cells.separator;
    plan->count = picks->len;
    for (guint i = 0; i < picks->len; i++)
        plan->picks[i] = (SheetPick){.index = g_array_index(picks, guint, i)};
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn *column = &g_array_index(sheet->columns, SheetColumn, i);
        column->pick = sheet_pick_of(sheet, (int)column->index);
        plan->picks[column->pick].is_column = true;
    }
    lines_start_scanning(sheet->import->lines, sheet_scanner(plan));
}

static void adopt_record(Sheet *sheet, const Line *line) {
    const SheetRecord *record = (const void *)line->record;
    const guint32 *offsets = sheet_record_offsets(sheet->plan, record);
    Fields *cells = &sheet->cells;
    fields_expect_picks(cells);
    for (size_t i = 0; i < sheet->plan->count; i++)
        cells->starts->pdata[sheet->plan->picks[i].index] = line->text + offsets[i];
    cells->width = record->width;
    cells->numbers = record->numbers;
    cells->terminated = false;
}

bool sheet_split(Sheet *sheet) {
    const Line *line = &sheet->import->line;
    if (line->record && line->plan == sheet->plan && line->length == line->scanned_length)
        adopt_record(sheet, line);
    else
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

static void store_cells(Sheet *sheet) {
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        double value;
        if (!fields_plain_number(&sheet->cells, column.index, &value))
            value = read_cell(sheet, column.index, column.series->absent);
        series_set(column.series, sheet->rows, value);
    }
    sheet->rows++;
}

static void store_numbers(Sheet *sheet, const double *numbers) {
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        double value = numbers[column.pick];
        series_set(column.series, sheet->rows, isnan(value) ? column.series->absent : value);
    }
    sheet->rows++;
}

void sheet_store_walk(Sheet *sheet, const SheetRecord *first, const RowWalk *walk) {
    size_t rows = walk->taken, stride = walk->record_size / sizeof(double);
    for (guint i = 0; rows && i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        const double *numbers = first->numbers + column.pick;
        double *values = series_extend(column.series, sheet->rows, rows), absent = column.series->absent;
        for (size_t row = 0; row < rows; row++)
            values[row] = isnan(numbers[row * stride]) ? absent : numbers[row * stride];
    }
    sheet->rows += rows;
    import_pass_rows(sheet->import, walk);
}

void sheet_store(Sheet *sheet) {
    import_note_sample(sheet->import);
    if (sheet->cells.numbers && sheet->plan)
        store_numbers(sheet, sheet->cells.numbers);
    else
        store_cells(sheet);
    // So that the next lines come with their records.
    sheet->cells.numbers = NULL;
    lines_walk(sheet->import->lines, NULL);
}

// A cut number still parses, so a last line without its newline is suspect.
const char *sheet_row_fault(Sheet *sheet, size_t width, bool ends_in_text, size_t *last_length) {
    Fields *cells = &sheet->cells;
    bool unended = sheet->import->line.unended;
    if (cells->width + (ends_in_text && !unended) < width)
        return "it is short of cells";
    if (*fields_text(cells, width))
        return "it has more cells than the heading, as a decimal comma would cause";
    size_t before = *last_length;
    *last_length = strlen(fields_text(cells, width - 1));
    if (!unended || ends_in_text || cells->width > width)
        return NULL;
    if (*last_length < before)
        return "the log seems to end within it";
    import_warn_here(sheet->import, WARN_UNENDED_LINE,
                     "the last line has no line end; it is used, but check that it is whole");
    return NULL;
}

size_t sheet_last_cell_length(const Sheet *sheet, const RowWalk *walk, const SheetRecord *record,
                              size_t width) {
    size_t from =
        record->place.start + sheet_record_offsets(sheet->plan, record)[sheet_pick_of(sheet, (int)width - 1)];
    g_autofree char *cell = g_strndup(walk->text + from, record->place.next - from);
    return strlen(g_strstrip(cell));
}

void sheet_reject(Sheet *sheet, size_t width, const char *cause) {
    const Line *line = &sheet->import->line;
    bool has_digit = false;
    for (size_t i = 0; i < line->length; i++)
        has_digit |= g_ascii_isdigit(line->text[i]);
    if (has_digit && sheet->cells.width >= MAX(width / 2, 2))
        import_drop_row(sheet->import, cause);
}
