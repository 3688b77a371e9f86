// AMD uProf's AMDuProfPcm: a time series under a row of scopes and a row of names, or cumulative tables.
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/read/sheet.h"

typedef struct {
    Import *import;
    char **scopes;   // the last row that named scopes
    bool cumulative; // `scopes` heads a table with a metric per row
    bool wants_names;
    Sheet sheet;
    size_t width;
    Nanos interval, elapsed;
    int stamps;                     // their column plus 1, or 0
    Nanos last_stamp, stamped_span; // a time of day, and the time from the first row to that one
    size_t last_stamped_row;
} Reader;

static bool read_scope(const char *cell, Scope *scope) {
    const char *dash = strrchr(cell, '-');
    int index = 0;
    *scope = scope_system();
    if (text_is_one_of(cell, "System|System (Aggregated)"))
        return true;
    const char *end = dash ? text_index(dash + 1, "", &index) : NULL;
    if (!end || *end)
        return false;
    if (text_after(cell, "Core"))
        *scope = scope_core(-1, index);
    else if (text_after(cell, "Package") || text_after(cell, "Socket"))
        *scope = scope_socket(index);
    else if (text_after(cell, "CCX"))
        *scope = scope_part(SCOPE_GROUP, -1, phrase("ccx%d", index).text);
    else if (text_after(cell, "CCD"))
        *scope = scope_part(SCOPE_GROUP, -1, phrase("ccd%d", index).text);
    return scope->kind != SCOPE_SYSTEM;
}

// Most figures are already ratios; only a few are counts.
static char *unit_of(const char *name) {
    const char *open = g_str_has_suffix(name, ")") ? strrchr(name, '(') : NULL;
    g_autofree char *inside = open ? g_strndup(open + 1, strlen(open) - 2) : NULL;
    if (text_after(name, "Eff Freq"))
        return g_strdup("level MHz");
    if (inside && unit_parse(inside).known)
        return unit_parse(inside).dimension.seconds ? g_strconcat("level ", inside, NULL)
                                                    : g_steal_pointer(&inside);
    if (g_str_has_suffix(name, "%"))
        return g_strdup("%");
    if (text_after(name, "Frontend_Bound") || text_after(name, "Backend_Bound") ||
        text_after(name, "Bad_Speculation") || text_after(name, "Retiring"))
        return g_strdup("%");
    bool count = !open && (text_after(name, "Retired") || text_after(name, "Cycles") ||
                           text_is_one_of(name, "L3 Access|L3 Miss"));
    return g_strdup(count ? "" : "ratio");
}

// "Mem Ch-A RdBw (GB/s)" is a channel's. Returns the event's name.
static char *place_channel(const char *name, Scope *scope) {
    const char *letter = text_after(name, "Mem Ch-");
    if (!letter || !g_ascii_isupper(*letter))
        return g_strdup(name);
    *scope = scope_channel(scope->socket, *letter - 'A');
    return g_strconcat("Mem Ch", letter + 1, NULL);
}

static Series *series_named(const Track *track, const char *base, const Scope *scope) {
    FOR_EACH (Event, event, track->events)
        if (g_str_equal(event->meaning.base, base))
            return g_hash_table_lookup(event->series_by_scope, scope->name);
    return NULL;
}

