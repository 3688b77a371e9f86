// The CSV of Intel PCM's `pcm-memory`. Its cells are already rates, in decimal MB/s.
#include "ingest/base/text.h"
#include "ingest/formats/pcm/table.h"
#include "ingest/formats/registry.h"

#define HBM_READS "HBM Read (MB/s)|MCDRAM Read (MB/s)"
#define SYSTEM_COLUMNS "Read|Write|Memory|DRAMRead|DRAMWrite|PMMREAD|PMMWrite|CXLRead"

static void bind_column(PcmTable *table, size_t index, bool other_memories, bool hbm) {
    const char *name = table->heading->names[index], *label = table->heading->labels[index], *rest = NULL;
    int socket = -1, channel = 0;
    if (!text_index(label, "SKT", &socket))
        text_index(label, "Socket", &socket);
    if (text_is_one_of(name, SYSTEM_COLUMNS)) {
        // Three totals add the other memories to DRAM, and even those called DRAM add HBM.
        g_autofree char *mixed = other_memories && text_is_one_of(name, "Read|Write|Memory")
                                     ? g_strconcat(name, " of all memories", NULL)
                                 : hbm && text_after(name, "DRAM") ? g_strconcat(name, " with HBM", NULL)
                                                                   : NULL;
        sheet_bind(&table->sheet, index, mixed ? mixed : name, "MB/s", scope_system());
    } else if (socket >= 0 && (rest = text_index(name, "Ch", &channel))) {
        g_autofree char *event = g_strconcat("Channel ", rest, NULL);
        Series *series = sheet_bind(&table->sheet, index, event, "MB/s", scope_channel(socket, channel));
        // A channel without traffic has empty cells.
        if (series)
            series->absent = 0;
    } else if (socket >= 0 && *name) {
        bool traffic = text_has(name, "(MB/s)") || text_after(name, "EDC_") || text_after(name, "CXL.");
        sheet_bind(&table->sheet, index, name,
                   traffic                 ? "MB/s"
                   : text_has(name, "/s)") ? "1/s"
                                           : "ratio",
                   scope_socket(socket));
    }
}

static void begin(PcmTable *table, void *has_hbm) {
    bool other_memories = false, hbm = false;
    for (size_t i = 0; i < table->heading->count; i++) {
        other_memories |= pcm_names_other_memory(table->heading->names[i]);
        hbm |= pcm_names_hbm(table->heading->names[i]);
    }
    for (size_t i = 0; i < table->heading->count; i++)
        if ((int)i != table->heading->date && (int)i != table->heading->time)
            bind_column(table, i, other_memories, hbm);
    *(bool *)has_hbm = hbm;
    // Rows can shift, so every cell must be at hand.
    sheet_select_keeping_cells(&table->sheet);
}

// By how many cells the row is wider than the heading.
static long surplus_cells(PcmTable *table) {
    Fields *cells = &table->sheet.cells;
    size_t width = cells->width;
    while (width > table->heading->count && *fields_text(cells, width - 1) == '\0')
        width--;
    return (long)width - (long)table->heading->count;
}

// Before 202207 a channel without traffic is left out of the row, which shifts all but the closing totals.
static const char *check(PcmTable *table, G_GNUC_UNUSED void *state, G_GNUC_UNUSED double *ticks) {
    Fields *cells = &table->sheet.cells;
    long surplus = surplus_cells(table);
    if (surplus == 0 && !table->import->line.unended)
        return NULL;
    long read = heading_find(table->heading, "Read") + surplus;
    double totals[3] = {0};
    for (long i = 0; i < 3; i++)
        if (read < 2 || !fields_number(cells, (size_t)(read + i), &totals[i]))
            return surplus || read >= 2 ? "its cells do not match the heading" : NULL;
    bool adds_up =
        fabs(totals[0] + totals[1] - totals[2]) < 0.03 && !(surplus && table->import->line.unended);
    return adds_up ? NULL : "it is cut short, or its cells do not match the heading";
}

