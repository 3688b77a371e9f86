// The totals of likwid-perfctr and likwid-mpirun, as boxed text or -O CSV. Each region and group is a run of
// its own.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/likwid/likwid.h"
#include "ingest/formats/registry.h"
#include "ingest/read/fields.h"

// Rows; a damaged count must not hide the rest of the file from the other importers.
#define LONGEST_TABLE 200

typedef struct {
    Import *import;
    char **heading;     // of the table being read
    GArray *cpus;       // int: the CPU of each of its columns, or -1
    GHashTable *seen;   // the labels of this run's rows
    GHashTable *titles; // of this invocation's runs
    size_t invocation;
    char *region; // that likwid-mpirun has named for the next group; or NULL
    Runtimes runtimes;
    Doubts doubts;
    bool has_blank; // a counter of this run gave no value
    bool left_out;  // --where will drop this run, so one row is enough to keep its place
} Reader;

static void end_run(Reader *reader) {
    Import *import = reader->import;
    if (import->track->series_count)
        runtimes_store(&reader->runtimes, import);
    doubts_tell(&reader->doubts, &reader->runtimes, import);
    import_end_run(reader->import);
    g_clear_pointer(&reader->heading, g_strfreev);
    g_hash_table_remove_all(reader->seen);
    runtimes_clear(&reader->runtimes);
    doubts_clear(&reader->doubts);
    reader->has_blank = reader->left_out = false;
}

static void begin_invocation(Reader *reader) {
    reader->invocation++;
    g_hash_table_remove_all(reader->titles);
}

static void begin_run(Reader *reader, const char *region, const char *group) {
    end_run(reader);
    Run *run = reader->import->run;
    g_autofree char *label =
        region ? g_strdup_printf("region %s, group %s", region, group) : g_strdup_printf("group %s", group);
    if (g_hash_table_contains(reader->titles, label))
        begin_invocation(reader);
    g_hash_table_add(reader->titles, g_strdup(label));
    run->label = text_printable(label);
    run->command = text_printable(label);
    run->invocation = region ? reader->invocation : 0;
    g_autofree char *level = region ? text_printable(region) : NULL;
    if (level)
        levels_set(run->levels, FACTOR_REGION, level);
    const ReadOptions *options = reader->import->options;
    reader->left_out = level && options->leaves_out && options->leaves_out(options->filter, level);
    reader->import->track->first_line = reader->import->line.number;
}

// likwid-mpirun prints "Region: name" and "Group: 1" on lines of their own; in CSV, with a comma.
static bool take_mpirun_title(Reader *reader, const char *line) {
    int number = 0;
    if (g_str_has_prefix(line, "Region: ") || g_str_has_prefix(line, "Region,")) {
        const char *name = text_skip_blanks(line + strlen("Region:"));
        g_free(reader->region);
        reader->region = g_strndup(name, strcspn(name, line[strlen("Region")] == ',' ? "," : ""));
        return true;
    }
    if (!g_str_has_prefix(line, "Group: ") && !g_str_has_prefix(line, "Group,"))
        return false;
    const char *rest = text_index(line + strlen("Group:"), "", &number);
    if (!rest || rest[strspn(rest, ", ")])
        return false;
    begin_run(reader, reader->region, phrase("%d", number).text);
    g_clear_pointer(&reader->region, g_free);
    return true;
}

// "Region name, Group 1: MEM" or "Group 1: MEM".
static bool take_text_title(Reader *reader, const char *line) {
    const char *region = g_str_has_prefix(line, "Region ") ? line + strlen("Region ") : NULL,
               *group = region ? strstr(region, ", Group ") : line;
    int number;
    const char *name = group ? text_index(group + (region ? 2 : 0), "Group", &number) : NULL;
    if (!name || *name != ':')
        return false;
    g_autofree char *copy = region ? g_strndup(region, (size_t)(group - region)) : NULL;
    begin_run(reader, copy, text_skip_blanks(name + 1));
    return true;
}

// "TABLE,[Region name,]Group 1 Raw,MEM,rows".
static void take_csv_title(Reader *reader, char **cells) {
    g_clear_pointer(&reader->heading, g_strfreev);
    const char *region = cells[1] ? text_after(cells[1], "Region") : NULL;
    char **group = cells + 1 + (region != NULL);
    if (group[0] && group[1] && g_str_has_suffix(group[0], "Raw"))
        begin_run(reader, region, group[1]);
    int rows = 0;
    if (group[0] && group[1] && group[2] && text_index(group[2], "", &rows))
        reader->import->own_until = reader->import->line.number + (size_t)MIN(rows, LONGEST_TABLE) + 1;
}

// The length of the host's name in "host:rank:cpu", or 0 for any other text.
static size_t read_rank(const char *text, int *cpu) {
    size_t host = strcspn(text, ": ");
    int rank = 0;
    const char *rest = host && text[host] == ':' ? text_index(text + host + 1, "", &rank) : NULL;
    rest = rest && *rest == ':' ? text_index(rest + 1, "", cpu) : NULL;
    return rest ? host : 0;
}

static void take_heading(Reader *reader, char **heading) {
    g_strfreev(reader->heading);
    reader->heading = heading;
    g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_array_set_size(reader->cpus, 0);
    for (char **cell = heading; *cell; cell++) {
        int cpu = -1;
        size_t host = read_rank(*cell, &cpu);
        if (host)
            g_hash_table_add(hosts, g_strndup(*cell, host));
        else if (!text_index(*cell, "Core", &cpu) && !text_index(*cell, "HWThread", &cpu))
            cpu = -1;
        g_array_append_val(reader->cpus, cpu);
    }
    if (g_hash_table_size(hosts) < 2)
        return;
    // Each host counts its CPUs from 0.
    for (int column = 0, next = 0; column < (int)reader->cpus->len; column++)
        if (g_array_index(reader->cpus, int, column) >= 0)
            g_array_index(reader->cpus, int, column) = next++;
    import_warn(reader->import, WARN_COUNTER_MEANING,
                "the ranks ran on %u hosts, whose figures are added up, so a peak must be that of them all; "
                "cores and "
                "sockets are numbered in the order of the ranks",
                g_hash_table_size(hosts));
}

