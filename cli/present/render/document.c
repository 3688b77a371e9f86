#include "cli/present/render/document.h"

#include "ingest/base/text.h"

static void cell_clear(void *data) {
    g_free(((TableEntry *)data)->text);
}

static void element_free(void *data) {
    Element *element = data;
    if (element->table.cells) {
        g_array_unref(element->table.cells);
        g_string_chunk_free(element->table.texts);
    }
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

void document_answer(Document *document, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    bool first = true;
    FOR_EACH (Element, element, document)
        first &= element->tone != TONE_ANSWER;
    document_add(document, first ? ELEMENT_NOTE : ELEMENT_ITEM, first ? TONE_ANSWER : TONE_PLAIN, "%s", text);
}

void document_insert(Document *document, size_t place, Document *part) {
    while (part->len)
        g_ptr_array_insert(document, (int)place, g_ptr_array_steal_index(part, part->len - 1));
    g_ptr_array_unref(part);
}

void document_point_to(Document *document, size_t cell) {
    ((Element *)document->pdata[document->len - 1])->cell = cell + 1;
}

void document_point_into(Document *document, size_t cell, const char *figure) {
    document_point_to(document, cell);
    ((Element *)document->pdata[document->len - 1])->figure = g_intern_string(figure);
}

void document_items(Document *document, const GPtrArray *sentences) {
    FOR_EACH (char, sentence, sentences)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", sentence);
}

static const char *keep(Table *table, const char *text) {
    g_autofree char *printable = text ? text_printable(text) : NULL;
    return text ? g_string_chunk_insert_const(table->texts, printable) : NULL;
}

void table_set_key(Table *table, const char *key) {
    table->key = keep(table, key);
}

Table *document_table(Document *document, const char *name, const Column *columns) {
    Element *element = g_new(Element, 1);
    *element = (Element){.kind = ELEMENT_TABLE,
                         .table = {name, NULL, 0, g_array_new(false, false, sizeof(TableEntry))}};
    while (columns[element->table.width].name)
        element->table.width++;
    element->table.columns = g_memdup2(columns, element->table.width * sizeof *columns);
    g_array_set_clear_func(element->table.cells, cell_clear);
    element->table.texts = g_string_chunk_new(256);
    for (size_t i = 0; i < element->table.width; i++) {
        element->table.columns[i].name = keep(&element->table, columns[i].name);
        element->table.columns[i].over = keep(&element->table, columns[i].over);
    }
    g_ptr_array_add(document, element);
    return &element->table;
}

void table_add_constant(Table *table, const char *name, const char *text) {
    for (size_t row = table_rows(table); row > 0; row--) {
        TableEntry entry = {.text = text_printable(text), .number = NAN};
        g_array_insert_val(table->cells, (guint)(row * table->width), entry);
    }
    table->columns = g_renew(Column, table->columns, table->width + 1);
    table->columns[table->width++] = (Column){.name = keep(table, name), .audience = FOR_PROGRAMS};
}

Table *document_first_for_programs(const Document *document) {
    FOR_EACH (Element, element, document)
        if (element->kind == ELEMENT_TABLE &&
            (element->table.audience == FOR_ALL || element->table.audience == FOR_PROGRAMS))
            return &element->table;
    return NULL;
}

void table_text(Table *table, const char *text) {
    g_array_append_val(table->cells, ((TableEntry){text_printable(text ? text : ""), NAN, false}));
}

void table_number(Table *table, double number, Phrase text) {
    g_array_append_val(table->cells,
                       ((TableEntry){text_printable(isfinite(number) ? text.text : "–"), number, true}));
}

void table_quantity(Table *table, double value, const char *unit) {
    table_number(table, value, quantity(value, unit));
}

void table_count(Table *table, size_t count) {
    table_number(table, (double)count, phrase("%zu", count));
}

void table_own_entry(Table *table, size_t cell) {
    g_array_index(table->cells, TableEntry, table->cells->len - 1).cell = cell + 1;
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
        const TableEntry *cell = table_entry(table, row, column);
        if (cell->is_number ? isfinite(cell->number) : *cell->text != '\0')
            return true;
    }
    return false;
}

size_t table_span(const Table *table, const bool *shown, size_t column) {
    const char *over = table->columns[column].over;
    size_t span = 0, before = column;
    while (before > 0 && !shown[before - 1])
        before--;
    if (!over)
        return 1;
    if (before > 0 && table->columns[before - 1].over == over)
        return 0;
    for (; column < table->width && (!shown[column] || table->columns[column].over == over); column++)
        span += shown[column];
    return span;
}

bool table_has_spans(const Table *table) {
    for (size_t column = 0; column < table->width; column++)
        if (table->columns[column].over)
            return true;
    return false;
}

char *entry_text(const TableEntry *cell, const char *blank) {
    GString *text = g_string_new(cell->text);
    if (cell->is_number) {
        g_string_replace(text, DIGIT_BLANK, blank, 0);
        g_string_replace(text, POINT_BLANK, blank, 0);
    }
    return g_string_free(text, false);
}

Document *document_of_joined_tables(const Document *document, const char *name) {
    Document *result = document_new();
    Table *joined = NULL;
    FOR_EACH (Element, element, document) {
        const Table *table = &element->table;
        if (element->kind != ELEMENT_TABLE || !text_equal(table->name, name))
            continue;
        if (!joined) {
            g_autofree Column *columns = g_new0(Column, table->width + 1);
            memcpy(columns, table->columns, table->width * sizeof *columns);
            columns[0].audience = FOR_ALL;
            joined = document_table(result, table->name, columns);
        }
        for (size_t i = 0; i < table->cells->len; i++) {
            TableEntry cell = g_array_index(table->cells, TableEntry, i);
            cell.text = g_strdup(cell.text);
            g_array_append_val(joined->cells, cell);
        }
    }
    return result;
}

void document_relabel(Document *document, GHashTable *labels) {
    FOR_EACH (Element, element, document) {
        Table *table = &element->table;
        // A table for people alone is laid out with its labels.
        if (!labels || element->kind != ELEMENT_TABLE || table->audience == FOR_PEOPLE)
            continue;
        for (size_t i = 0; i < table->width; i++)
            if (g_hash_table_contains(labels, table->columns[i].name))
                table->columns[i].name = keep(table, g_hash_table_lookup(labels, table->columns[i].name));
        for (size_t i = 0; i < table->cells->len; i++) {
            TableEntry *cell = &g_array_index(table->cells, TableEntry, i);
            const char *label = cell->is_number ? NULL : g_hash_table_lookup(labels, cell->text);
            if (!label)
                continue;
            g_free(cell->text);
            cell->text = text_printable(label);
        }
    }
}
