// Tables for the booktabs package. Everything else becomes a comment, so the output can be \input as it is.
#include "cli/present/render/document.h"

// In points: the gap beside a column by LaTeX's default and in a tight table, and the size of the text around
// it.
#define USUAL_GAP 6
#define TIGHT_GAP 3
#define BODY_SIZE 10

// Which columns of a table one tabular has, and how it is set.
typedef struct {
    const Table *table;
    bool *shown;
    double size, gap;
    double widest; // a column of text that is wider is wrapped
} Setting;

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

// In ems of Computer Modern, which is wider than the Times of most venues. It errs on the wide side.
static double width_of_text(const char *text) {
    double width = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        if (strchr(" .,:;'[]ijlf!", *at))
            width += 0.35;
        else if (strchr("mwMW%", *at))
            width += 0.98;
        else if (g_ascii_isupper(*at) || strchr("+=<>&#@", *at) || (*at & 0x80))
            width += 0.83;
        else
            width += 0.55;
    }
    return width;
}

// Without its gaps.
static double natural_width(const Setting *setting, size_t column) {
    const Table *table = setting->table;
    double width = width_of_text(table->columns[column].name);
    for (size_t row = 0; row < table_rows(table); row++)
        width = fmax(width, width_of_text(table_entry(table, row, column)->text));
    return width * setting->size;
}

static bool is_wrapped(const Setting *setting, size_t column) {
    return natural_width(setting, column) > setting->widest;
}

static double width_of_tabular(const Setting *setting) {
    const Table *table = setting->table;
    double width = 0;
    for (size_t column = 0; column < table->width; column++) {
        size_t span = setting->shown[column] ? table_span(table, setting->shown, column) : 0;
        const char *over = table->columns[column].over;
        double own = 0;
        for (size_t next = column, left = span; left > 0; left -= setting->shown[next++])
            own += setting->shown[next]
                       ? fmin(natural_width(setting, next), setting->widest) + 2 * setting->gap
                       : 0;
        double heading = over && span ? width_of_text(over) * setting->size : 0;
        heading = span == 1 ? fmin(heading, setting->widest) : heading;
        width += heading > 0 ? fmax(own, heading + 2 * setting->gap) : own;
    }
    return width;
}

// After a number, a star is a mark of significance, and is raised. In a wrapped column, a long name may
// break.
static void write_cell(FILE *out, const char *plain, bool is_number, bool wrapped) {
    g_autoptr(GString) text = g_string_new(plain);
    if (is_number)
        g_string_replace(text, "*", "∗", 0);
    if (!wrapped) {
        write_escaped(out, text->str);
        return;
    }
    fputs("{\\raggedright ", out);
    size_t unbroken = 0;
    for (const char *at = text->str; *at; at = g_utf8_next_char(at)) {
        g_autofree char *letter = g_strndup(at, (size_t)(g_utf8_next_char(at) - at));
        write_escaped(out, letter);
        unbroken = *at == ' ' ? 0 : unbroken + 1;
        if (strchr("_/", *at) || unbroken >= 10) {
            fputs("\\allowbreak{}", out);
            unbroken = 0;
        } else if (*at == '-') {
            fputs("{}", out);
        }
    }
    fputs("\\par}", out);
}

static void write_spans(FILE *out, const Setting *setting) {
    const Table *table = setting->table;
    const bool *shown = setting->shown;
    g_autoptr(GString) rules = g_string_new("");
    for (size_t column = 0, place = 1; column < table->width; column++) {
        size_t span = shown[column] ? table_span(table, shown, column) : 0;
        fputs(span && place > 1 ? " & " : "", out);
        if (span && table->columns[column].over) {
            bool wrapped =
                width_of_text(table->columns[column].over) * setting->size > setting->widest && span == 1;
            fprintf(out, "\\multicolumn{%zu}{%s}{", span,
                    wrapped ? phrase("p{%.0fpt}", setting->widest).text : "c");
            write_cell(out, table->columns[column].over, false, wrapped);
            fputc('}', out);
            g_string_append_printf(rules, "\\cmidrule(lr){%zu-%zu}", place, place + span - 1);
        }
        place += span;
    }
    fprintf(out, " \\\\\n%s\n", rules->str);
}