// An event stands once for each memory channel or other box, and those rows add up. Any other repeat is left
// out.
static bool is_repeat(Reader *reader, char **cells, bool is_count) {
    bool boxed = is_count && (text_has(cells[1], "BOX") || text_after(cells[1], "UMC"));
    return !g_hash_table_add(reader->seen, g_strconcat(cells[0], boxed ? cells[1] : NULL, NULL));
}

// LIKWID works its metrics out from a counter that gave "-" as if it were 0.
static void blank_unmeasured(Reader *reader, bool is_count, GArray *figures) {
    size_t blanks = 0, zeros = 0;
    for (size_t i = 0; i < figures->len; i++) {
        blanks += isnan(g_array_index(figures, LikwidFigure, i).value) != 0;
        zeros += g_array_index(figures, LikwidFigure, i).value == 0;
    }
    reader->has_blank |= is_count && blanks == figures->len;
    for (size_t i = 0; !is_count && reader->has_blank && zeros + blanks == figures->len && i < figures->len;
         i++)
        g_array_index(figures, LikwidFigure, i).value = NAN;
}

static void take_row(Reader *reader, char **cells) {
    g_autoptr(GArray) figures = g_array_new(false, false, sizeof(LikwidFigure));
    const char *first_cell = NULL;
    size_t width = g_strv_length(cells);
    for (size_t i = 1; reader->heading[i]; i++) {
        LikwidFigure figure = {g_array_index(reader->cpus, int, i), NAN};
        if (figure.cpu < 0)
            continue;
        if (width <= i || !*cells[0])
            return;
        if (!number_parse_unmarked(cells[i], &figure.value)) {
            // Words where the first figure should be are the program's own output.
            if (!first_cell && cells[i][strspn(cells[i], "0123456789.,")] &&
                !text_is_one_of(cells[i], "-|nan|-nan|inf|nil|"))
                return;
            import_warn_cell(reader->import, cells[i]);
            figure.value = NAN;
        }
        first_cell = first_cell ? first_cell : cells[i];
        g_array_append_val(figures, figure);
    }
    if (!first_cell)
        return;
    if (text_has(cells[0], "RDTSC"))
        runtimes_note(&reader->runtimes, first_cell, figures);
    bool is_count = text_equal(reader->heading[0], "Event");
    blank_unmeasured(reader, is_count, figures);
    if (text_equal(cells[0], "call count"))
        doubts_note_calls(&reader->doubts, figures);
    if (text_equal(reader->heading[0], "Region Info") || text_equal(cells[0], "Region calls") ||
        is_repeat(reader, cells, is_count))
        return;
    if (is_count)
        doubts_note_counts(&reader->doubts, cells[0], cells[1], figures);
    else
        doubts_note_metric(&reader->doubts, cells[0], figures);
    if (likwid_add(reader->import, cells[0], is_count, figures, 0))
        runtimes_note_sockets(&reader->runtimes, figures);
}

static bool may_skip(const Reader *reader, const char *line) {
    const char *first = line + strspn(line, "\"| ");
    return reader->left_out && reader->import->track->series_count && !text_after(first, "TABLE") &&
           !text_after(first, "STRUCT");
}

static void read_likwid_tables(Import *import) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) titles = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) cpus = g_array_new(false, false, sizeof(int));
    Reader reader = {.import = import, .seen = seen, .titles = titles, .cpus = cpus, .invocation = 1};
    while (import_next_pasted(import)) {
        const char *line = text_skip_blanks(import->line.text);
        bool boxed = *line == '|';
        // The banner of each invocation. CSV repeats it for each region, but with a comma.
        if (g_str_has_prefix(line, "CPU name:") && !strchr(",;", line[strlen("CPU name:")]))
            begin_invocation(&reader);
        if (take_text_title(&reader, line) || take_mpirun_title(&reader, line) || !*line ||
            may_skip(&reader, line))
            continue;
        g_auto(GStrv) cells =
            boxed ? fields_copy(line + 1, '|') : fields_copy(line, fields_guess_separator(line));
        if (!cells[0] || !cells[1])
            continue;
        if (text_is_one_of(cells[0], "TABLE|STRUCT")) {
            take_csv_title(&reader, cells);
        } else if (text_is_one_of(cells[0], "Event|Metric|Region Info")) {
            take_heading(&reader, g_steal_pointer(&cells));
        } else if (reader.heading && import->line.unended && !strchr("|,", line[strlen(line) - 1])) {
            import_drop_row(import, "the log ends within it");
        } else if (reader.heading) {
            take_row(&reader, cells);
        }
    }
    end_run(&reader);
    g_free(reader.region);
}

static Evidence recognise_likwid_tables(const char *line) {
    const char *counter =
        text_has(line, "Event") && strpbrk(line, "|,;\t") ? text_past(line, "Counter") : NULL;
    int cpu = 0;
    return evidence_if(counter && (text_has(line, "HWThread ") || text_has(line, "Core ") ||
                                   read_rank(counter + strspn(counter, " |,;\t\""), &cpu)));
}

const Format likwid_tables_format = {"likwid", recognise_likwid_tables, read_likwid_tables, NULL};
