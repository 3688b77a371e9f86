#include "cli/present/render/document.h"

#define WRAP 100

static size_t display_width(const char *text, const char *end) {
    size_t width = 0;
    for (; text != end && *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

static void write_wrapped(FILE *out, const char *text, const char *first, const char *later) {
    size_t column = strlen(first);
    // A command must stay on one line to be copied.
    bool wraps = !strstr(text, "PROGRAM");
    fputs(first, out);
    for (const char *word = text; *word;) {
        const char *end = strchrnul(word, ' ');
        // A unit stays with its number.
        const char *next = *end ? strchrnul(end + 1, ' ') : end;
        if (end > word && g_ascii_isdigit(end[-1]) && next - end <= 8)
            end = next;
        size_t width = display_width(word, end);
        if (word != text && wraps && column + 1 + width > WRAP) {
            fprintf(out, "\n%s", later);
            column = strlen(later);
        } else if (word != text) {
            fputc(' ', out);
            column++;
        }
        fwrite(word, 1, (size_t)(end - word), out);
        column += width;
        word = end + (*end != '\0');
    }
}

static char *with_plain_blanks(const TableEntry *cell) {
    TableEntry padded = {.text = cell->text, .is_number = true};
    return entry_text(&padded, " ");
}

// Row -1 is the heading.
static void write_row(FILE *out, const Table *table, const size_t *widths, long row) {
    g_autoptr(GString) line = g_string_new("");
    for (size_t column = 0; column < table->width; column++) {
        if (widths[column] == 0)
            continue;
        g_autofree char *text = row < 0 ? g_strdup(table->columns[column].name)
                                        : with_plain_blanks(table_entry(table, (size_t)row, column));
        int padding = (int)(widths[column] - display_width(text, NULL));
        bool numeric = table->columns[column].numeric;
        g_string_append_printf(line, "  %*s%s%*s", numeric ? padding : 0, "", text, numeric ? 0 : padding,
                               "");
    }
    fputs(g_strchomp(line->str), out);
}

// Widens the first of the columns under a heading until that fits.
static void write_spans(FILE *out, const Table *table, size_t *widths) {
    g_autofree bool *shown = g_new(bool, table->width);
    g_autoptr(GString) line = g_string_new("");
    for (size_t column = 0; column < table->width; column++)
        shown[column] = widths[column] > 0;
    for (size_t column = 0; column < table->width; column++) {
        size_t span = shown[column] ? table_span(table, shown, column) : 0, room = 0;
        const char *over = table->columns[column].over ? table->columns[column].over : "";
        if (span == 0)
            continue;
        for (size_t next = column, left = span; left > 0; left -= shown[next++])
            room += shown[next] ? widths[next] + 2 : 0;
        size_t needed = display_width(over, NULL) + 2;
        widths[column] += MAX(needed, room) - room;
        g_string_append_printf(line, "  %*s%s", (int)(MAX(needed, room) - needed), "", over);
    }
    fprintf(out, "%s\n", g_strchomp(line->str));
}

static void write_table(FILE *out, const Table *table, bool colour) {
    g_autofree size_t *widths = g_new0(size_t, table->width);
    for (size_t column = 0; column < table->width; column++) {
        if (!table_shows(table, column, true))
            continue;
        widths[column] = display_width(table->columns[column].name, NULL);
        for (size_t row = 0; row < table_rows(table); row++)
            widths[column] = MAX(widths[column], display_width(table_entry(table, row, column)->text, NULL));
    }
    fputs(colour ? "\033[2m" : "", out);
    if (table_has_spans(table))
        write_spans(out, table, widths);
    write_row(out, table, widths, -1);
    fputs(colour ? "\033[0m" : "", out);
    for (size_t row = 0; row < table_rows(table); row++) {
        fputc('\n', out);
        write_row(out, table, widths, (long)row);
    }
    if (table->key) {
        fputs("\n\n", out);
        write_wrapped(out, table->key, "", "");
    }
}

void render_text(FILE *out, const Document *document, bool colour) {
    const Element *last = NULL;
    FOR_EACH (Element, element, document) {
        if (!element_is_for_people(element))
            continue;
        bool continues = last && (last->kind == ELEMENT_HEADING ||
                                  (last->kind != ELEMENT_TABLE &&
                                   (element->kind == ELEMENT_ITEM || element->kind == ELEMENT_CODE)));
        if (last && (!continues || element->kind == ELEMENT_HEADING))
            fputc('\n', out);
        const char *escape = element->tone == TONE_ALERT                                        ? "\033[1;33m"
                             : element->tone == TONE_ANSWER || element->kind == ELEMENT_HEADING ? "\033[1m"
                                                                                                : NULL;
        fputs(colour && escape ? escape : "", out);
        if (element->kind == ELEMENT_TABLE)
            write_table(out, &element->table, colour);
        else if (element->kind == ELEMENT_ITEM)
            write_wrapped(out, element->text, "  - ", "    ");
        else if (element->kind == ELEMENT_CODE)
            fprintf(out, "  %s", element->text);
        else
            write_wrapped(out, element->text, "", "");
        fputs(colour && escape ? "\033[0m\n" : "\n", out);
        last = element;
    }
}
