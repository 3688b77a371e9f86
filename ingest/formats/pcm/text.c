// The text of Intel PCM's `pcm`: per sample, a table of cores, a line of totals and a table of memory
// traffic.
#include "ingest/base/text.h"
#include "ingest/base/number.h"
#include "ingest/formats/pcm/columns.h"
#include "ingest/formats/registry.h"
#include "ingest/read/fields.h"

#include <gsl/gsl_statistics_double.h>

#define MOST_CELLS 40

typedef struct {
    Import *import;
    Banner banner;
    char **columns; // of the table being read, without the first
    const char *units[MOST_CELLS];
    bool in_cores;
    GArray *ticks; // per sample, or NAN
    double ipc;
    int cpus;
    bool binary;
} Reader;

static void set(Reader *reader, const char *name, const char *unit, Scope scope, double value) {
    Series *series = import_series(reader->import, name, unit, scope);
    if (series->wanted)
        series_set(series, reader->ticks->len - 1, value);
}

// Reads a number whose suffix stands apart, as in "8926 K" or "2085 Mticks". Returns its end, or NULL.
static const char *scan_count(const char *text, double *value) {
    const char *end = text ? number_scan(text_skip_blanks(text), value) : NULL;
    if (!end)
        return NULL;
    const char *suffix = text_skip_blanks(end), *letters = "KMGT",
               *found = *suffix ? strchr(letters, *suffix) : NULL;
    if (found && (!g_ascii_isalpha(suffix[1]) || suffix[1] == 't'))
        *value *= pow(1000, (double)(found - letters + 1));
    else if (*suffix != '%')
        return end;
    return suffix + 1;
}

static size_t read_cells(const char *text, double cells[MOST_CELLS]) {
    size_t count = 0;
    for (text = text_skip_blanks(text); *text && count < MOST_CELLS; text = text_skip_blanks(text), count++) {
        const char *end = scan_count(text, &cells[count]);
        if (!end)
            cells[count] = NAN;
        text = end ? end : text + strcspn(text, " \t\r\v\f\n");
    }
    return count;
}

// A cell can head several columns, as "LLCRDMISSLAT (ns) UncFREQ (Ghz)" and the clocks of each die do.
// Returns how many cells before it are plain.
static size_t plain_columns(char **columns) {
    size_t count = 0;
    while (columns[count] && !strstr(columns[count], ") ") && !text_after(columns[count], "Unc") &&
           !text_after(columns[count], "LLCRDMISSLAT"))
        count++;
    return count;
}

static void take_table_row(Reader *reader, const char *line) {
    int core = 0, socket = 0;
    const char *rest = NULL;
    Scope scope = scope_system();
    // The program's own output may be glued to the front.
    const char *start = strstr(line, " SKT  ") ? strstr(line, " SKT  ") : strstr(line, " TOTAL  *");
    line = start ? start : line;
    if ((rest = text_index(line, "SKT", &socket)))
        scope = scope_socket(socket);
    else if (reader->in_cores && (rest = text_index(line, "", &core)) &&
             (rest = text_index(rest, "", &socket)))
        scope = scope_core(socket, core);
    else if (!(rest = text_after(text_after(line, "TOTAL") ? text_after(line, "TOTAL") : line, "*")))
        return;
    double cells[MOST_CELLS];
    size_t count = read_cells(rest, cells), expected = g_strv_length(reader->columns);
    if (reader->import->line.unended && (count < expected || reader->import->line.cut_number)) {
        import_drop_row(reader->import, "the log ends within it");
        return;
    }
    reader->cpus += scope.kind == SCOPE_CORE && reader->ticks->len == 1;
    // A total row leaves out some of the later columns without saying which.
    size_t plain = plain_columns(reader->columns), usable = count;
    if (count != expected)
        usable = count >= plain && plain < expected ? plain : MIN(count, reader->in_cores ? 6U : 2U);
    if (usable < plain && !reader->in_cores && scope.kind == SCOPE_SOCKET)
        import_warn_here(reader->import, WARN_BAD_CELL,
                         "a row's cells do not match the heading, so only its first two are used");
    for (size_t i = 0; i < MIN(usable, expected); i++) {
        const char *name = reader->columns[i];
        if (*name)
            set(reader, name, reader->units[i], scope, cells[i]);
        if (scope.kind == SCOPE_SYSTEM && g_str_equal(name, "IPC"))
            reader->ipc = cells[i];
    }
}