// IPC must be a ratio of sums, so utilisation and clock give the cycles that weigh each sample.
static void derive_rates(Import *import, size_t rows) {
    const Event *ipc = NULL;
    FOR_EACH (Event, event, import->track->events) {
        if (meaning_has_role(&event->meaning, "cycles"))
            return;
        if (!ipc && meaning_has_role(&event->meaning, "ratio.ipc"))
            ipc = event;
    }
    // Counts for only some cores would pass for those of all.
    for (size_t s = 0; ipc && s < ipc->series->len; s++) {
        const Scope *scope = &((Series *)ipc->series->pdata[s])->scope;
        if (scope->kind == SCOPE_CORE && !(series_named(import->track, "utilization", scope) &&
                                           series_named(import->track, "eff_freq", scope)))
            return;
    }
    for (size_t s = 0; ipc && s < ipc->series->len; s++) {
        const Series *ratio = ipc->series->pdata[s];
        const Series *busy = series_named(import->track, "utilization", &ratio->scope),
                     *clock = series_named(import->track, "eff_freq", &ratio->scope);
        // An aggregate's figures are means over CPUs, so they give no count.
        if (!busy || !clock || ratio->scope.kind != SCOPE_CORE)
            continue;
        Series *cycles = import_derived(import, "cycles", "MHz", ratio->scope),
               *instructions = import_derived(import, "instructions", "M/s", ratio->scope);
        for (size_t row = 0; row < rows; row++) {
            series_set(cycles, row, series_at(busy, row) / 100 * series_at(clock, row));
            series_set(instructions, row, series_at(cycles, row) * series_at(ratio, row));
        }
    }
}

// The rows' own stamps go before the preamble, and --interval before both.
static Nanos choose_interval(Reader *reader) {
    Import *import = reader->import;
    bool stamped = reader->stamped_span > 0 && reader->last_stamped_row > 0;
    if (import->options->interval || (!stamped && !reader->interval))
        return import_assume_interval(import);
    import->track->timing =
        g_strdup(stamped ? "Each sample is as long as the mean step of the Timestamp column."
                         : "Each sample is as long as the preamble's 'Sample interval'.");
    return stamped ? MAX(reader->stamped_span / (Nanos)reader->last_stamped_row, 1) : reader->interval;
}

static void end_run(Reader *reader) {
    Import *import = reader->import;
    if (reader->sheet.rows) {
        Nanos interval = choose_interval(reader);
        for (size_t row = 1;
             row <= reader->sheet.rows && to_seconds(interval) * (double)row <= MAX_RUN_SECONDS; row++)
            track_add_sample(import->track, (Nanos)row * interval);
        derive_rates(import, reader->sheet.rows);
    } else if (!sheet_is_open(&reader->sheet) && import->track->series_count) {
        track_set_totals(import->track,
                         to_seconds(reader->elapsed ? reader->elapsed : import->options->interval));
    }
    import_end_run(import);
    sheet_clear(&reader->sheet);
    g_strfreev(reader->scopes);
    *reader = (Reader){.import = import};
}

static void take_names(Reader *reader, char **names, char separator) {
    Scope scope = scope_system();
    size_t scoped = reader->scopes ? g_strv_length(reader->scopes) : 0;
    sheet_begin(&reader->sheet, reader->import, separator);
    for (size_t i = 0; names[i]; i++) {
        Scope named;
        if (i < scoped && read_scope(reader->scopes[i], &named))
            scope = named;
        if (text_equal(names[i], "Timestamp"))
            reader->stamps = (int)i + 1;
        if (!*names[i] || text_equal(names[i], "Timestamp"))
            continue;
        Scope own = scope;
        g_autofree char *name = place_channel(names[i], &own);
        g_autofree char *unit = unit_of(name);
        sheet_bind(&reader->sheet, i, name, unit, own);
        reader->width = i + 1;
    }
    reader->wants_names = false;
}

static void take_cumulative_row(Reader *reader, char **cells) {
    for (size_t i = 1; *cells[0] && cells[i] && reader->scopes[i]; i++) {
        Scope scope;
        double value = NAN;
        if (!read_scope(reader->scopes[i], &scope))
            continue;
        if (!number_parse_unmarked(cells[i], &value)) {
            if (g_ascii_isdigit(*cells[i]))
                import_warn_cell(reader->import, cells[i]);
            continue;
        }
        g_autofree char *name = place_channel(cells[0], &scope);
        g_autofree char *unit = unit_of(name);
        series_set(import_series(reader->import, name, unit, scope), 0, value);
    }
}

