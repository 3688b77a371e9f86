#include "ingest/formats/table/layout.h"

#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/formats/native/native.h"

#define MOST_ROWS 400
#define TIME_NAMES                                                                                           \
    "timestamp|time_stamp|time|ts|datetime|date_time|date/time|_time|unix_time|unixtime|unix|epoch|"         \
    "epoch_time|elapsed|elapsed_time|time_elapsed|t|seconds|second|secs|sec|date|zeit"
#define PART_NAMES                                                                                           \
    "host|hostname|node|instance|device|dev|disk|interface|iface|gpu|cpu|core|socket|pid|tid|thread|rank|"   \
    "id|"                                                                                                    \
    "name|pool|queue|service|container|pod|metric|series|variable|key|counter"

// The place of the cell's name among the names of times, or -1. `scale` gets seconds per unit, or 0.
static int rank_as_time(const char *cell, double *scale) {
    g_auto(Label) label = label_parse(cell + strspn(cell, "#@ "));
    g_strdelimit(label.name, " ", '_');
    char *name = label.name, *suffix = strrchr(name, '_');
    Unit unit = unit_parse(label.unit);
    if (!*label.unit && suffix && suffix > name && unit_parse(suffix + 1).dimension.seconds == 1) {
        unit = unit_parse(suffix + 1);
        *suffix = '\0';
    }
    *scale = unit.dimension.seconds == 1 ? unit.scale : text_is_one_of(name, "seconds|second|secs|sec");
    static char **names;
    if (g_once_init_enter(&names))
        g_once_init_leave(&names, g_strsplit(TIME_NAMES, "|", -1));
    for (int i = 0; names[i]; i++)
        if (text_equal(name, names[i]))
            return i;
    return -1;
}

bool layout_names_time(const char *line) {
    if (!strpbrk(line, ",;\t|") || g_ascii_isdigit(line[*line == '"']) || strnlen(line, 1 << 20) == 1 << 20)
        return false;
    g_auto(GStrv) cells = fields_copy(line, fields_guess_separator(line));
    bool found = false;
    double number = 0;
    for (char **cell = cells; *cell; cell++) {
        if (number_parse(*cell, '.', &number))
            return false;
        found = found || (strlen(*cell) < 32 && rank_as_time(*cell, &number) >= 0);
    }
    return found && cells[1];
}

static bool is_stamp(const char *cell) {
    Stamp stamp;
    return stamp_parse(cell, DATE_MONTH_FIRST, &stamp) || stamp_parse(cell, DATE_DAY_FIRST, &stamp);
}

static bool is_date(const char *cell) {
    Nanos midnight = 0;
    const char *end = stamp_scan_date(cell, DATE_MONTH_FIRST, &midnight);
    end = end ? end : stamp_scan_date(cell, DATE_DAY_FIRST, &midnight);
    return end && !*end;
}

static bool is_time_of_day(const char *cell) {
    Stamp stamp;
    const char *end = stamp_scan_time(cell, &stamp);
    return end && !*end;
}

static bool is_number(const char *cell) {
    double number = 0;
    g_autofree char *bare = g_strstrip(g_strdelimit(g_strdup(cell), "%", ' '));
    return number_parse(bare, '.', &number) || number_parse(bare, ',', &number);
}

static bool has_unit(const char *cell) {
    const char *rest = number_scan(cell, &(double){0});
    return rest && *text_skip_blanks(rest) &&
           (unit_parse(text_skip_blanks(rest)).known || g_str_has_suffix(rest, "/s"));
}

bool layout_is_stamped_row(const char *line) {
    if (!g_ascii_isdigit(line[*line == '"']) || !strchr(line, ':') || !strpbrk(line, ",;\t|"))
        return false;
    g_auto(GStrv) cells = fields_copy(line, fields_guess_separator(line));
    return cells[0] && cells[1] && is_stamp(cells[0]) && is_number(cells[g_strv_length(cells) - 1]);
}

// Whether most of the column's cells that hold anything pass the test.
static bool mostly(const GPtrArray *rows, size_t column, bool (*test)(const char *), bool if_empty) {
    size_t passed = 0, filled = 0;
    for (size_t i = 0; i < rows->len && filled < 20; i++) {
        const char *cell = ((char **)rows->pdata[i])[column];
        if (text_is_one_of(cell, "|-|n/a|na|nan|null|none"))
            continue;
        filled++;
        passed += test(cell);
    }
    return filled ? 2 * passed > filled : if_empty;
}

