// The CSV of Intel PCM's `pcm`. READ and WRITE are amounts per row, and TIME(ticks) is the row's length.
#include "ingest/base/text.h"
#include "ingest/formats/pcm/table.h"
#include "ingest/formats/registry.h"

// Release 2.11, the first with decimal units, is of April 2016.
#define DECIMAL_SINCE ((Nanos)1459468800 * SECOND)

typedef struct {
    size_t width;
    int ticks, cycles, frequency, active_frequency, active_ghz; // columns of the first block, or -1
    GPtrArray *cpu_counts;
    bool fixed_decimals;
    double nominal_rate; // Hz, by CFREQ / AFREQ
    double sum_ticks, sum_cycles;
    double busy_cycles, busy_ticks; // over rows where FREQ is precise enough to count the CPUs by
} Columns;

static void begin(PcmTable *table, void *state) {
    Columns *columns = state;
    const Heading *heading = table->heading;
    g_ptr_array_set_size(columns->cpu_counts, 0);
    *columns = (Columns){.ticks = heading_find(heading, "TIME(ticks)"),
                         .cycles = heading_find(heading, "ACYC"),
                         .frequency = heading_find(heading, "FREQ"),
                         .active_frequency = heading_find(heading, "AFREQ"),
                         .active_ghz = heading_find(heading, "CFREQ"),
                         .cpu_counts = columns->cpu_counts};
    columns->width = heading_bind_pcm(heading, &table->sheet, columns->cpu_counts);
    int needed[] = {columns->ticks,      columns->cycles,    columns->frequency, columns->active_frequency,
                    columns->active_ghz, (int)columns->width};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        sheet_need(&table->sheet, needed[i]);
    sheet_select(&table->sheet);
}

static const char *check(PcmTable *table, void *state, double *ticks) {
    const Columns *columns = state;
    Sheet *sheet = &table->sheet;
    double surplus;
    // A healthy log has no final newline, so only the closing separator shows that the last cell is whole.
    if (sheet->cells.width < columns->width + (table->heading->closed && table->import->line.unended))
        return "it is short of cells, as when PCM is stopped in mid-row";
    if (columns->width == table->heading->count && sheet->cells.width > columns->width + 1 &&
        fields_number(&sheet->cells, columns->width, &surplus))
        return "it has more cells than the heading";
    *ticks = sheet_number(sheet, columns->ticks);
    if (columns->ticks >= 0 && !(*ticks > 0 && *ticks < 1e12))
        return "its TIME(ticks) is not a length";
    if (sheet_number(sheet, columns->cycles) > 1e6 * *ticks)
        return "its counters have wrapped, or another tool reset them";
    return NULL;
}

static void store(PcmTable *table, void *state) {
    Columns *columns = state;
    Sheet *sheet = &table->sheet;
    double ticks = sheet_number(sheet, columns->ticks), cycles = sheet_number(sheet, columns->cycles),
           frequency = sheet_number(sheet, columns->frequency);
    if (sheet->rows == 0) {
        const char *point =
            columns->ticks < 0 ? NULL : strpbrk(fields_text(&sheet->cells, (size_t)columns->ticks), ".,");
        columns->fixed_decimals = columns->active_ghz >= 0 || (point && strlen(point) == 3 && ticks >= 10);
        columns->nominal_rate =
            1e9 * sheet_number(sheet, columns->active_ghz) / sheet_number(sheet, columns->active_frequency);
    }
    columns->sum_ticks += ticks;
    columns->sum_cycles += cycles;
    if (frequency >= 0.2 && cycles > 0) {
        columns->busy_cycles += cycles;
        columns->busy_ticks += frequency * ticks;
    }
    sheet_store(sheet);
}

static bool near_round_frequency(double megahertz, double tolerance) {
    return fabs(megahertz - 100 * round(megahertz / 100)) < tolerance * megahertz;
}

// The file never states its release. `rate` is TIME's printed units a second, or NAN.
static bool has_binary_units(const PcmTable *table, const Columns *columns, double rate) {
    const Heading *heading = table->heading;
    PcmUnits stated =
        table->import->options->pcm_units ? table->import->options->pcm_units : table->banner.units;
    if (stated)
        return stated == PCM_UNITS_BINARY;
    if (heading_find(heading, "L3CLK|L2CLK") >= 0)
        return true;
    bool early = !table->clock.date_unknown && table->clock.first.civil < DECIMAL_SINCE;
    // The binary releases always print L2HIT beside L3HIT.
    bool lacks_l2 = heading_find(heading, "L3HIT") >= 0 && heading_find(heading, "L2HIT") < 0;
    bool modern = columns->fixed_decimals || lacks_l2 || heading_find(heading, "LOCAL") >= 0 ||
                  (!heading->sparse && *heading->labels[heading->count - 1]);
    if (modern || (heading->separator == ',' && !early))
        return false;
    bool binary =
        early || (near_round_frequency(rate * 1.048576, 0.003) && !near_round_frequency(rate, 0.006));
    import_warn(table->import, WARN_ASSUMED_UNIT,
                "this layout fits PCM 2.9 to 201902, and a GB is taken as %s bytes by the %s; the other size "
                "of a GB is 7.4%% %s, so state it with --pcm-units",
                binary ? "2^30" : "10^9",
                early    ? "log's date"
                : binary ? "rate of TIME"
                         : "log's date and the rate of TIME",
                binary ? "less" : "more");
    return binary;
}

