#include "ingest/formats/pcm/table.h"

#include "ingest/base/text.h"

static void end_run(PcmTable *table, const PcmDialect *dialect, void *state) {
    if (table->heading && table->sheet.rows)
        dialect->finish(table, state);
    import_end_run(table->import);
}

static void begin_run(PcmTable *table, const PcmDialect *dialect, void *state) {
    sheet_begin(&table->sheet, table->import, table->heading->separator);
    row_clock_begin(&table->clock, table->import);
    sheet_need(&table->sheet, table->heading->date);
    sheet_need(&table->sheet, table->heading->time);
    table->import->track->coverage = COVERS_SYSTEM;
    dialect->begin(table, state);
}

static bool read_stamp(PcmTable *table, Stamp *stamp) {
    Fields *cells = &table->sheet.cells;
    const char *time = fields_text(cells, (size_t)table->heading->time);
    if (table->heading->date < 0)
        return stamp_parse(time, DATE_ORDER_UNKNOWN, stamp) ||
               row_clock_parse_undated(&table->clock, time, stamp);
    return row_clock_parse(&table->clock, fields_text(cells, (size_t)table->heading->date), time, stamp);
}

static void take_row(PcmTable *table, const PcmDialect *dialect, void *state) {
    Stamp stamp;
    double ticks = NAN;
    if (!sheet_split(&table->sheet))
        return;
    if (!read_stamp(table, &stamp)) {
        bool cut = table->import->line.unended && g_ascii_isdigit(*table->import->line.text);
        if (cut)
            import_drop_row(table->import, "the log ends within it");
        else
            sheet_reject(&table->sheet, table->heading->count,
                         "its date or time cannot be read (a spreadsheet may have reformatted it)");
        return;
    }
    const char *fault = dialect->check(table, state, &ticks);
    if (fault) {
        import_drop_row(table->import, fault);
        return;
    }
    ClockStep step = row_clock_add(&table->clock, stamp, ticks);
    if (step == CLOCK_NEXT)
        dialect->store(table, state);
    if (step != CLOCK_RESTARTED)
        return;
    // The row's cells stay valid for the new run, whose heading is the same.
    Fields cells = table->sheet.cells;
    table->sheet.cells = (Fields){0};
    end_run(table, dialect, state);
    begin_run(table, dialect, state);
    fields_clear(&table->sheet.cells);
    table->sheet.cells = cells;
    if (!table->import->error && read_stamp(table, &stamp) &&
        row_clock_add(&table->clock, stamp, ticks) == CLOCK_NEXT)
        dialect->store(table, state);
}

// Rows of data begin with a digit, and are far too many and too wide to search for words.
static bool begins_with_number(const char *line) {
    return g_ascii_isdigit(line[strspn(line, "\" ")]);
}

// The labels of a process that is appended stick to the end of the last row, which has no newline.
static const char *glued_labels(const Line *line) {
    const char *last_digit = line->text + line->length;
    if (line->length < 8 || g_ascii_isdigit(last_digit[-1]) || g_ascii_isdigit(last_digit[-2]))
        return NULL;
    return memmem(line->text, line->length, "System", 6);
}

void pcm_table_read(Import *import, const PcmDialect *dialect, void *state) {
    PcmTable table = {.import = import};
    g_autoptr(GString) above = g_string_new("");
    while (import_next(import)) {
        const char *line = import->line.text, *labels = NULL;
        if (begins_with_number(line)) {
            if ((labels = glued_labels(&import->line))) {
                g_string_assign(above, labels);
                import->line.length = (size_t)(labels - line);
                import->line.text[import->line.length] = '\0';
            }
            if (table.heading)
                take_row(&table, dialect, state);
            continue;
        }
        if (heading_is_stamped(line)) {
            end_run(&table, dialect, state);
            heading_free(table.heading);
            table.heading = heading_new(above->str, line);
            g_string_assign(above, line);
            begin_run(&table, dialect, state);
            continue;
        }
        // A title, or a message of PCM's, can stand between the two rows of a heading.
        if (heading_may_be_labels(line) ||
            (line[strspn(line, " \t,;\"")] != '\0' && !heading_may_be_labels(above->str)))
            g_string_assign(above, line);
        banner_read(&table.banner, line);
        if (heading_is_unstamped(line))
            import_fail(import, "this PCM heading lacks its Time column; use the file as PCM wrote it");
        if (table.heading && !text_has(line, "System"))
            take_row(&table, dialect, state);
    }
    end_run(&table, dialect, state);
    heading_free(table.heading);
    sheet_clear(&table.sheet);
    row_clock_clear(&table.clock);
}