// How many cells from `first` on are HBM channels: they add up to the totals that follow them. -1 if none do.
static long count_hbm_cells(Fields *cells, size_t first) {
    double reads = 0, writes = 0, at[3];
    for (size_t next = first; fields_number(cells, next, &at[0]) && fields_number(cells, next + 1, &at[1]) &&
                              fields_number(cells, next + 2, &at[2]);
         next += 2) {
        double rounding = 0.02 * (double)(next - first + 1);
        if (fabs(at[0] - reads) < rounding && fabs(at[1] - writes) < rounding &&
            fabs(at[0] + at[1] - at[2]) < 0.03)
            return (long)(next - first);
        reads += at[0];
        writes += at[1];
    }
    return -1;
}

// Idle HBM channels are left out of a row in every release. Gives each column's cell, or -1 for such a
// channel.
static bool follow_hbm_channels(PcmTable *table, long surplus, long *places) {
    char **names = table->heading->names;
    long shift = 0, headed = 0;
    for (long i = 0; names[i]; i++) {
        if (text_is_one_of(names[i], HBM_READS)) {
            long found = count_hbm_cells(&table->sheet.cells, (size_t)(i - headed + shift));
            if (found < 0)
                return false;
            shift += found - headed;
        }
        headed = text_after(names[i], "EDC_") ? headed + 1 : 0;
        places[i] = headed ? -1 : i + shift;
    }
    return shift == surplus;
}

static void store(PcmTable *table, void *has_hbm) {
    Sheet *sheet = &table->sheet;
    long surplus = surplus_cells(table);
    g_autofree long *places = *(bool *)has_hbm ? g_new(long, table->heading->count) : NULL;
    bool placed = places && follow_hbm_channels(table, surplus, places);
    if (surplus == 0 && !placed) {
        sheet_store(sheet);
        return;
    }
    if (!placed)
        import_warn_here(
            table->import, WARN_SHIFTED_ROW,
            "a row lists other channels than the heading, so only its system totals are used; PCM "
            "202207 and later keep them in place");
    for (guint i = 0; i < sheet->columns->len; i++) {
        SheetColumn column = g_array_index(sheet->columns, SheetColumn, i);
        long place = placed                                      ? places[column.index]
                     : column.series->scope.kind == SCOPE_SYSTEM ? column.index + surplus
                                                                 : -1;
        if (place < 0 && placed && surplus == 0)
            place = column.index;
        double value = sheet_number(sheet, (int)place);
        series_set(column.series, sheet->rows, isnan(value) && placed ? column.series->absent : value);
    }
    import_note_sample(table->import);
    sheet->rows++;
}

static void finish(PcmTable *table, G_GNUC_UNUSED void *state) {
    row_clock_finish(&table->clock, NAN);
    Nanos step = track_step(table->import->track);
    if (step < SECOND / 20)
        import_warn(table->import, WARN_COARSE_ROUNDING,
                    "pcm-memory divides by whole milliseconds, so at %s a sample its rates can be off by "
                    "%.0f%%; sample every 100 ms or more",
                    quantity_time(step).text, fmin(100, 0.1 / to_seconds(step)));
}

static void read_pcm_memory(Import *import) {
    static const PcmDialect dialect = {begin, check, store, finish};
    pcm_table_read(import, &dialect, &(bool){false});
}

static Evidence recognise_pcm_memory(const char *line) {
    if (!heading_is_stamped(line))
        return EVIDENCE_NONE;
    g_autoptr(Heading) heading = heading_new("", line);
    return evidence_if(heading_find(heading, "Ch0Read|Mem Read (MB/s)|Memory (MB/s)|DRAMRead") >= 0 ||
                       (heading_find(heading, "Memory") >= 0 && heading_find(heading, "Read") >= 0));
}

const Format pcm_memory_csv_format = {"pcm-memory", recognise_pcm_memory, read_pcm_memory, NULL};
