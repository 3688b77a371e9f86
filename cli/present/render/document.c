#include "cli/present/render/document.h"

#include "ingest/base/text.h"

static void cell_clear(void *data) {
    g_free(((TableCell *)data)->text);
}

static void element_free(void *data) {
    Element *element = data;
    if (element->table.cells)
        g_array_unref(element->table.cells);
    g_free(element->table.columns);
    g_free(element->text);
    g_free(element);
}

Document *document_new(void) {
    return g_ptr_array_new_with_free_func(element_free);
}

void document_add(Document *document, ElementKind kind, Tone tone, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Element element = {.kind = kind,
                       .tone = tone,
                       .text = kind == ELEMENT_MARKUP ? g_steal_pointer(&text) : text_printable(text)};
    g_ptr_array_add(document, g_memdup2(&element, sizeof element));
}

void document_items(Document *document, const GPtrArray *sentences) {
    FOR_EACH (char, sentence, sentences)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", sentence);
}

Table *document_table(Document *document, const char *name, const Column *columns) {
    Element *element = g_new(Element, 1);
    *element = (Element){.kind = ELEMENT_TABLE,
                         .table = {name, NULL, 0, g_array_new(false, false, sizeof(TableCell))}};
    while (columns[element->table.width].name)
        element->table.width++;
    element->table.columns = g_memdup2(columns, element->table.width * sizeof *columns);
    g_array_set_clear_func(element->table.cells, cell_clear);
    g_ptr_array_add(document, element);
    return &element->table;
}

void table_text(Table *table, const char *text) {
    g_array_append_val(table->cells, ((TableCell){text_printable(text ? text : ""), NAN, false}));
}

void table_number(Table *table, double number, Phrase text) {
    g_array_append_val(table->cells,
                       ((TableCell){text_printable(isfinite(number) ? text.text : "–"), number, true}));
}

void table_quantity(Table *table, double value, const char *unit) {
    table_number(table, value, quantity(value, unit));
}

void table_count(Table *table, size_t count) {
    table_number(table, (double)count, phrase("%zu", count));
}

void table_range(Table *table, double low, double high, Phrase text) {
    table_number(table, low, text);
    table_number(table, low, text);
    table_number(table, high, text);
}

bool table_shows(const Table *table, size_t column, bool on_screen) {
    Audience audience = table->columns[column].audience;
    if (audience == FOR_PROGRAMS || (audience == FOR_SCREENS && !on_screen))
        return false;
    for (size_t row = 0; row < table_rows(table); row++) {
        const TableCell *cell = table_cell(table, row, column);
        if (cell->is_number ? isfinite(cell->number) : *cell->text != '\0')
            return true;
    }
    return false;
}
