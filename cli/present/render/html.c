#include "cli/present/render/document.h"

#include <stdlib.h>

static void write_element(FILE *out, const char *tag, const char *attributes, const char *text) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    fprintf(out, "<%s%s>%s</%s>", tag, attributes, escaped, tag);
}

// A line must not break at a flag's own hyphens.
static void write_command(FILE *out, const char *command) {
    g_auto(GStrv) words = g_strsplit(command, " ", -1);
    fputs("<code class=\"command\">", out);
    for (char **word = words; *word; word++) {
        g_autofree char *escaped = g_markup_escape_text(*word, -1);
        fprintf(out, strchr(*word, '-') ? "%s<span>%s</span>" : "%s%s", word > words ? " " : "", escaped);
    }
    fputs("</code>", out);
}

// Sets flags as code, and a command that ends the sentence on a line of its own.
static void write_prose(FILE *out, const char *text) {
    static GRegex *code;
    if (!code)
        code = g_regex_new("(?<=: )(perf stat|pcm|bwlens) [^;]*$|(?<![^ ('])--[a-z][a-z_-]*", G_REGEX_RAW, 0,
                           NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int done = 0, start = 0, end = 0;
    for (g_regex_match(code, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        g_autofree char *before = g_markup_escape_text(text + done, start - done);
        fputs(before, out);
        if (text[start] == '-')
            fprintf(out, "<code>%.*s</code>", end - start, text + start);
        else
            write_command(out, text + start);
        done = end;
    }
    g_autofree char *rest = g_markup_escape_text(text + done, -1);
    fputs(rest, out);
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

// On paper a name may stand once for several rows; a row that is copied or sorted needs its own.
static void write_row(FILE *out, const Table *table, const bool *shown, size_t row, const char **above) {
    bool closing = row + table->closing_rows >= table_rows(table), leading = !closing;
    fputs(closing ? "<tr class=\"closing\">" : "<tr>", out);
    for (size_t column = 0; column < table->width; column++) {
        const TableEntry *cell = table_entry(table, row, column);
        g_autofree char *text = shown[column] ? entry_text(cell, "") : NULL;
        if (!text)
            continue;
        leading &= !*text && above[column];
        above[column] = leading ? above[column] : cell->text;
        g_autoptr(GString) attributes =
            g_string_new(table->columns[column].numeric ? " class=\"number\"" : "");
        if (leading)
            g_string_assign(attributes, " class=\"again\"");
        // The page sorts by this, unless the text is that number already.
        Phrase value = phrase("%.7g", cell->number);
        if (cell->is_number && isfinite(cell->number) && g_strcmp0(value.text, text) != 0)
            g_string_append_printf(attributes, " data-value=\"%s\"", value.text);
        if (cell->cell)
            g_string_append_printf(attributes, " data-cell=\"%zu\"", cell->cell - 1);
        write_element(out, "td", attributes->str, leading ? above[column] : text);
    }
    fputs("</tr>\n", out);
}

// The link holds the data, so it works without JavaScript.
static void write_csv_link(FILE *out, const Document *document, const Element *element) {
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    FOR_EACH (Element, other, document)
        if (element->table.audience == FOR_PEOPLE
                ? other->kind == ELEMENT_TABLE && g_str_equal(other->table.name, element->table.name)
                : other == element)
            g_ptr_array_add(own, other);
    if (element->table.audience == FOR_SCREENS)
        return;
    char *csv = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&csv, &length);
    if (!stream)
        return;
    render_csv(stream, own);
    fclose(stream);
    g_autofree char *escaped = g_uri_escape_string(csv, ",@/=+", false);
    free(csv);
    fprintf(out,
            "<p class=\"tools\"><a download=\"%s.csv\" href=\"data:text/csv;charset=utf-8,%s\">Save in base "
            "units, as CSV</a></p>",
            element->table.name, escaped);
}

static void write_table(FILE *out, const Table *table) {
    g_autofree bool *shown = g_new(bool, table->width);
    g_autofree const char **above = g_new0(const char *, table->width);
    for (size_t column = 0; column < table->width; column++)
        shown[column] = table_shows(table, column, true);
    fprintf(out,
            "<div class=\"table\" role=\"region\" aria-label=\"Table of %s\" tabindex=\"0\"><table>\n<thead>",
            table->name);
    if (table_has_spans(table))
        write_spans(out, table, shown);
    fputs("<tr>", out);
    for (size_t column = 0; column < table->width; column++)
        if (shown[column])
            write_element(out, "th", table->columns[column].numeric ? " class=\"number\"" : "",
                          table->columns[column].name);
    fputs("</tr></thead>\n", out);
    for (size_t row = 0; row < table_rows(table); row++)
        write_row(out, table, shown, row, above);
    fputs("</table></div>", out);
    if (table->key)
        write_element(out, "p", " class=\"key\"", table->key);
}

void render_html(FILE *out, const Document *document) {
    static const char *const tags[] = {
        [ELEMENT_HEADING] = "h2", [ELEMENT_NOTE] = "p", [ELEMENT_ITEM] = "li", [ELEMENT_CODE] = "p"};
    static const char *const tones[] = {"", " class=\"answer\"", " class=\"answer alert\""};
    bool in_list = false;
    FOR_EACH (Element, element, document) {
        if (!element_is_for_people(element))
            continue;
        if (in_list != (element->kind == ELEMENT_ITEM))
            fputs(in_list ? "</ul>\n" : "<ul>\n", out);
        in_list = element->kind == ELEMENT_ITEM;
        if (element->kind == ELEMENT_TABLE) {
            write_table(out, &element->table);
            write_csv_link(out, document, element);
        } else if (element->kind == ELEMENT_MARKUP) {
            fputs(element->text, out);
        } else {
            g_autofree char *figure = element->figure
                                          ? g_markup_printf_escaped(" data-figure=\"%s\"", element->figure)
                                          : g_strdup("");
            fprintf(out, "<%s%s%s%s>", tags[element->kind], tones[element->tone],
                    element->cell ? phrase(" data-about=\"%zu\"", element->cell - 1).text : "", figure);
            (element->kind == ELEMENT_CODE ? write_command : write_prose)(out, element->text);
            fprintf(out, "</%s>", tags[element->kind]);
        }
        fputc('\n', out);
    }
    fputs(in_list ? "</ul>\n" : "", out);
}
