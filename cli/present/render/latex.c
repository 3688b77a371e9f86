// Tables for the booktabs package. Everything else becomes a comment, so the output can be \input as it is.
#include "cli/present/render/document.h"

static void write_escaped(FILE *out, const char *text) {
    static const char *const spellings[][2] = {{"\\", "\\textbackslash{}"},
                                               {"~", "\\textasciitilde{}"},
                                               {"^", "\\textasciicircum{}"},
                                               {"<", "\\textless{}"},
                                               {">", "\\textgreater{}"},
                                               {"|", "\\textbar{}"},
                                               {"[", "{[}"},
                                               {"]", "{]}"},
                                               {"*", "{*}"},
                                               {"−", "$-$"},
                                               {"×", "$\\times$"},
                                               {"±", "$\\pm$"},
                                               {"µ", "$\\mu$"},
                                               {"·", "$\\cdot$"},
                                               {"–", "--"},
                                               {"`", "{}`"},
                                               {"∗", "$^{*}$"},
                                               {"†", "$^\\dagger$"},
                                               {"…", "\\ldots{}"},
                                               {DIGIT_BLANK, "\\hphantom{0}"},
                                               {POINT_BLANK, "\\hphantom{.}"}};
    while (*text) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(spellings) && !g_str_has_prefix(text, spellings[i][0]))
            i++;
        if (i < G_N_ELEMENTS(spellings))
            fputs(spellings[i][1], out);
        else
            fprintf(out, "%s%c%s", strchr("&%$#_{}", *text) ? "\\" : "", *text,
                    g_str_has_prefix(text, "--") ? "{}" : "");
        text += i < G_N_ELEMENTS(spellings) ? strlen(spellings[i][0]) : 1;
    }
}

// After a number, a star is a mark of significance, and is raised.
static void write_cell(FILE *out, const TableEntry *cell) {
    g_autoptr(GString) text = g_string_new(cell->text);
    if (cell->is_number)
        g_string_replace(text, "*", "∗", 0);
    write_escaped(out, text->str);
}

static void write_spans(FILE *out, const Table *table, const bool *shown) {
    g_autoptr(GString) rules = g_string_new("");
    for (size_t column = 0, place = 1; column < table->width; column++) {
        size_t span = shown[column] ? table_span(table, shown, column) : 0;
        fputs(span && place > 1 ? " & " : "", out);
        if (span && table->columns[column].over) {
            fprintf(out, "\\multicolumn{%zu}{c}{", span);
            write_escaped(out, table->columns[column].over);
            fputc('}', out);
            g_string_append_printf(rules, "\\cmidrule(lr){%zu-%zu}", place, place + span - 1);
        }
        place += span;
    }
    fprintf(out, " \\\\\n%s\n", rules->str);
}

static void write_table(FILE *out, const Table *table) {
    g_autofree bool *shown = g_new(bool, table->width);
    fputs("\\begin{tabular}{", out);
    for (size_t column = 0; column < table->width; column++)
        if ((shown[column] = table_shows(table, column, false)))
            fputc(table->columns[column].numeric ? 'r' : 'l', out);
    fputs("}\n\\toprule\n", out);
    if (table_has_spans(table))
        write_spans(out, table, shown);
    for (size_t line = 0; line <= table_rows(table); line++) {
        const char *separator = "";
        for (size_t column = 0; column < table->width; column++) {
            if (!shown[column])
                continue;
            fputs(separator, out);
            if (line)
                write_cell(out, table_entry(table, line - 1, column));
            else
                write_escaped(out, table->columns[column].name);
            separator = " & ";
        }
        bool ruled = line == 0 || (table->closing_rows && line + table->closing_rows == table_rows(table));
        fputs(ruled ? " \\\\\n\\midrule\n" : " \\\\\n", out);
    }
    fputs("\\bottomrule\n\\end{tabular}\n", out);
    if (table->key)
        fprintf(out, "%% For the caption: %s\n", table->key);
    fputc('\n', out);
}

void render_latex(FILE *out, const Document *document) {
    FOR_EACH (Element, element, document) {
        if (!element_is_for_people(element) || element->table.audience == FOR_SCREENS)
            continue;
        if (element->kind == ELEMENT_TABLE)
            write_table(out, &element->table);
        else
            fprintf(out, "%% %s\n", element->text);
    }
}