static const char *cell_at(const GPtrArray *rows, size_t row, int column) {
    return ((char **)rows->pdata[row])[column];
}

// A stamp goes before a number, and a better name before a worse.
static void find_time(Layout *layout, const GPtrArray *rows) {
    int best = INT_MAX;
    for (size_t i = 0; i < layout->width && layout->heading[i]; i++) {
        double scale = 0;
        int rank = rank_as_time(layout->heading[i], &scale);
        if (layout->date < 0 && mostly(rows, i, is_date, false)) {
            layout->date = (int)i;
            continue;
        }
        bool stamped =
            mostly(rows, i, is_stamp, false) || (rank >= 0 && mostly(rows, i, is_time_of_day, false));
        // The epochs of a model's training are no time.
        bool counts = text_equal(layout->heading[i], "epoch") && strlen(cell_at(rows, 0, (int)i)) < 9;
        if (!stamped && (rank < 0 || counts || !mostly(rows, i, is_number, false)))
            continue;
        rank = (rank < 0 ? 99 : rank) + (stamped ? 0 : 100);
        if (rank >= best)
            continue;
        best = rank;
        layout->time = (int)i;
        layout->time_scale = scale;
    }
    if (layout->time < 0 && layout->date >= 0 &&
        rank_as_time(layout->heading[layout->date], &(double){0}) >= 0)
        layout->time = layout->date;
    if (layout->time >= 0 && !mostly(rows, (size_t)layout->time, is_time_of_day, false))
        layout->date = -1;
}

// Whether the column differs between rows of one time, or has one text after the other for the same times.
static bool tells_rows_apart(const Layout *layout, const GPtrArray *rows, int column) {
    g_autoptr(GHashTable) by_time = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    size_t differing = 0, same = 0, changes = 0;
    for (size_t row = 0; row < rows->len; row++) {
        const char *text = cell_at(rows, row, column), *time = cell_at(rows, row, layout->time);
        const char *other = g_hash_table_lookup(by_time, time);
        differing += other && !g_str_equal(other, text);
        same += other && g_str_equal(other, text);
        changes += row && !g_str_equal(text, cell_at(rows, row - 1, column));
        g_hash_table_insert(by_time, (char *)time, (char *)text);
        g_hash_table_add(texts, (char *)text);
    }
    bool is_named_so = text_is_one_of(layout->heading[column], PART_NAMES);
    bool recurs = 2 * g_hash_table_size(texts) <= rows->len + 1;
    if (layout->is_number[column])
        return is_named_so && differing > 0 && recurs;
    // Each device may have a stamp of its own, or all its rows before those of the next.
    return (differing > 0 && (recurs || !same)) ||
           (is_named_so && recurs && (changes || rows->len == MOST_ROWS));
}

// Devices take turns, or share their stamps. Requests come one by one, and in any order.
static bool come_one_by_one(const Layout *layout, const GPtrArray *rows) {
    // Hosts that are asked at once answer in any order too.
    for (size_t i = 0; i < layout->naming->len; i++)
        if (text_is_one_of(layout->heading[g_array_index(layout->naming, guint, i)], PART_NAMES))
            return false;
    g_autoptr(GHashTable) times = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) successions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GString) before = g_string_new("");
    size_t surprises = 0, recurrences = 0;
    for (size_t row = 0; row < rows->len; row++) {
        g_autoptr(GString) name = g_string_new("");
        for (size_t i = 0; i < layout->naming->len; i++)
            text_list_add(name, ".", cell_at(rows, row, (int)g_array_index(layout->naming, guint, i)));
        const char *expected = g_hash_table_lookup(successions, before->str);
        recurrences += expected != NULL;
        surprises += expected && !g_str_equal(expected, name->str);
        g_hash_table_insert(successions, g_strdup(before->str), g_strdup(name->str));
        g_string_assign(before, name->str);
        g_hash_table_add(times, (char *)cell_at(rows, row, layout->time));
    }
    return 3 * surprises > recurrences && 2 * g_hash_table_size(times) > rows->len;
}

