#include "ingest/formats/monitors/row.h"

#include "ingest/base/text.h"

static void split_at_blanks(Row *row, char *text, size_t last) {
    for (row->count = 0; row->count < MOST_CELLS - 1;) {
        while (*text == ' ' || *text == '\t')
            text++;
        if (!*text)
            return;
        row->cells[row->count++] = text;
        if (row->count == last)
            return;
        while (*text && *text != ' ' && *text != '\t')
            text++;
        if (*text)
            *text++ = '\0';
    }
}

void row_split(Row *row, char *text, char separator, size_t last) {
    if (!separator) {
        split_at_blanks(row, text, last);
        return;
    }
    row->fields.separator = separator;
    fields_split(&row->fields, text, strlen(text));
    row->count = MIN(row->fields.width, MOST_CELLS - 1);
    for (size_t i = 0; i < row->count; i++)
        row->cells[i] = fields_text(&row->fields, i);
    while (row->count && !*row->cells[row->count - 1])
        row->count--;
}

// Such as 21.9G, 2.7% and 36k, or 50.99 W.
static double read_odd_number(const Monitor *monitor, const char *name, char *cell) {
    char *suffix = cell + strspn(cell, "0123456789.,-+"), letter = *suffix;
    const char *powers = "BKMGTP", *power = letter ? strchr(powers, g_ascii_toupper(letter)) : NULL;
    if (letter && letter != '%' && letter != ' ' && (!power || suffix[1]))
        return NAN;
    double number = NAN, kilo = monitor->tool->kilo;
    *suffix = '\0';
    bool read = number_parse_ungrouped(cell, &number);
    *suffix = letter;
    if (!read || !power)
        return read ? number : NAN;
    double printed_in = kilo != 1024 ? 1 : strstr(name, "MB") ? kilo * kilo : kilo;
    return number * pow(kilo, (double)(power - powers)) / printed_in;
}

size_t row_read_numbers(const Monitor *monitor, Row *row, size_t *read) {
    const Section *section = monitor->section;
    size_t unread = 0;
    for (size_t i = 0; i < section->width; i++) {
        row->numbers[i] = NAN;
        if (i >= row->count || section->is_key[i] || !*row->cells[i])
            continue;
        const char *end = number_scan(row->cells[i], &row->numbers[i]);
        if (!end || *end)
            row->numbers[i] = read_odd_number(monitor, section->names[i], row->cells[i]);
        // nvidia-smi prints [N/A] or [Not Supported].
        if (!isnan(row->numbers[i]) || g_str_has_prefix(row->cells[i], "[N"))
            ++*read;
        else if (g_ascii_isdigit(*row->cells[i]))
            unread++;
    }
    return unread;
}

bool row_mend_pcie(Row *row) {
    size_t kept = 0;
    for (size_t i = 0; i < row->count; i++) {
        char *cell = row->cells[i];
        if (text_has(cell, "(Miss)") || text_has(cell, "(Hit)"))
            return false;
        cell[strcspn(cell, "(")] = '\0';
        if (kept && text_is_one_of(cell, "K|M|G|T") &&
            row->cells[kept - 1] + strlen(row->cells[kept - 1]) + 1 == cell)
            memmove(cell - 1, cell, 2);
        else if (*cell)
            row->cells[kept++] = cell;
    }
    row->count = kept;
    return true;
}

// mpstat -T leaves the places of CORE, SOCK and NODE blank in the row of all CPUs.
static void fill_blank_keys(const Section *section, Row *row) {
    size_t missing = section->width - row->count;
    for (size_t i = 1; i <= missing; i++)
        if (!section->is_key[i])
            return;
    memmove(row->cells + 1 + missing, row->cells + 1, (row->count - 1) * sizeof *row->cells);
    row->count = section->width;
}

const char *row_fault(Monitor *monitor, Row *row) {
    Section *section = monitor->section;
    if (row->count < section->width && g_str_equal(row->cells[0], "all"))
        fill_blank_keys(section, row);
    if (row->count > section->width)
        return "it has more cells than the heading";
    for (size_t i = row->count; i < section->width; i++)
        if (!monitor->tool->rows_end_early || section->is_key[i] || monitor->import->line.unended)
            return "it is short of cells";
    const char *id = section->keys[KEY_PROCESS] < 0 ? "" : row->cells[section->keys[KEY_PROCESS]];
    if (g_ascii_isdigit(*id) && id[strspn(id, "0123456789,-")])
        return "its process id is no number";
    size_t before = section->last_cell_length;
    section->last_cell_length = strlen(row->cells[row->count - 1]);
    return monitor->import->line.unended && section->last_cell_length < before
               ? "the log seems to end within it"
               : NULL;
}
