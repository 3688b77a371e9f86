// likwid-perfctr's totals, as boxed text or -O CSV. Each region and group is a run of its own.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/likwid/figures.h"
#include "ingest/formats/registry.h"
#include "ingest/read/fields.h"

typedef struct {
    Import *import;
    char **heading;           // of the table being read
    GHashTable *seen;         // the labels of this run's rows
    double seconds, shortest; // the longest and the least runtime of its CPUs
    size_t seconds_digits;
    bool has_blank; // a counter of this run gave no value
} Reader;

static void end_run(Reader *reader) {
    Import *import = reader->import;
    if (import->track->series_count) {
        track_set_totals(import->track,
                         reader->seconds > 0 ? reader->seconds : to_seconds(import->options->interval));
        import->track->timing =
            g_strdup(reader->seconds > 0 ? "The run's length is the longest Runtime (RDTSC) of its CPUs."
                                         : "The run's length is what --interval says.");
    }
    FOR_EACH (Event, event, import->track->events)
        if (meaning_is_socket_wide(&event->meaning) && reader->shortest < 0.9 * reader->seconds)
            import_warn(import, WARN_COUNTER_MEANING,
                        "the threads' runtimes range from %s, and a socket's counters ran for only one of "
                        "them; its rates and totals are stretched to the longest",
                        quantity_range(reader->shortest, reader->seconds, "s").text);
    import_end_run(reader->import);
    g_clear_pointer(&reader->heading, g_strfreev);
    g_hash_table_remove_all(reader->seen);
    *reader = (Reader){.import = import, .seen = reader->seen};
}

static void begin_run(Reader *reader, const char *region, const char *group) {
    end_run(reader);
    g_autofree char *label =
        region ? g_strdup_printf("region %s, group %s", region, group) : g_strdup_printf("group %s", group);
    reader->import->run->label = text_printable(label);
    reader->import->run->command = text_printable(label);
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
}

// The region's runtime and the metric's differ in precision, and either can be the finer.
static void note_runtime(Reader *reader, const char *first_cell, const GArray *figures) {
    size_t digits = strspn(first_cell + strspn(first_cell, "0.,"), "0123456789.,");
    if (digits <= reader->seconds_digits && reader->seconds > 0)
        return;
    reader->seconds_digits = digits;
    reader->seconds = reader->shortest = NAN;
    for (size_t i = 0; i < figures->len; i++) {
        reader->seconds = fmax(reader->seconds, g_array_index(figures, LikwidFigure, i).value);
        reader->shortest = fmin(reader->shortest, g_array_index(figures, LikwidFigure, i).value);
    }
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
        LikwidFigure figure = {0, NAN};
        if (!text_index(reader->heading[i], "Core", &figure.cpu) &&
            !text_index(reader->heading[i], "HWThread", &figure.cpu))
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
        note_runtime(reader, first_cell, figures);
    bool is_count = text_equal(reader->heading[0], "Event");
    blank_unmeasured(reader, is_count, figures);
    if (!text_equal(reader->heading[0], "Region Info") && !is_repeat(reader, cells, is_count))
        likwid_add(reader->import, cells[0], is_count, figures, 0);
}

static void read_likwid_tables(Import *import) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {.import = import, .seen = seen};
    while (import_next_pasted(import)) {
        const char *line = import->line.text;
        bool boxed = *line == '|';
        if (take_text_title(&reader, line) || !*line)
            continue;
        g_auto(GStrv) cells =
            boxed ? fields_copy(line + 1, '|') : fields_copy(line, fields_guess_separator(line));
        if (!cells[0] || !cells[1])
            continue;
        if (text_is_one_of(cells[0], "TABLE|STRUCT")) {
            take_csv_title(&reader, cells);
        } else if (text_is_one_of(cells[0], "Event|Metric|Region Info")) {
            g_strfreev(reader.heading);
            reader.heading = g_steal_pointer(&cells);
        } else if (reader.heading && import->line.unended && !strchr("|,", line[import->line.length - 1])) {
            import_drop_row(import, "the log ends within it");
        } else if (reader.heading) {
            take_row(&reader, cells);
        }
    }
    end_run(&reader);
}

static Evidence recognise_likwid_tables(const char *line) {
    return evidence_if(text_has(line, "Event") && text_has(line, "Counter") &&
                       (text_has(line, "HWThread ") || text_has(line, "Core ")) && strpbrk(line, "|,;\t"));
}

const Format likwid_tables_format = {"likwid", recognise_likwid_tables, read_likwid_tables, NULL};
