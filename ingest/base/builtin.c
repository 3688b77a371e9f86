#include "ingest/base/builtin.h"

GPtrArray *table_parse(const char *text, size_t columns) {
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) lines = g_strsplit(g_str_has_prefix(text, "\xEF\xBB\xBF") ? text + 3 : text, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (*g_strchomp(*line) == '\0' || **line == '#')
            continue;
        g_auto(GStrv) cells = g_strsplit(*line, "\t", -1);
        char **row = g_new0(char *, columns + 1);
        for (size_t i = 0, count = g_strv_length(cells); i < columns; i++)
            row[i] = g_strdup(i < count && !g_str_equal(g_strstrip(cells[i]), "-") ? cells[i] : "");
        g_ptr_array_add(rows, row);
    }
    return rows;
}

GPtrArray *builtin_table(const char *name, size_t columns) {
    GPtrArray *rows = table_parse(builtin_file(name), columns);
    g_ptr_array_remove_index(rows, 0);
    return rows;
}

static void *load_thresholds(G_GNUC_UNUSED void *unused) {
    return builtin_table("thresholds.tsv", 2);
}

double threshold(const char *name) {
    static GOnce once = G_ONCE_INIT;
    const GPtrArray *rows = g_once(&once, load_thresholds, NULL);
    FOR_EACH (char *, row, rows)
        if (g_str_equal(row[0], name))
            return g_ascii_strtod(row[1], NULL);
    g_error("data/thresholds.tsv has no row '%s'", name);
}
