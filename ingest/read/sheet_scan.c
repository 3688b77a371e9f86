#include "ingest/read/sheet_scan.h"

static bool ends_line(const char *at) {
    return *at == '\n' || (*at == '\r' && at[1] == '\n');
}

// Returns how far the cell has been read; or NULL if only the general path can read it.
static const char *scan_unusual_cell(char separator, bool is_column, const char *cell, double *number) {
    while (*cell == ' ')
        cell++;
    const char *end = number_scan(cell, number);
    if (end && (*end == separator || ends_line(end)))
        return end;
    *number = NAN;
    return !is_column || *cell == separator || ends_line(cell) ? cell : NULL;
}

// Moves on from within one cell to the start of a later one, or else to the row's end. Returns how many it
// passed.
static size_t pass_cells(const char **at, const char *end, char separator, size_t count) {
    size_t left = count;
    if (**at != '\n')
        *at = fields_skip(*at, end, separator, &left);
    return count - left;
}

static const char *scan_row(const void *data, G_GNUC_UNUSED ScanState *state, const char *line,
                            const char *end, RowPlace *place) {
    const SheetPlan *plan = data;
    const size_t count = plan->count;
    const char separator = plan->separator;
    SheetRecord *record = (void *)place;
    guint32 *offsets = sheet_record_offsets(plan, record);
    const char *at = line;
    size_t index = 0, i = 0;
    for (; i < count; i++) {
        size_t wanted = plan->picks[i].index;
        if (wanted == index + 1 && *at == separator) {
            at++;
            index++;
        } else if (wanted > index && (index += pass_cells(&at, end, separator, wanted - index)) < wanted) {
            break;
        }
        offsets[i] = (guint32)(at - line);
        const char *after = number_scan_within(at, end, &record->numbers[i]);
        if (!after || (*after != separator && *after != '\n'))
            after = scan_unusual_cell(separator, plan->picks[i].is_column, at, &record->numbers[i]);
        if (!after)
            return NULL;
        at = after;
    }
    for (; i < count; i++) {
        offsets[i] = 0;
        record->numbers[i] = NAN;
    }
    record->width = index + pass_cells(&at, end, separator, SIZE_MAX) + 1;
    return *at == '\n' ? at + 1 : NULL;
}

Scanner sheet_scanner(const SheetPlan *plan) {
    size_t offsets = (plan->count + 1) / 2 * 2 * sizeof(guint32);
    return (Scanner){scan_row, plan, sizeof(SheetRecord) + plan->count * sizeof(double) + offsets};
}
