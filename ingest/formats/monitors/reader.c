#include "ingest/formats/monitors/monitor.h"

#include "ingest/base/text.h"
#include "ingest/formats/monitors/row.h"

static void begin_run(Monitor *monitor) {
    monitor->import->track->holds = HOLDS_READINGS;
    samples_begin(&monitor->samples, monitor->import);
    monitor->samples.stamps.in_order = true;
}

static void end_run(Monitor *monitor) {
    Import *import = monitor->import;
    samples_finish(&monitor->samples);
    if (import->track->coverage == COVERS_UNSTATED)
        import->track->coverage = COVERS_SYSTEM;
    import_end_run(import);
    begin_run(monitor);
    g_hash_table_remove_all(monitor->sections);
    monitor->section = monitor->first_section = NULL;
}

static void open_sample(Monitor *monitor) {
    monitor->opening = true;
    g_hash_table_remove_all(monitor->opening_rows);
}

void monitor_restart(Monitor *monitor) {
    // Without stamps, nothing tells how long the tool was off.
    if (monitor->samples.ends->len && !monitor->samples.stamps.has_read)
        end_run(monitor);
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, monitor->sections);
    for (void *section = NULL; g_hash_table_iter_next(&walk, NULL, &section);)
        ((Section *)section)->cursor = (StampCursor){0};
    monitor->first_cursor = (StampCursor){0};
    monitor->has_stamp = false;
    monitor->next_start = 0;
    monitor->section = NULL;
    if (monitor->tool->opens_unevenly || (monitor->first_section && !monitor->first_section->stamp_leads &&
                                          monitor->first_section->lists_active))
        open_sample(monitor);
}

bool monitor_is_other_host(Monitor *monitor, const char *name, size_t length) {
    if (!monitor->host)
        monitor->host = g_strndup(name, length);
    if (strncmp(monitor->host, name, length) == 0 && !monitor->host[length])
        return false;
    import_warn(
        monitor->import, WARN_DROPPED_ROW,
        "it has several hosts, and only the first, %s, is read; give each a file of its own, and name "
        "them as in '{host}/sar.txt'",
        monitor->host);
    return true;
}

// A sample begins at a line of its own with a stamp, or with the first of its tables.
static void close_sample(Monitor *monitor) {
    monitor->samples.closed = true;
    if (g_hash_table_size(monitor->opening_rows))
        monitor->opening = false;
}

bool monitor_take_stamp(Monitor *monitor, const char *text) {
    Nanos time = 0;
    bool is_epoch = strspn(text, "0123456789") == 10 && !text[10];
    if ((!is_epoch && !strchr(text, ':') && !(*text && text[1] && text[strlen(text) - 1] & 0x80)) ||
        !stamps_read(&monitor->samples.stamps, &monitor->first_cursor, text, &time))
        return false;
    monitor->has_stamp = true;
    monitor->stamp = time;
    close_sample(monitor);
    return true;
}

static void choose_separator(Monitor *monitor, const char *heading) {
    monitor->separator = '\0';
    bool may_have_tabs = !monitor->tool->blanks_part || monitor->tool->rows_end_early;
    if (strpbrk(heading, may_have_tabs ? ",;\t" : ",;"))
        monitor->separator = fields_guess_separator(heading);
    if (strchr(heading, '|'))
        monitor->separator = '|';
}

static Section *read_heading(Monitor *monitor, Row *row, const char *line) {
    g_autofree char *copy = g_strdup(line);
    if (!g_utf8_validate(line, -1, NULL))
        import_fail(monitor->import, "the heading is not UTF-8; name the log's encoding with --encoding");
    choose_separator(monitor, line);
    row_split(row, copy, monitor->separator, 0);
    if (row->count == 0 || monitor->import->error)
        return NULL;
    row->cells[row->count] = NULL;
    char **names = g_strdupv(row->cells);
    // pcm-pcie has its bars only in the heading.
    if (monitor->separator == '|')
        monitor->separator = '\0';
    Section *section = monitor->tool->make_section
                           ? monitor->tool->make_section(monitor, names)
                           : section_new(monitor->tool->format->name, names, monitor->taken);
    if (!section)
        return NULL;
    section->stamp_leads |= monitor->line_has_stamp;
    if (section->keys[KEY_PROCESS] >= 0)
        monitor->import->track->coverage = COVERS_PROCESS;
    if (!monitor->first_section && section->lists_active && !section->stamp_leads)
        open_sample(monitor);
    if (!monitor->first_section)
        monitor->first_section = section;
    g_hash_table_insert(monitor->sections, g_strdup(line), section);
    return section;
}

