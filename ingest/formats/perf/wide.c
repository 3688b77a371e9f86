#include "ingest/formats/perf/wide.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"
#include "ingest/read/cells.h"

#define PREFIX_LABELS "#|time|cpu|cpus|ctrs|socket|die|core|node|cache|cluster|comm-pid|"

static bool has_metric_label(const char *line) {
    return strstr(line, "per cycle") || strstr(line, "_per_cycle") || strstr(line, "frontend bound") ||
           strstr(line, "CPUs utilized") || (strchr(line, '%') && strstr(line, "tma_")) ||
           (strstr(line, "B/s") && strstr(line, "_bandwidth"));
}

// A label is a known phrase, or a name with perhaps a unit before it; long ones stand only one blank apart.
static char **text_labels(const char *line) {
    g_autoptr(GRegex) label = g_regex_new(
        "insns? per cycle|stalled cycles per insn|bad speculation|\\w+end (bound|cycles idle)|CPUs utilized|"
        "(\\S+ )?of all( \\S+)*? (branches|refs|hits|accesses)|((%|\\w*B/s\\w*) +)?\\S+",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *labels = g_ptr_array_new();
    for (g_regex_match(label, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(labels, g_match_info_fetch(match, 0));
    g_ptr_array_add(labels, NULL);
    return (char **)g_ptr_array_free(labels, false);
}

// An ordinary row carries the same labels, beside its numbers or what stands for them.
static bool has_number(const char *line) {
    if (strstr(line, "<not") || strstr(line, "nan ") || strstr(line, "nan,"))
        return true;
    for (const char *at = line; *at; at++)
        if (g_ascii_isdigit(*at) && (at == line || !(g_ascii_isalnum(at[-1]) || at[-1] == '_')))
            return true;
    return false;
}

bool wide_take_heading(WideTable *table, const char *line) {
    if (has_number(line) || !has_metric_label(line) || strstr(line, "perf ") || strchr(line, '{') ||
        strlen(line) > 16384)
        return false;
    char separator = cells_guess_separator(line);
    if (!strchr(line, separator))
        separator = '\0';
    // Some releases part the leading labels by commas, whatever the separator.
    g_autofree char *uniform = g_strdelimit(g_strdup(line), ",;\t|", ',');
    for (const char *other = ";\t|"; *other; other++)
        if (strchr(line, *other))
            separator = *other;
    g_auto(GStrv) cells = separator ? cells_copy(uniform, ',') : text_labels(line);
    char **first = cells;

    while (*first && text_is_one_of(*first, PREFIX_LABELS))
        first++;
    g_strfreev(table->labels);
    *table = (WideTable){g_strdupv(first), separator};
    for (size_t count = g_strv_length(table->labels); count && *table->labels[count - 1] == '\0'; count--)
        g_clear_pointer(&table->labels[count - 1], g_free);
    return true;
}

// "MB/s  memory_bandwidth_read" names its unit; the shares of --topdown do not.
static void add_figure(GArray *rows, const PerfRow *head, const char *label, const char *cell) {
    PerfRow row = *head;
    g_autofree char *number = g_strndup(cell, strcspn(cell, "%"));
    g_autofree char *unit = g_strndup(label, strcspn(label, " "));
    bool names_unit = strchr(label, ' ') && unit_parse(unit).known;
    bool share =
        strchr(cell, '%') || text_is_one_of(label, "retiring|bad speculation|frontend bound|backend bound");
    if (!*label || !g_utf8_validate(label, -1, NULL) || !number_parse_ungrouped(number, &row.value))
        return;
    g_strlcpy(row.unit, names_unit ? unit : share ? "%" : "ratio", sizeof row.unit);
    g_strlcpy(row.event, text_skip_blanks(names_unit ? label + strlen(unit) : label), sizeof row.event);
    if (text_is_one_of(row.event, "frontend bound|backend bound"))
        g_strdelimit(row.event, " ", '_');
    row.closed = true;
    // With -A, each memory controller has a column under the same label.
    for (size_t i = 0; strstr(row.unit, "B/s") && i < rows->len; i++) {
        if (g_str_equal(g_array_index(rows, PerfRow, i).event, row.event)) {
            g_array_index(rows, PerfRow, i).value += row.value;
            return;
        }
    }
    g_array_append_val(rows, row);
}

static void parse_object(const char *line, GArray *rows) {
    PerfRow head;
    char key[64], value[256];
    if (!has_metric_label(line) || perf_parse_json(line, &head) != ROW_FOREIGN)
        return;
    for (const char *cursor = line; perf_json_next(&cursor, key, value);)
        if (!text_is_one_of(key, PREFIX_LABELS "interval|aggregate-number|counters|thread"))
            add_figure(rows, &head, key, value);
}

static void parse_cells(const WideTable *table, char **cells, size_t count, GArray *rows) {
    PerfRow head;
    perf_row_init(&head);
    size_t at = 0, labels = g_strv_length(table->labels);
    head.stamped = count > labels && perf_scan_stamp(cells[0], &head.stamp);
    at += head.stamped;
    if (at + labels < count && g_ascii_isalpha(*cells[at])) {
        g_strlcpy(head.scope, cells[at++], sizeof head.scope);
        Level level = perf_scope(head.scope).level;
        at += level != LEVEL_PROCESS && !g_str_has_prefix(head.scope, "CPU");
    }
    while (count > at + labels && *cells[count - 1] == '\0')
        count--;
    for (size_t i = 0; count == at + labels && i < labels; i++)
        add_figure(rows, &head, table->labels[i], cells[at + i]);
}

GArray *wide_parse_row(const WideTable *table, const char *line) {
    bool is_object = strchr(line, '{') != NULL;
    if (!table->labels && !is_object)
        return NULL;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(PerfRow));
    if (is_object) {
        parse_object(line, rows);
    } else if (table->separator) {
        g_auto(GStrv) cells = cells_copy(line, table->separator);
        parse_cells(table, cells, g_strv_length(cells), rows);
    } else {
        g_autofree char *scratch = g_strdup(line);
        char *words[256];
        size_t count = text_words(scratch, words, G_N_ELEMENTS(words));
        if (count <= G_N_ELEMENTS(words))
            parse_cells(table, words, count, rows);
    }
    return rows->len ? g_steal_pointer(&rows) : NULL;
}
