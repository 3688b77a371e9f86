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
                                               {"`", "{}`"}};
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

static void write_table(FILE *out, const Table *table) {
    g_autofree bool *shown = g_new(bool, table->width);
    fputs("\\begin{tabular}{", out);
    for (size_t column = 0; column < table->width; column++)
        if ((shown[column] = table_shows(table, column, false)))
            fputc(table->columns[column].numeric ? 'r' : 'l', out);
    fputs("}\n\\toprule\n", out);
    for (size_t line = 0; line <= table_rows(table); line++) {
        const char *separator = "";
        for (size_t column = 0; column < table->width; column++) {
            if (!shown[column])
                continue;
            fputs(separator, out);
            write_escaped(out,
                          line ? table_cell(table, line - 1, column)->text : table->columns[column].name);
            separator = " & ";
        }
        fputs(line ? " \\\\\n" : " \\\\\n\\midrule\n", out);
    }
    fputs("\\bottomrule\n\\end{tabular}\n\n", out);
}

void render_latex(FILE *out, const Document *document) {
    FOR_EACH (Element, element, document) {
        if (element->kind == ELEMENT_TABLE)
            write_table(out, &element->table);
        else
            fprintf(out, "%% %s\n", element->text);
    }
}
