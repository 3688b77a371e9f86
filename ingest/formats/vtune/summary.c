// VTune's -report summary: "name: value" nested by indentation, or CSV with the depth in its first column.
#include "ingest/base/builtin.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"
#include "ingest/formats/registry.h"
#include "ingest/read/fields.h"

#define DRAM_ROW "DRAM, GB/sec"
// The last words of the progress line, which has no line end.
#define PROGRESS "Generating a report"
#define PACKAGE_ROW "DRAM Single-Package, GB/sec"

typedef struct {
    Import *import;
    char separator; // 0 for text
    double seconds;
    bool in_platform_info;
} Reader;

static void end_run(Reader *reader) {
    if (reader->seconds > 0 || reader->import->track->series_count) {
        // Even a report with no counter says how long the run took.
        series_set(import_series(reader->import, "Elapsed Time", "s", scope_system()), 0,
                   reader->seconds > 0 ? reader->seconds : NAN);
        track_set_totals(reader->import->track, reader->seconds);
        reader->import->track->timing = g_strdup("The run's length is the report's Elapsed Time.");
    }
    import_end_run(reader->import);
    *reader = (Reader){.import = reader->import, .separator = reader->separator};
}

static void take_platform_fact(Reader *reader, const char *name, const char *value) {
    Import *import = reader->import;
    Stamp stamp;
    if (text_equal(name, "Collection start time") && strchr(value, ' ')) {
        // "HH:MM:SS DD/MM/YYYY UTC"
        Nanos midnight = 0;
        const char *date = stamp_scan_time(value, &stamp);
        if (!date || !stamp_scan_date(date, DATE_DAY_FIRST, &midnight))
            return;
        import_set_start(import, (Stamp){.civil = midnight + stamp.civil, .zoned = text_has(value, "UTC")});
        import->track->start_slack = SECOND;
    } else if (text_equal(name, "Collector Type")) {
        import->track->coverage = text_has(value, "per-process")   ? COVERS_PROCESS
                                  : text_has(value, "system-wide") ? COVERS_SYSTEM
                                                                   : COVERS_UNSTATED;
    } else if (text_equal(name, "Application Command Line") && !import->run->command) {
        import->run->command = text_printable(value);
    }
}

// CSV leaves the percent signs out.
static const char *unit_of(const char *name, const char *suffix) {
    if (text_is_one_of(name, "Clockticks|Instructions Retired|Loads|Stores") ||
        (g_str_has_suffix(name, " Count") && !text_has(name, "Thread") && !text_has(name, "CPU")))
        return "";
    if (g_str_has_suffix(name, ", GB"))
        return "GB";
    if (text_equal(name, "CPU Time"))
        return "s";
    if (text_is_one_of(name, "SP GFLOPS|DP GFLOPS|x87 GFLOPS"))
        return "GFLOP/s";
    bool is_share = *suffix == '%' || g_str_has_suffix(name, " Bound") ||
                    text_is_one_of(name, "Retiring|Bad Speculation|Memory Bandwidth|Memory Latency");
    return is_share ? "%" : "ratio";
}

// Other tools' "Memory Bandwidth" is traffic. VTune's is a node of the top-down tree.
static void take_bandwidth_node(Reader *reader, double percent) {
    Series *series = import_derived(reader->import, "mem_bandwidth", "%", scope_system());
    if (series->count == 0)
        series_set(series, 0, percent);
}

static void take_figure(Reader *reader, const char *name, const char *text) {
    if (text_equal(name, "Collection and Platform Info"))
        reader->in_platform_info = true;
    g_autofree char *digits = g_strndup(text, strspn(text, "0123456789.,"));
    double value = NAN;
    bool numeric = number_parse(digits, number_proven_mark(digits) == ',' ? ',' : '.', &value);
    if (numeric && text_equal(name, "Elapsed Time")) {
        if (reader->seconds > 0)
            end_run(reader);
        reader->seconds = value;
        reader->in_platform_info = false;
    } else if (reader->in_platform_info) {
        take_platform_fact(reader, name, text);
    } else if (numeric && reader->seconds > 0 && *name) {
        Series *series =
            import_series(reader->import, name, unit_of(name, text + strlen(digits)), scope_system());
        if (text_equal(name, "Memory Bandwidth"))
            take_bandwidth_node(reader, value);
        if (series->count == 0)
            series_set(series, 0, value);
        else if (text_equal(name, "Memory Bound") && value != series_at(series, 0))
            import_warn(
                reader->import, WARN_REPEATED_EVENT,
                "Memory Bound is printed more than once, as for two core types, and the first is used");
    }
}

