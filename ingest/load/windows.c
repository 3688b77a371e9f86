#include "ingest/load/windows.h"

#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/read/fields.h"
#include "ingest/read/lines.h"

#define MOST_WINDOWS 10000

static void window_free(void *data) {
    NamedWindow *window = data;
    g_free(window->name);
    g_free(window->from);
    g_free(window->to);
    levels_unref(window->levels);
    g_free(window);
}

GPtrArray *windows_new(void) {
    return g_ptr_array_new_with_free_func(window_free);
}

// The flags that take times know no Unix time.
static char *time_of_cell(const char *cell) {
    double number = 0;
    if (!number_parse_ungrouped(cell, &number))
        return g_strdup(cell);
    while (number > 1e10)
        number /= 1000;
    if (number < 9e8 || number > 7e9)
        return g_strdelimit(g_strdup(cell), ",", '.');
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    return g_strdup(stamp_iso(llround(number * 1e6) * 1000, utc).text);
}

static NamedWindow *add_window(GPtrArray *windows, const char *name, const char *from, const char *to) {
    NamedWindow window = {g_strstrip(text_printable(name)), time_of_cell(from), time_of_cell(to),
                          levels_new()};
    g_ptr_array_add(windows, g_memdup2(&window, sizeof window));
    return windows->pdata[windows->len - 1];
}

// The first column that has one of these words in its heading, or -1.
static int find_column(char **heading, const char *words) {
    for (int i = 0; heading[i]; i++) {
        g_auto(GStrv) parts = g_strsplit_set(heading[i], " _-.[(", -1);
        for (char **part = parts; *part; part++)
            if (**part && text_is_one_of(*part, words))
                return i;
    }
    return -1;
}

typedef struct {
    char separator;
    char **heading;
    int from, to, name;
} WindowTable;

static void take_heading(WindowTable *table, const char *line) {
    table->separator = fields_guess_separator(line);
    table->heading = fields_copy(line, table->separator);
    table->from = find_column(table->heading, "start|started|starttime|begin|from");
    table->to = find_column(table->heading, "end|ended|endtime|stop|finish|finished|to|until");
    table->name = -1;
    for (int i = 0; table->heading[i]; i++)
        if (text_is_one_of(table->heading[i], "name|phase|window|label"))
            table->name = i;
    if (table->from < 0 || table->to < 0 || table->from == table->to)
        g_clear_pointer(&table->heading, g_strfreev);
}

static bool take_row(const WindowTable *table, const char *line, GPtrArray *windows) {
    g_auto(GStrv) cells = fields_copy(line, table->separator);
    int count = (int)g_strv_length(cells);
    if (count <= MAX(table->from, table->to) || !*cells[table->from] || !*cells[table->to])
        return false;
    bool is_named = table->name >= 0 && table->name < count && *cells[table->name];
    NamedWindow *window =
        add_window(windows, is_named ? cells[table->name] : phrase("%u", windows->len + 1).text,
                   cells[table->from], cells[table->to]);
    for (int i = 0; i < count && table->heading[i]; i++)
        if (i != table->from && i != table->to && i != table->name && *table->heading[i] && *cells[i])
            levels_set(window->levels, table->heading[i], cells[i]);
    return true;
}

static bool read_table(const char *path, const char *encoding, GPtrArray *windows, GError **error) {
    g_autoptr(Lines) lines = lines_open(path, encoding, error);
    WindowTable table = {0};
    GError *failure = NULL;
    guint before = windows->len;
    for (Line line = {0}; lines && !failure && lines_next(lines, &line, &failure);) {
        if (!line.text[strspn(line.text, ",;\t| \"")])
            continue;
        if (!table.heading)
            take_heading(&table, line.text);
        else if (!take_row(&table, line.text, windows))
            (void)FAIL(&failure, "%s:%zu: this row lacks its start or its end", path, line.number);
        else if (windows->len > MOST_WINDOWS)
            (void)FAIL(&failure, "%s: it has more windows than the limit of %d", path, MOST_WINDOWS);
    }
    g_strfreev(table.heading);
    if (failure)
        g_propagate_error(error, failure);
    if (!lines || failure)
        return false;
    return windows->len > before ||
           FAIL(error,
                "%s: --window needs rows with a start and an end; head their columns like 'start,end,load'",
                path);
}

bool windows_read(const char *text, const char *encoding, GPtrArray *windows, GPtrArray *inputs,
                  GError **error) {
    const char *sign = strchr(text, '='), *dots = strstr(sign ? sign : text, "..");
    if (g_file_test(text, G_FILE_TEST_EXISTS)) {
        g_ptr_array_add(inputs, g_strdup(text));
        return read_table(text, encoding, windows, error);
    }
    if (!dots || sign == text)
        return FAIL(error,
                    "--window '%s' is no file, and no stretch of time; write it like 'slow=14:05..14:10'",
                    text);
    const char *begin = sign ? sign + 1 : text;
    g_autofree char *name = sign ? g_strndup(text, (size_t)(sign - text)) : g_strdup(text);
    g_autofree char *from = g_strndup(begin, (size_t)(dots - begin));
    add_window(windows, name, from, dots + 2);
    return true;
}

void window_describe(const NamedWindow *window, Run *part) {
    levels_fill(part->levels, window->levels);
    FOR_EACH (FactorLevel, entry, window->levels->list) {
        g_autofree char *unit = NULL;
        g_autofree char *name = unit_split(entry->factor, &unit);
        double number = 0;
        if (number_parse_unmarked(entry->level, &number) && !run_value(part, name))
            run_set_value(part, name, unit, number);
    }
}