static bool read_stamp(Monitor *monitor, Section *section, const char *text, Nanos *time) {
    if (!section->cursor.started)
        section->cursor = monitor->first_cursor;
    if (!stamps_read(&monitor->samples.stamps, &section->cursor, text, time))
        return false;
    if (!monitor->first_cursor.started)
        monitor->first_cursor = section->cursor;
    return true;
}

// Where no process was active, pidstat prints its heading alone.
static void add_idle_sample(Monitor *monitor, Nanos end) {
    samples_add_row(&monitor->samples, end, NULL);
    samples_note_start(&monitor->samples, monitor->next_start);
    import_note_sample(monitor->import);
}

static void begin_table(Monitor *monitor, Section *section, const char *stamp) {
    Nanos time = 0;
    monitor->section = section;
    monitor->rows_since_heading = 0;
    // A heading of sysstat's has the time at which the next sample began.
    if (*stamp && read_stamp(monitor, section, stamp, &time) && time >= monitor->samples.latest) {
        if (section->keys[KEY_PROCESS] >= 0 && monitor->next_start && time > monitor->next_start &&
            !monitor->opening)
            add_idle_sample(monitor, time);
        monitor->next_start = time;
    }
    if (section == monitor->first_section && !section->stamp_leads && section->keys[KEY_TIME] < 0)
        close_sample(monitor);
}

// True while the rows are of a first sample that is left out. Its end is where the next begins.
static bool is_opening(Monitor *monitor, Member *member, Nanos time) {
    if (monitor->opening && !g_hash_table_add(monitor->opening_rows, member))
        monitor->opening = false;
    if (monitor->opening) {
        monitor->left_out_opening = true;
        monitor->next_start = time;
    }
    return monitor->opening;
}

// vmstat has no banner, and repeats its heading anyway. Only a stamp off the beat shows that it began anew.
static bool begins_anew(const Monitor *monitor, Nanos time) {
    Nanos step = time - monitor->last_row, before = monitor->last_step;
    return monitor->stamps_trail && monitor->rows_since_heading == 1 && before > 0 &&
           (step < before / 2 || step > before + before / 2 + SECOND);
}

static void store_row(Monitor *monitor, Row *row, Nanos time) {
    Section *section = monitor->section;
    Samples *samples = &monitor->samples;
    if (monitor->query_within)
        section->gpu = time - monitor->last_row < monitor->query_within ? section->gpu + 1 : 0;
    if (begins_anew(monitor, time))
        open_sample(monitor);
    else if (monitor->last_row)
        monitor->last_step = time - monitor->last_row;
    monitor->last_row = time;
    Member *member = section_member(section, row->cells);
    if (!member || is_opening(monitor, member, time))
        return;
    size_t before = samples->ends->len;
    if (before == 0 && section->stamp_leads && section->keys[KEY_TIME] < 0 && time == monitor->next_start &&
        !monitor->left_out_opening) {
        // Without an interval, mpstat and pidstat give the heading's own time.
        monitor->left_out_opening = true;
        open_sample(monitor);
        g_hash_table_add(monitor->opening_rows, member);
        return;
    }
    samples_add_row(samples, time, member_seen(member));
    if (samples->ends->len > before) {
        double interval = NAN;
        if (section->keys[KEY_INTERVAL] >= 0 &&
            number_scan(row->cells[section->keys[KEY_INTERVAL]], &interval) && interval > 0 && interval < 1e6)
            monitor->next_start = time - to_nanos(interval);
        if (monitor->next_start)
            samples_note_start(samples, monitor->next_start);
        monitor->next_start = 0;
        import_note_sample(monitor->import);
    }
    monitor->import->last_row = monitor->import->track->last_line = monitor->import->line.number;
    for (; section; section = section->beside)
        section_store(section, section_member(section, row->cells), row->numbers, samples, monitor->cpus);
}

// The log ends within what began like one more row.
static bool is_cut_row(const Monitor *monitor, const char *text) {
    const Import *import = monitor->import;
    return import->line.unended && import->line.number == import->last_row + 1 && g_ascii_isdigit(*text);
}