// A bandwidth domain's row goes on: platform maximum, observed maximum, average.
static bool read_domain(const char *rest, double figures[3]) {
    for (size_t i = 0; i < 3; i++)
        if (!(rest = number_scan(rest + strspn(rest, "\", ;\t"), &figures[i])))
            return false;
    return true;
}

static void take_package_row(Reader *reader, const char *rest) {
    double figures[3];
    if (read_domain(rest, figures) && figures[0] > 0 && figures[0] < reader->import->run->peak / 1e9 &&
        figures[2] >= threshold("saturated.achievable") * figures[0])
        import_warn(reader->import, WARN_COUNTER_MEANING,
                    "a single package averages %s of its own maximum, so one socket is full, whatever the "
                    "whole machine's utilisation",
                    quantity(figures[2] / figures[0], "%").text);
}

// In GB/s. The table's average has been seen a hundred times too low, where the report's total was right.
static double settle_average(Reader *reader, double average) {
    const Event *total =
        g_hash_table_lookup(reader->import->track->events_by_name, "Total Memory Traffic, GB");
    double counted = total ? series_at(total->series->pdata[0], 0) / reader->seconds : NAN;
    if (!(counted > 2 * average + 0.001))
        return average;
    import_warn(
        reader->import, WARN_INCONSISTENT,
        "the table gives an average of %s, but the report's Total Memory Traffic makes %s, which is used",
        quantity(average * 1e9, "B/s").text, quantity(counted * 1e9, "B/s").text);
    return counted;
}

static void take_dram_row(Reader *reader, const char *rest) {
    double figures[3];
    if (!read_domain(rest, figures))
        return;
    series_set(import_series(reader->import, "DRAM Average", "GB/s", scope_system()), 0,
               settle_average(reader, figures[2]));
    series_set(import_series(reader->import, "DRAM Observed Maximum", "level GB/s", scope_system()), 0,
               figures[1]);
    if (figures[0] > 0 && figures[0] < 1e6)
        reader->import->run->peak = figures[0] * 1e9;
    import_warn(reader->import, WARN_ASSUMED_UNIT, "VTune's GB is taken as 10^9 bytes, which is unverified");
}

static void read_vtune_summary(Import *import) {
    Reader reader = {.import = import};
    while (import_next_pasted(import)) {
        char *progress = g_strrstr(import->line.text, PROGRESS);
        char *line = g_strstrip(progress ? progress + strlen(PROGRESS) : import->line.text),
             *colon = strchr(line, ':');
        if (import->line.cut_number && !reader.in_platform_info) {
            import_drop_row(import, "the log ends within a number, or right after it");
        } else if (text_has(line, "Hierarchy Level")) {
            reader.separator = fields_guess_separator(line);
        } else if (text_has(line, DRAM_ROW)) {
            take_dram_row(&reader, text_past(line, DRAM_ROW));
        } else if (text_has(line, PACKAGE_ROW)) {
            take_package_row(&reader, text_past(line, PACKAGE_ROW));
        } else if (reader.separator) {
            g_auto(GStrv) cells = fields_copy(line, reader.separator);
            size_t count = g_strv_length(cells);
            // Wider rows belong to tables within the report.
            if (count >= 2 && (count <= 3 || !*cells[3]))
                take_figure(&reader, cells[1], count > 2 ? cells[2] : "");
        } else if (*line != '|') {
            if (colon)
                *colon = '\0';
            take_figure(&reader, line, colon ? text_skip_blanks(colon + 1) : "");
        }
    }
    end_run(&reader);
}

static Evidence recognise_vtune_summary(const char *line) {
    return evidence_if((text_has(line, "Hierarchy Level") && text_has(line, "Metric Name")) ||
                       strstr(line, "% of Pipeline Slots") ||
                       text_after(line, "Collection and Platform Info") ||
                       (strstr(line, PROGRESS) && strstr(line, "Elapsed Time:")));
}

const Format vtune_summary_format = {"vtune-summary", recognise_vtune_summary, read_vtune_summary, NULL};