static void write_tabular(FILE *out, const Setting *setting) {
    const Table *table = setting->table;
    g_autofree bool *wrapped = g_new0(bool, table->width);
    fputs("\\begin{tabular}{", out);
    for (size_t column = 0; column < table->width; column++) {
        wrapped[column] = setting->shown[column] && is_wrapped(setting, column);
        if (wrapped[column])
            fprintf(out, "p{%.0fpt}", floor(setting->widest));
        else if (setting->shown[column])
            fputc(table->columns[column].numeric ? 'r' : 'l', out);
    }
    fputs("}\n\\toprule\n", out);
    if (table_has_spans(table))
        write_spans(out, setting);
    for (size_t line = 0; line <= table_rows(table); line++) {
        const char *separator = "";
        for (size_t column = 0; column < table->width; column++) {
            if (!setting->shown[column])
                continue;
            const TableEntry *entry = line ? table_entry(table, line - 1, column) : NULL;
            fputs(separator, out);
            write_cell(out, entry ? entry->text : table->columns[column].name, entry && entry->is_number,
                       wrapped[column]);
            separator = " & ";
        }
        bool ruled = line == 0 || (table->closing_rows && line + table->closing_rows == table_rows(table));
        fputs(ruled ? " \\\\\n\\midrule\n" : " \\\\\n", out);
    }
    fputs("\\bottomrule\n\\end{tabular}\n", out);
}

// Several tabulars under each other. Each repeats the first columns, which tell the rows apart.
static void write_in_parts(FILE *out, Setting *setting, double width) {
    const Table *table = setting->table;
    g_autofree bool *all = g_memdup2(setting->shown, table->width * sizeof *all);
    size_t first = 0, keys = 0;
    while (first < table->width && (keys == 0 || !all[first] || (!table->columns[first].numeric && keys < 2)))
        keys += all[first++];
    setting->widest = fmin(setting->widest, width / ((double)keys + 1) - 2 * setting->gap);
    for (size_t next = first, parts = 0; parts == 0 || next < table->width; parts++) {
        for (size_t column = first; column < table->width; column++)
            setting->shown[column] = false;
        for (size_t taken = 0; next < table->width; taken += all[next++]) {
            setting->shown[next] = all[next];
            if (all[next] && taken > 0 && width_of_tabular(setting) > width) {
                setting->shown[next] = false;
                break;
            }
        }
        fputs(parts ? "\\par\\medskip\\noindent\n" : "", out);
        write_tabular(out, setting);
    }
}

static void write_table(FILE *out, const Table *table, double width, bool may_split) {
    g_autofree bool *shown = g_new0(bool, table->width);
    for (size_t column = 0; column < table->width; column++)
        shown[column] = table_shows(table, column, false);
    Setting setting = {
        .table = table, .shown = shown, .size = BODY_SIZE, .gap = USUAL_GAP, .widest = INFINITY};
    if (width_of_tabular(&setting) <= width) {
        write_tabular(out, &setting);
    } else {
        // The letters of \footnotesize are as wide as this. Smaller ones are not for reading.
        setting.size = 8.5;
        setting.gap = TIGHT_GAP;
        fprintf(out, "\\begingroup\\footnotesize\\setlength{\\tabcolsep}{%dpt}%%\n", TIGHT_GAP);
        bool fits = width_of_tabular(&setting) <= width;
        if (!fits && !may_split)
            fputs("% This table may be wider than a column. With --style, bwlens splits it to fit.\n", out);
        if (fits || !may_split)
            write_tabular(out, &setting);
        else
            write_in_parts(out, &setting, width);
        fputs("\\endgroup\n", out);
    }
    if (table->key)
        fprintf(out, "%% For the caption: %s\n", table->key);
    fputc('\n', out);
}

void render_latex(FILE *out, const Document *document, double width, bool may_split) {
    FOR_EACH (Element, element, document) {
        if (!element_is_for_people(element) || element->table.audience == FOR_SCREENS)
            continue;
        if (element->kind == ELEMENT_TABLE)
            write_table(out, &element->table, width, may_split);
        else
            fprintf(out, "%% %s\n", element->text);
    }
}