static void take_row(Monitor *monitor, Row *row, char *text, const char *stamp) {
    Section *section = monitor->section;
    bool is_cut = (*stamp && monitor->import->line.unended) || is_cut_row(monitor, text);
    bool last_is_text = section->keys[KEY_COMMAND] == (int)section->width - 1 || monitor->stamps_trail;
    row_split(row, text, monitor->separator, last_is_text ? section->width : 0);
    if (g_str_equal(monitor->tool->format->name, "pcm-pcie") && !row_mend_pcie(row))
        return;
    size_t read = 0, unread = row_read_numbers(monitor, row, &read);
    // Any other line is some program's, or a closing average.
    size_t expected = 0;
    for (size_t i = 0; i < MIN(row->count, section->width); i++)
        expected += !section->is_key[i];
    bool is_row = read > 0 && (section->stamp_leads ? *stamp != '\0' : 2 * read > expected / 2);
    if (!is_row && !is_cut)
        return;
    if (monitor->rows_since_heading++ && monitor->only_first_row)
        return;
    const char *fault = row->count && is_row ? row_fault(monitor, row) : "it is short of cells";
    if (!fault && section->keys[KEY_TIME] >= 0)
        stamp = row->cells[section->keys[KEY_TIME]];
    Nanos time = monitor->has_stamp ? monitor->stamp : 0;
    if (!fault && (*stamp ? !read_stamp(monitor, section, stamp, &time)
                          : monitor->samples.stamps.has_read && !monitor->has_stamp))
        fault = "its time cannot be read";
    if (fault) {
        samples_drop_row(&monitor->samples, fault);
        return;
    }
    if (unread && !g_str_equal(monitor->tool->format->name, "nvidia-smi"))
        import_warn_cell(monitor->import, "?");
    store_row(monitor, row, time);
}

// Copies a stamp that begins the line, and returns what follows it. Only its shape is looked at.
static char *split_off_stamp(char *line, char *stamp, size_t size) {
    char *end = line;
    *stamp = '\0';
    // Finnish has 14.05.00.
    if (strspn(line, "0123456789.") == 8 && line[2] == '.' && line[5] == '.')
        line[2] = line[5] = ':';
    for (char *word = line; g_ascii_isdigit(*word) || (end > line && *word && strchr("APap", *word));) {
        size_t length = strcspn(word, " \t"), digits = strspn(word, "0123456789");
        bool is_part = digits == 0 ? length == 2 && g_ascii_toupper(word[1]) == 'M'
                                   : word[digits] == ':' || (word[digits] & 0x80) ||
                                         (word == line && (word[digits] == '-' ? digits == 4 : digits == 10));
        if (!is_part)
            break;
        end = word + length;
        word = end + (*end == ' ');
    }
    if (!*end || end - line >= (ptrdiff_t)size)
        return line;
    memcpy(stamp, line, (size_t)(end - line));
    stamp[end - line] = '\0';
    return end + strspn(end, " \t");
}

static void take_line(Monitor *monitor, Row *row, char *line) {
    char stamp[64] = "";
    if (monitor->tool->take_other && !is_cut_row(monitor, line) && monitor->tool->take_other(monitor, line))
        return;
    if (monitor->tool->blanks_part && !monitor->separator)
        line = split_off_stamp(line, stamp, sizeof stamp);
    monitor->line_has_stamp = *stamp;
    Section *section = g_hash_table_lookup(monitor->sections, line);
    if (!section && monitor->tool->is_heading(monitor, line)) {
        monitor->section = NULL;
        section = read_heading(monitor, row, line);
        if (!section)
            return;
    }
    if (section && section->stamp_leads && !*stamp && *line != '#')
        monitor->section = NULL;
    else if (section)
        begin_table(monitor, section, stamp);
    else if (monitor->section)
        take_row(monitor, row, line, stamp);
}

void monitor_read(Import *import, const Tool *tool) {
    g_autoptr(GHashTable) sections =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)section_free);
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) opening_rows = g_hash_table_new(NULL, NULL);
    Monitor monitor = {tool, import, .sections = sections, .taken = taken, .opening_rows = opening_rows};
    g_autofree Row *row = g_new0(Row, 1);
    fields_init(&row->fields, ',');
    begin_run(&monitor);
    monitor_restart(&monitor);
    // A stamp before each line, as ts writes it, is the log's clock.
    import->prefix.present &= *import->prefix.source != '\0';
    while (import_next(import)) {
        char *line = import->line.text;
        if (strchr(line, '\033'))
            text_clean_pasted(line);
        line = g_strchomp(line + strspn(line, " "));
        if (*line)
            take_line(&monitor, row, line);
        monitor.after_blank = !*line;
    }
    if (monitor.left_out_opening && import->runs->len == 0 && monitor.samples.ends->len == 0)
        import_refuse(import, "its only report is of the time since boot; give the tool an interval, as in "
                              "'iostat -xt 1' or 'mpstat 1'");
    end_run(&monitor);
    samples_clear(&monitor.samples);
    fields_clear(&row->fields);
    g_free(monitor.groups);
    g_free(monitor.host);
}