static void take_totals(Reader *reader, const char *line) {
    double instructions = NAN, cycles = NAN;
    scan_count(text_past(line, "Instructions retired:"), &instructions);
    scan_count(text_past(line, "Active cycles:"), &cycles);
    scan_count(text_past(line, "Time (TSC):"), &g_array_index(reader->ticks, double, reader->ticks->len - 1));
    g_clear_pointer(&reader->columns, g_strfreev);
    // A count that is cut before its suffix is a thousand times too small, or more.
    if (isnan(instructions + cycles) || (reader->import->line.unended && !strstr(line, "ticks"))) {
        g_array_index(reader->ticks, double, reader->ticks->len - 1) = NAN;
        import_drop_row(reader->import, "the line of totals is cut short or damaged");
        return;
    }
    set(reader, "INST", "", scope_system(), instructions);
    set(reader, "ACYC", "", scope_system(), cycles);
    // The totals are cut to as few as two digits, so their ratio can be 10% off the printed IPC.
    Series *exact = import_derived(reader->import, "instructions", "", scope_system());
    series_set(exact, reader->ticks->len - 1, reader->ipc > 0 ? reader->ipc * cycles : instructions);
}

// It ends the line of totals, or in new releases has a line of its own.
static void take_residency(Reader *reader, const char *line) {
    const char *label = text_past(line, "C0 (active,non-halted)");
    double busy = NAN;
    if (label && reader->import->line.cut_number)
        import_drop_row(reader->import, "the log ends within it");
    else if (label && scan_count(text_past(label, ":"), &busy))
        set(reader, "C0res%", "%", scope_system(), busy);
}

// "SKT 0 package consumed 4.06 Joules", from before energy had a column.
static void take_energy(Reader *reader, const char *line) {
    int socket = 0;
    double joules = NAN;
    const char *part = text_index(line, "SKT", &socket);
    if (part && scan_count(text_past(part, "consumed"), &joules))
        set(reader, text_after(part, "DIMM") ? "DIMM energy" : "CPU energy", "Joules", scope_socket(socket),
            joules);
}

static bool is_traffic_heading(const char *line) {
    return strstr(line, "MEM (GB)->|") ||
           (text_after(line, "|") && (strstr(line, "READ") || strstr(line, "energy")));
}

// Whether all that follows the first bar is names of columns, and no prose.
static bool has_only_names(const char *line) {
    g_auto(GStrv) cells = g_strsplit(strchr(line, '|') + 1, "|", -1);
    for (char **cell = cells; *cell; cell++)
        if (strlen(g_strstrip(*cell)) > 24 || strpbrk(*cell, "\"'`,;."))
            return false;
    return true;
}

static bool is_core_heading(const char *line) {
    return strstr(line, "Core (SKT)") && strchr(line, '|') && has_only_names(line);
}

static void take_heading(Reader *reader, const char *line) {
    reader->in_cores = is_core_heading(line);
    if (reader->in_cores) {
        if (reader->ticks->len == 1)
            import_select(reader->import);
        g_array_append_val(reader->ticks, ((double){NAN}));
        import_note_sample(reader->import);
        reader->ipc = NAN;
        reader->binary |= strstr(line, "L3CLK") != NULL;
    }
    g_strfreev(reader->columns);
    reader->columns = fields_copy(strchr(line, '|') + 1, '|');
    size_t count = g_strv_length(reader->columns);
    if (count && !*reader->columns[count - 1])
        g_clear_pointer(&reader->columns[count - 1], g_free);
    for (size_t i = 0; i < MOST_CELLS && reader->columns[i]; i++) {
        const char *unit = pcm_unit(reader->columns[i]);
        // The text gives each count a suffix of its own.
        reader->units[i] = g_str_equal(unit, "M") ? "" : unit;
    }
}

