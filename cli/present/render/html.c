#include "cli/present/render/document.h"

static void write_element(FILE *out, const char *tag, const char *attributes, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    fprintf(out, "<%s%s>%s</%s>", tag, attributes, escaped, tag);
}

static void write_spans(FILE *out, const Table *table, const bool *shown) {
    fputs("<tr>", out);
    for (size_t column = 0; column < table->width; column++) {
        size_t span = shown[column] ? table_span(table, shown, column) : 0;
        const char *over = table->columns[column].over;
        if (span)
            write_element(out, over ? "th" : "td",
                          over ? phrase(" class=\"span\" colspan=\"%zu\"", span).text : "", over ? over : "");
    }
    fputs("</tr>\n", out);
}

static void write_table(FILE *out, const Table *table) {
    g_autofree bool *shown = g_new(bool, table->width);
    for (size_t column = 0; column < table->width; column++)
        shown[column] = table_shows(table, column, true);
    fputs("<div class=\"table\"><table>\n<thead>", out);
    if (table_has_spans(table))
        write_spans(out, table, shown);
    for (size_t line = 0; line <= table_rows(table); line++) {
        fputs(table->closing_rows && line + table->closing_rows > table_rows(table) ? "<tr class=\"closing\">"
                                                                                    : "<tr>",
              out);
        for (size_t column = 0; column < table->width; column++) {
            g_autofree char *text = line ? cell_text(table_cell(table, line - 1, column), "")
                                         : g_strdup(table->columns[column].name);
            if (shown[column])
                write_element(out, line ? "td" : "th",
                              table->columns[column].numeric ? " class=\"number\"" : "", text);
        }
        fputs(line ? "</tr>\n" : "</tr></thead>\n", out);
    }
    fputs("</table></div>", out);
    if (table->key)
        write_element(out, "p", " class=\"key\"", table->key);
}

void render_html(FILE *out, const Document *document) {
    static const char *const tags[] = {
        [ELEMENT_HEADING] = "h2", [ELEMENT_NOTE] = "p", [ELEMENT_ITEM] = "li", [ELEMENT_CODE] = "pre"};
    static const char *const tones[] = {"", " class=\"answer\"", " class=\"answer alert\""};
    bool in_list = false;
    FOR_EACH (Element, element, document) {
        if (!element_is_for_people(element))
            continue;
        if (in_list != (element->kind == ELEMENT_ITEM))
            fputs(in_list ? "</ul>\n" : "<ul>\n", out);
        in_list = element->kind == ELEMENT_ITEM;
        if (element->kind == ELEMENT_TABLE)
            write_table(out, &element->table);
        else if (element->kind == ELEMENT_MARKUP)
            fputs(element->text, out);
        else
            write_element(out, tags[element->kind], tones[element->tone], element->text);
        fputc('\n', out);
    }
    fputs(in_list ? "</ul>\n" : "", out);
}
