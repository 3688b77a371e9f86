#include "cli/present/render/document.h"

static void write_escaped(FILE *out, const char *text) {
    for (const char *at = text; *at; at++) {
        // An underscore within a word is no emphasis, and names such as llc_mpki read better without the
        // backslash.
        bool within_word = *at == '_' && at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (*at == '<' || *at == '>' || *at == '&')
            fputs(*at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;", out);
        else
            fprintf(out, "%s%c",
                    (strchr("\\`*_[]|~$", *at) && !within_word) ||
                            (at == text && strchr("#-+", *at) && !g_ascii_isdigit(at[1]))
                        ? "\\"
                        : "",
                    *at);
    }
}

static void write_table(FILE *out, const Table *table) {
    g_autofree bool *shown = g_new(bool, table->width);
    for (size_t column = 0; column < table->width; column++)
        shown[column] = table_shows(table, column, true);
    for (size_t line = 0; line < table_rows(table) + 2; line++) {
        for (size_t column = 0; column < table->width; column++) {
            if (!shown[column])
                continue;
            fputs("| ", out);
            const Column *heading = &table->columns[column];
            g_autofree char *text =
                line > 1        ? entry_text(table_entry(table, line - 2, column), "")
                : heading->over ? g_strconcat(heading->over, *heading->name ? ": " : "", heading->name, NULL)
                                : g_strdup(heading->name);
            if (line == 1)
                fputs(heading->numeric ? "---:" : "---", out);
            else
                write_escaped(out, text);
            fputc(' ', out);
        }
        fputs("|\n", out);
    }
    if (table->key) {
        fputc('\n', out);
        write_escaped(out, table->key);
        fputc('\n', out);
    }
}

void render_markdown(FILE *out, const Document *document) {
    const Element *last = NULL;
    FOR_EACH (Element, element, document) {
        if (!element_is_for_people(element))
            continue;
        if (last && !(last->kind == element->kind &&
                      (element->kind == ELEMENT_ITEM || element->kind == ELEMENT_CODE)))
            fputc('\n', out);
        last = element;
        if (element->kind == ELEMENT_TABLE) {
            write_table(out, &element->table);
        } else if (element->kind == ELEMENT_CODE) {
            fprintf(out, "    %s\n", element->text);
        } else {
            const char *bold = element->kind == ELEMENT_NOTE && element->tone != TONE_PLAIN ? "**" : "";
            fputs(element->kind == ELEMENT_HEADING ? "## "
                  : element->kind == ELEMENT_ITEM  ? "- "
                                                   : bold,
                  out);
            write_escaped(out, element->text);
            fprintf(out, "%s\n", bold);
        }
    }
}