static double median_ticks(const GArray *ticks) {
    g_autofree double *known = g_new(double, ticks->len);
    size_t count = 0;
    for (size_t i = 0; i < ticks->len; i++)
        if (g_array_index(ticks, double, i) > 0)
            known[count++] = g_array_index(ticks, double, i);
    return count ? gsl_stats_median(known, 1, count) : NAN;
}

static void set_times(Reader *reader) {
    Import *import = reader->import;
    double rate = import->options->tick_rate > 0 ? import->options->tick_rate : reader->banner.tick_rate,
           usual = median_ticks(reader->ticks);
    if (rate > 0 && usual > 0) {
        import->track->timing = g_strdup_printf("Each sample lasts its Time (TSC) at %s. Active cycles are "
                                                "summed over all CPUs, and are no measure of time.",
                                                quantity(rate, "Hz").text);
    } else {
        bool unstated = !import->options->interval && !reader->banner.interval;
        if (unstated && (usual < 0.7e9 || usual > 6e9)) {
            import_fail(import,
                        "the log does not give its sampling interval, and %s ticks a sample are too many or "
                        "too few for 1 s; state it with "
                        "--interval or --tick-rate",
                        quantity(usual, "1").text);
            return;
        }
        if (!(usual > 0))
            usual = 1;
        rate = usual / to_seconds(import->options->interval || unstated ? import_assume_interval(import)
                                                                        : reader->banner.interval);
    }
    double seconds = 0;
    for (size_t i = 0; i < reader->ticks->len; i++) {
        double ticks = g_array_index(reader->ticks, double, i);
        seconds = fmin(seconds + (ticks > 0 ? ticks : usual) / rate, MAX_RUN_SECONDS);
        track_add_sample(import->track, MAX(to_nanos(seconds), track_end(import->track) + 1));
    }
}

static void finish(Reader *reader) {
    Import *import = reader->import;
    if (import->track->series_count == 0)
        return;
    PcmUnits stated = import->options->pcm_units ? import->options->pcm_units : reader->banner.units;
    if (stated ? stated == PCM_UNITS_BINARY : reader->binary)
        pcm_use_binary_units(import->track);
    pcm_set_cpus(import_derived(import, "Logical CPUs", "", scope_system()),
                 reader->banner.cpus ? reader->banner.cpus : reader->cpus);
    FOR_EACH (Event, event, import->track->events) {
        if (!text_is_one_of(event->name, "READ|WRITE"))
            continue;
        event->step = 0.01;
        const Series *last = event->series->pdata[event->series->len - 1];
        if (series_end(last) + 1 == reader->ticks->len)
            import_warn(import, WARN_CUT_LOG,
                        "the last sample lacks its traffic, which is left as a gap; the log seems cut short");
    }
    if (reader->ticks->len == 1 && !g_hash_table_contains(import->track->events_by_name, "ACYC"))
        import_warn(import, WARN_CUT_LOG, "the log ends within its first sample, so it lacks rows");
    import->track->coverage = COVERS_SYSTEM;
    set_times(reader);
}

static void read_pcm_text(Import *import) {
    g_autoptr(GArray) ticks = g_array_new(false, false, sizeof(double));
    Reader reader = {.import = import, .ticks = ticks};
    while (import_next_pasted(import)) {
        char *line = import->line.text;
        if (is_core_heading(line) || (ticks->len && is_traffic_heading(line)))
            take_heading(&reader, line);
        else if (ticks->len == 0)
            banner_read(&reader.banner, line);
        else if (strstr(line, "Instructions retired:"))
            take_totals(&reader, line);
        else if (strstr(line, " consumed ") && strstr(line, "Joules"))
            take_energy(&reader, line);
        else if (strchr(line, '|'))
            g_clear_pointer(&reader.columns, g_strfreev);
        else if (reader.columns)
            take_table_row(&reader, line);
        if (ticks->len)
            take_residency(&reader, line);
    }
    finish(&reader);
    g_strfreev(reader.columns);
}

static Evidence recognise_pcm_text(const char *line) {
    return evidence_if(is_core_heading(line));
}

const Format pcm_text_format = {"pcm-text", recognise_pcm_text, read_pcm_text, NULL};