static int column_named(const Layout *layout, const char *name) {
    for (size_t i = 0; i < layout->width; i++)
        if (text_equal(layout->heading[i], name))
            return (int)i;
    return -1;
}

// A load tester writes a row for each request. Its threads, pages and tags are no devices.
static void adapt_to_requests(Layout *layout, const GPtrArray *rows) {
    int name = column_named(layout, "metric_name"), value = column_named(layout, "metric_value");
    if (name >= 0 && value >= 0) {
        g_array_append_val(g_array_set_size(layout->naming, 0), ((guint){(guint)name}));
        for (size_t i = 0; i < layout->width; i++)
            layout->is_number[i] = (int)i == value;
        layout->names_metrics = true;
    } else if (!layout->names_metrics &&
               (column_named(layout, "threadName") >= 0 || come_one_by_one(layout, rows))) {
        g_array_set_size(layout->naming, 0);
    } else {
        layout->takes_turns = layout->naming->len > 0;
    }
}

static GPtrArray *first_rows(const Layout *layout, const char *text) {
    GPtrArray *rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t seen = 0; *text && rows->len < MOST_ROWS && seen < 8 + 2 * rows->len;) {
        size_t length = strcspn(text, "\r\n");
        g_autofree char *line = g_strndup(text, length);
        text += length + strspn(text + length, "\r\n");
        g_auto(GStrv) cells = fields_copy(line, layout->separator);
        seen += line[strspn(line, ",;\t| ")] != '\0';
        if (g_strv_length(cells) >= layout->width && strpbrk(line, "0123456789"))
            g_ptr_array_add(rows, g_steal_pointer(&cells));
        // A few rows tell as much of a wide table.
        if (rows->len * layout->width > 20000 && rows->len >= 20)
            break;
    }
    return rows;
}

bool layout_read(Layout *layout, const char *heading, const char *text) {
    layout_clear(layout);
    *layout = (Layout){fields_guess_separator(heading), .time = -1, .date = -1,
                       .with_units = g_string_new(""), .naming = g_array_new(false, false, sizeof(guint))};
    layout->heading = fields_copy(heading, layout->separator);
    for (size_t i = 0; layout->heading[i]; i++)
        layout->width = *layout->heading[i] ? i + 1 : layout->width;
    if (layout->width == 0)
        return false;
    layout->is_number = g_new0(bool, layout->width + 1);
    g_autoptr(GPtrArray) rows = first_rows(layout, text);
    if (rows->len)
        find_time(layout, rows);
    size_t numbers = 0, last = 0;
    for (guint i = 0; layout->time >= 0 && i < layout->width && layout->heading[i]; i++) {
        if ((int)i == layout->time || (int)i == layout->date || !*layout->heading[i])
            continue;
        layout->is_number[i] = mostly(rows, i, is_number, true);
        bool may_name = !layout->is_number[i] || text_is_one_of(layout->heading[i], PART_NAMES);
        if (may_name && tells_rows_apart(layout, rows, (int)i)) {
            g_array_append_val(layout->naming, i);
            layout->is_number[i] = false;
        }
        if (!layout->is_number[i] && mostly(rows, i, has_unit, false))
            text_list_add(layout->with_units, ", ", layout->heading[i]);
        numbers += layout->is_number[i];
        last = layout->is_number[i] ? i : last;
    }
    for (size_t row = 1; row + 1 < rows->len; row++)
        layout->is_ragged |= strlen(cell_at(rows, row, (int)layout->width - 1)) !=
                             strlen(cell_at(rows, 0, (int)layout->width - 1));
    layout->names_metrics =
        numbers == 1 && layout->naming->len && text_is_one_of(layout->heading[last], "value|_value");
    if (layout->time >= 0) {
        layout->in_utc = text_has(layout->heading[layout->time], "utc");
        adapt_to_requests(layout, rows);
    }
    return numbers > 0;
}

void layout_clear(Layout *layout) {
    g_clear_pointer(&layout->heading, g_strfreev);
    g_clear_pointer(&layout->is_number, g_free);
    g_clear_pointer(&layout->naming, g_array_unref);
    if (layout->with_units)
        g_string_free(g_steal_pointer(&layout->with_units), true);
}
