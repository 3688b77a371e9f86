#include "ingest/formats/perf/wide.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"
#include "ingest/read/fields.h"

#define LABEL_WIDTH 20
#define PREFIX_LABELS "#|time|cpu|cpus|ctrs|socket|die|core|node|cache|cluster|comm-pid|"

static bool has_metric_label(const char *line) {
    return strstr(line, "per cycle") || strstr(line, "_per_cycle") || text_has(line, "frontend bound") ||
           strstr(line, "CPUs utilized") || strstr(line, "CPUs_utilized") ||
           (strchr(line, '%') &&
            (strstr(line, "tma_") || strstr(line, "end_bound") || strstr(line, "umc_"))) ||
           (strstr(line, "percent of") && strstr(line, "end_bound")) || strstr(line, "tma_info_") ||
           strstr(line, "_die_to_dram") ||
           (strstr(line, "B/s") && (strstr(line, "_bandwidth") || strstr(line, "_bw"))) ||
           text_has(line, "dram_bw_use") || strstr(line, "per_instr");
}

// A label is a known phrase, or a name with perhaps a unit two blanks before it; long ones stand only one
// blank apart. Labels are padded on the left, so a word that ends too soon to be one is a unit.
static char **text_labels(const char *line) {
    g_autoptr(GRegex) label = g_regex_new(
        "insns? per cycle|stalled cycles per insn|\\w+end cycles idle|CPUs utilized|"
        "(?i:bad speculation|(\\w+end|memory|core) bound|(heavy|light) operations|branch mispredict|"
        "machine clears|fetch (latency|bandwidth))|"
        "(\\S+ )?of all( \\S+)*? (branches|refs|hits|accesses)|"
        "((%|%slots|\\w*B/s\\w*|per_\\w+|(percent|%) of \\w+) +|(per( "
        "\\w+){1,2}|MPKI|CPUs|GHz|instructions|\\w+/sec)  (?! ))?\\S+",
        G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *labels = g_ptr_array_new();
    int last_end = -1, unit_start = -1;
    for (g_regex_match(label, line, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0, end = 0;
        g_match_info_fetch_pos(match, 0, &start, &end);
        char *text = g_strndup(line + (unit_start < 0 ? start : unit_start),
                               (size_t)(end - (unit_start < 0 ? start : unit_start)));
        bool is_unit = end - last_end <= LABEL_WIDTH && strspn(line + end, " ") == 2 && line[end + 2] &&
                       !strchr(text, ' ') && !text_is_one_of(text, PREFIX_LABELS "retiring");
        unit_start = is_unit ? start : -1;
        last_end = is_unit ? last_end : end;
        if (is_unit)
            g_free(text);
        else
            g_ptr_array_add(labels, text);
    }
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
    char separator = fields_guess_separator(line);
    if (!strchr(line, separator))
        separator = '\0';
    // Some releases part the leading labels by commas, whatever the separator.
    g_autofree char *uniform = g_strdelimit(g_strdup(line), ",;\t|", ',');
    for (const char *other = ";\t|"; *other; other++)
        if (strchr(line, *other))
            separator = *other;
    g_auto(GStrv) cells = separator ? fields_copy(uniform, ',') : text_labels(line);
    char **first = cells;

    while (*first && text_is_one_of(*first, PREFIX_LABELS))
        first++;
    g_strfreev(table->labels);
    *table = (WideTable){.labels = g_strdupv(first),
                         .separator = separator,
                         .stamped = text_is_one_of(*cells ? *cells : "", "#|time")};
    for (size_t count = g_strv_length(table->labels); count && *table->labels[count - 1] == '\0'; count--)
        g_clear_pointer(&table->labels[count - 1], g_free);
    return true;
}

// Intel's metrics of bandwidth use and of GFLOP/s print no unit.
static const char *unprinted_unit(const char *label, const char *cell) {
    if (strchr(cell, '%') || *label == '%' || text_after(label, "percent of") ||
        text_is_one_of(label,
                       "retiring|bad speculation|frontend bound|backend bound|memory bound|core bound"))
        return "%";
    if (text_has(label, "_bw_use") || text_has(label, "pmm_read_bw") || text_has(label, "pmm_write_bw"))
        return "GB/s";
    return text_has(label, "_gflops") ? "GFLOP/s" : "ratio";
}

// "MB/s  memory_bandwidth_read" names its unit; the shares of --topdown do not. False if the cell is no
// figure.
static bool add_figure(GArray *rows, const PerfRow *head, const char *label, const char *cell) {
    PerfRow row = *head;
    g_autofree char *number = g_strndup(cell, strcspn(cell, "%"));
    const char *gap = strstr(label, "  ");
    g_autofree char *unit = g_strndup(label, gap ? (size_t)(gap - label) : strcspn(label, " "));
    bool known = strchr(label, ' ') && unit_parse(unit).known;
    if (!*label || !g_utf8_validate(label, -1, NULL) || !number_parse_ungrouped(number, &row.value))
        return text_is_one_of(number, "|nan|-nan|inf|-inf|none");
    g_strlcpy(row.unit, known ? unit : unprinted_unit(label, cell), sizeof row.unit);
    g_strlcpy(row.event,
              text_skip_blanks(known || gap || (text_after(label, "per_") && strchr(label, ' '))
                                   ? label + strlen(unit)
                                   : label),
              sizeof row.event);
    if (text_is_one_of(row.event, "frontend bound|backend bound"))
        g_strdelimit(row.event, " ", '_');
    row.closed = true;
    // With -A, each memory controller has a column under the same label.
    for (size_t i = 0; strstr(row.unit, "B/s") && i < rows->len; i++) {
        if (g_str_equal(g_array_index(rows, PerfRow, i).event, row.event)) {
            g_array_index(rows, PerfRow, i).value += row.value;
            return true;
        }
    }
    g_array_append_val(rows, row);
    return true;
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
    head.stamped = count > 0 && perf_scan_stamp(cells[0], &head.stamp);
    at += head.stamped;
    if (at + labels < count && g_ascii_isalpha(*cells[at])) {
        g_strlcpy(head.scope, cells[at++], sizeof head.scope);
        ScopeKind kind = perf_scope(head.scope).kind;
        at += kind != SCOPE_PROCESS && !g_str_has_prefix(head.scope, "CPU");
    }
    while (count > at + labels && *cells[count - 1] == '\0')
        count--;
    bool whole = count == at + labels;
    for (size_t i = 0; whole && i < labels; i++)
        whole = add_figure(rows, &head, table->labels[i], cells[at + i]);
    if (!whole)
        g_array_set_size(rows, 0);
}

GArray *wide_parse_row(const WideTable *table, const char *line) {
    bool is_object = strchr(line, '{') != NULL;
    if (!table->labels && !is_object)
        return NULL;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(PerfRow));
    if (is_object) {
        parse_object(line, rows);
    } else if (table->separator) {
        g_auto(GStrv) cells = fields_copy(line, table->separator);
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
