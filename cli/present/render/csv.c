#include "cli/present/render/document.h"

#include "ingest/base/number.h"
#include "ingest/read/fields.h"

void csv_write_text(FILE *out, const char *text) {
    char first = text[strspn(text, " ")];
    g_autofree char *guarded = first && strchr("=+-@", first) ? g_strconcat("'", text, NULL) : NULL;
    fields_write(out, guarded ? guarded : text);
}

// Row -1 is the heading.
static void write_row(FILE *out, const Table *table, long row) {
    const char *separator = "";
    for (size_t column = 0; column < table->width; column++) {
        if (table->columns[column].audience != FOR_ALL && table->columns[column].audience != FOR_PROGRAMS)
            continue;
        const TableEntry *cell = row < 0 ? NULL : table_entry(table, (size_t)row, column);
        fputs(separator, out);
        if (cell && cell->is_number)
            fputs(number_exact(cell->number).text, out);
        else
            csv_write_text(out, cell ? cell->text : table->columns[column].name);
        separator = ",";
    }
    fputc('\n', out);
}

void render_csv(FILE *out, const Document *document) {
    const Table *first = NULL;
    FOR_EACH (Element, element, document) {
        const Table *table = &element->table;
        if (element->kind != ELEMENT_TABLE || table->audience == FOR_PEOPLE ||
            table->audience == FOR_SCREENS || (first && !g_str_equal(table->name, first->name)))
            continue;
        for (long row = first ? 0 : -1; row < (long)table_rows(table); row++)
            write_row(out, table, row);
        first = table;
    }
}