// Core blocks can be a selection, and ACYC / (FREQ x TIME) is rough, so each checks the other.
static void set_cpu_counts(const PcmTable *table, const Columns *columns) {
    g_autoptr(GHashTable) per_socket = g_hash_table_new(NULL, NULL);
    double cores = 0, sockets = 0, estimate = round(columns->busy_cycles / columns->busy_ticks);
    FOR_EACH (Series, series, columns->cpu_counts) {
        void *socket = GINT_TO_POINTER(series->scope.socket);
        sockets += series->scope.kind == SCOPE_SOCKET;
        if (series->scope.kind != SCOPE_CORE)
            continue;
        cores++;
        g_hash_table_insert(per_socket, socket,
                            GINT_TO_POINTER(GPOINTER_TO_INT(g_hash_table_lookup(per_socket, socket)) + 1));
    }
    // The estimate is of the first block, which is a socket's where the system's is left out.
    const Series *first = columns->cpu_counts->len ? columns->cpu_counts->pdata[0] : NULL;
    if (first && first->scope.kind != SCOPE_SYSTEM)
        estimate *= first->scope.kind == SCOPE_SOCKET ? sockets : NAN;
    double all = table->banner.cpus ? table->banner.cpus : estimate > 1.2 * cores ? estimate : cores;
    FOR_EACH (Series, series, columns->cpu_counts) {
        double cpus = series->scope.kind == SCOPE_SYSTEM ? all : series->scope.kind == SCOPE_CORE;
        if (series->scope.kind == SCOPE_SOCKET)
            cpus =
                all == cores
                    ? GPOINTER_TO_INT(g_hash_table_lookup(per_socket, GINT_TO_POINTER(series->scope.socket)))
                    : all / sockets;
        pcm_set_cpus(series, cpus);
    }
}

// TIME's printed units a second, from the best source; NAN if there is none.
static double choose_rate(PcmTable *table, const Columns *columns, double calibrated, bool sure,
                          double million, const char **source) {
    const ReadOptions *options = table->import->options;
    *source = "as --tick-rate says";
    if (options->tick_rate > 0)
        return options->tick_rate / million;
    *source = "by the stamps";
    if (sure)
        return calibrated;
    *source = "by the banner";
    if (table->banner.tick_rate > 0)
        return table->banner.tick_rate / million;
    *source = "by --interval";
    if (options->interval)
        return columns->sum_ticks / (double)table->sheet.rows / to_seconds(options->interval);
    bool by_nominal = columns->nominal_rate > 1e8 && columns->nominal_rate < 1e11;
    *source = by_nominal ? "by CFREQ / AFREQ" : "by the stamps";
    double rate = by_nominal ? columns->nominal_rate / million : calibrated;
    if (rate > 0)
        import_warn(table->import, WARN_ASSUMED_INTERVAL,
                    "the log is too short to time its rows well; TIME is taken to run at %s %s, so state it "
                    "with --tick-rate",
                    quantity(rate * million, "Hz").text, *source);
    return rate;
}

static void finish(PcmTable *table, void *state) {
    const Columns *columns = state;
    Track *track = table->import->track;
    bool sure = false;
    double rate = columns->ticks < 0 ? NAN : row_clock_calibrate(&table->clock, &sure);
    bool binary = has_binary_units(table, columns, rate);
    double million = binary ? 0x1p20 : 1e6;
    if (binary)
        pcm_use_binary_units(track);
    set_cpu_counts(table, columns);
    FOR_EACH (Event, event, track->events)
        if (columns->fixed_decimals && event->unit.dimension.bytes && event->unit.kind == KIND_AMOUNT)
            event->step = 0.01;
    const char *source = NULL;
    if (columns->ticks >= 0)
        rate = choose_rate(table, columns, rate, sure, million, &source);
    if (rate > 0) {
        g_autoptr(GString) timing = g_string_new("");
        g_string_printf(timing,
                        "TIME(ticks) is wall-clock time: one CPU's time-stamp counter, which never stops. It "
                        "adds up to %.6g and runs at %.6g a second (%.1f MHz, %s), which makes %.6g s.",
                        columns->sum_ticks, rate, rate * million / 1e6, source, columns->sum_ticks / rate);
        if (columns->sum_cycles > 0)
            g_string_append_printf(
                timing,
                " ACYC is not: it is summed over all CPUs, stops when they idle and follows their clock "
                "speed. Here it adds up to %.6g, which would make %.6g s.",
                columns->sum_cycles, columns->sum_cycles / rate);
        track->timing = g_strdup(timing->str);
    }
    if (columns->ticks >= 0 && !(rate > 0) && table->sheet.rows == 1) {
        track_set_totals(track, NAN);
        import_warn(
            table->import, WARN_NO_TIME,
            "one row cannot show how fast TIME runs, so there are no rates; state it with --tick-rate");
        return;
    }
    row_clock_finish(&table->clock, rate);
}

static void read_pcm(Import *import) {
    static const PcmDialect dialect = {begin, check, store, finish};
    g_autoptr(GPtrArray) cpu_counts = g_ptr_array_new();
    Columns columns = {.cpu_counts = cpu_counts};
    pcm_table_read(import, &dialect, &columns);
}

static Evidence recognise_pcm(const char *line) {
    if (!heading_is_stamped(line))
        return evidence_if(heading_is_unstamped(line));
    g_autoptr(Heading) heading = heading_new("", line);
    return evidence_if(heading_find(heading, "EXEC|AFREQ|L3MISS|TIME(ticks)|PhysIPC") >= 0 ||
                       (heading_find(heading, "READ") >= 0 && text_has(line, "System")));
}

const Format pcm_csv_format = {"pcm", recognise_pcm, read_pcm, NULL};