static void take_stamp(Reader *reader) {
    Stamp stamp;
    if (!reader->stamps ||
        !stamp_scan_time(fields_text(&reader->sheet.cells, (size_t)reader->stamps - 1), &stamp)) {
        // Without the first row's, the others have nothing to count from.
        reader->stamps = reader->sheet.rows ? reader->stamps : 0;
        return;
    }
    if (reader->sheet.rows && to_seconds(reader->stamped_span) < MAX_RUN_SECONDS)
        reader->stamped_span += (stamp.civil - reader->last_stamp + DAY + DAY / 2) % DAY - DAY / 2;
    reader->last_stamp = stamp.civil;
    reader->last_stamped_row = reader->sheet.rows;
}

static void take_sample(Reader *reader) {
    Sheet *sheet = &reader->sheet;
    if (!sheet_split(sheet))
        return;
    take_stamp(reader);
    if (sheet->cells.width >= reader->width + reader->import->line.unended) {
        sheet_store(sheet);
    } else {
        import_drop_row(reader->import, "it is short of cells");
        // Rows carry no time, so a lost one must keep its place.
        sheet->rows += !reader->import->line.unended;
    }
}

static bool take_preamble(Reader *reader, const char *line) {
    const char *value = strchr(line, ':');
    Stamp stamp;
    int milliseconds = 0;
    if (!value)
        return false;
    value += strspn(value, ":,; \t\"");
    line += *line == '"';
    g_autofree char *plain = g_strstrip(g_strdelimit(g_strdup(value), ",;\"", ' '));
    if (text_after(line, "Profile Time") && stamp_parse(plain, DATE_ORDER_UNKNOWN, &stamp))
        import_set_start(reader->import, stamp);
    else if (text_after(line, "Sample interval (ms)") && text_index(value, "", &milliseconds))
        reader->interval = milliseconds * (SECOND / 1000);
    else if (text_after(line, "Elapsed time (ms)") && text_index(value, "", &milliseconds))
        reader->elapsed = milliseconds * (SECOND / 1000);
    else
        return false;
    return true;
}

static bool names_metrics(const char *line) {
    return text_has(line, "IPC (Sys + User)") || text_has(line, "Total Mem Bw") ||
           (text_has(line, "Eff Freq") && text_has(line, "Utilization"));
}

static void take_line(Reader *reader, const char *line) {
    char separator = fields_guess_separator(line);
    g_auto(GStrv) cells = fields_copy(line, separator);
    Scope scope;
    if (!cells[0] || !cells[1])
        return;
    bool cumulative = text_equal(cells[0], "Metric") && read_scope(cells[1], &scope);
    if (cumulative || read_scope(cells[!*cells[0]], &scope)) {
        if (sheet_is_open(&reader->sheet))
            end_run(reader);
        g_strfreev(reader->scopes);
        reader->scopes = g_steal_pointer(&cells);
        reader->cumulative = cumulative;
        reader->wants_names = !cumulative;
    } else if (reader->cumulative) {
        import_note_cut_number(reader->import);
        if (reader->import->line.unended && !strchr(line, '.'))
            import_drop_row(reader->import, "the log ends within it");
        else
            take_cumulative_row(reader, cells);
    } else if (reader->wants_names || (!sheet_is_open(&reader->sheet) && names_metrics(line))) {
        take_names(reader, cells, separator);
    }
}

static bool is_title(const char *line) {
    return text_after(line + (*line == '"'), "AMDuProfPcm Report") != NULL;
}

static void read_uprof(Import *import) {
    Reader reader = {.import = import};
    while (import_next_pasted(import)) {
        const char *line = import->line.text;
        if (is_title(line))
            end_run(&reader);
        else if (sheet_is_open(&reader.sheet) && g_ascii_isdigit(line[strspn(line, "\" -")]))
            take_sample(&reader);
        else if (!take_preamble(&reader, line))
            take_line(&reader, line);
    }
    end_run(&reader);
}

static Evidence recognise_uprof(const char *line) {
    return evidence_if(is_title(line) || (names_metrics(line) && strpbrk(line, ",;\t")));
}

const Format uprof_format = {"uprof", recognise_uprof, read_uprof, NULL};
