#include "ingest/formats/peak.h"

#include "ingest/base/builtin.h"
#include "ingest/base/number.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"
#include "ingest/read/lines.h"

#include <jansson.h>

void peak_clear(Peak *peak) {
    g_free(peak->source);
    g_free(peak->brief);
    if (peak->warnings)
        g_ptr_array_unref(peak->warnings);
    *peak = (Peak){.rate = NAN};
}

static bool from_memory_type(const char *text, Peak *peak) {
    g_autoptr(GPtrArray) types = builtin_table("memories.tsv", 3);
    FOR_EACH (char *, type, types) {
        int transfers = 0, count = 0, width = 0;
        const char *rest = text_after(text, type[0]), *times = NULL;
        if (!rest || !(times = text_index(rest, "-", &transfers)))
            continue;
        if (!(rest = text_index(times, "x", &count)) && !(rest = text_index(times, "×", &count)))
            continue;
        bool in_bits = text_is_one_of(rest, "bit|bits|-bit");
        if ((*rest && !in_bits) || count < 1 || count > 8192 || transfers < 400 || transfers > 20000)
            return false;
        text_index(type[1], "", &width);
        *peak =
            (Peak){.rate = transfers * 1e6 * (in_bits ? count : count * width) / 8,
                   .theoretical = true,
                   .brief = g_strdup_printf("%s-%d × %d%s", type[0], transfers, count, in_bits ? " bit" : ""),
                   .warnings = warnings_new()};
        peak->source = in_bits ? g_strdup_printf("theoretical, %d MT/s × %d bits", transfers, count)
                               : g_strdup_printf("theoretical, %d MT/s × %d B × %d channel%s", transfers,
                                                 width / 8, count, plural((size_t)count));
        if (!in_bits && width < 64)
            warnings_add(peak->warnings, WARN_DOUBTFUL_PEAK,
                         "a channel is taken as %d bits, but %s; give the whole bus instead, as in --peak "
                         "%s-%dx128bit",
                         width, type[2], type[0], transfers);
        return true;
    }
    return false;
}

bool peak_from_text(const char *text, Peak *peak) {
    *peak = (Peak){.rate = NAN};
    if (from_memory_type(text, peak))
        return true;
    const char *word = strcasestr(text, "theoretical");
    g_autofree char *number = g_strstrip(g_strndup(text, word ? (size_t)(word - text) : strlen(text)));
    double rate = NAN;
    if (!rate_parse(number, (Dimension){.bytes = 1}, &rate))
        return false;
    *peak = (Peak){rate, word != NULL,
                   g_strdup(word ? "theoretical, as stated" : "as stated, taken as achievable"), g_strdup(""),
                   NULL};
    return true;
}

typedef struct {
    double rate;
    char row[48];
} Best;

typedef struct {
    bool stream, mlc, failed, in_latency_table, cut;
    double scale; // of STREAM's table, by its heading
    int threads;
    double array_size; // MiB, or 0
    Best kernel, peak_row, other;
    bool in_matrix;
} Report;

static void offer(Best *best, double rate, const char *row, size_t length) {
    if (!(rate > best->rate && rate < 1e18))
        return;
    best->rate = rate;
    g_strlcpy(best->row, row, MIN(length + 1, sizeof best->row));
    g_strchomp(best->row);
}

static void read_stream_line(Report *report, const char *line) {
    const char *colon = strchr(line, ':'), *rest = NULL;
    double rate = 0;
    if (text_has(line, "Function") && text_has(line, "Rate") && text_has(line, "B/s")) {
        report->stream = true;
        report->scale = text_has(line, "GB/s") ? 1e9 : text_has(line, "MiB/s") ? 0x1p20 : 1e6;
    } else if (report->scale > 0 && colon && number_scan(text_skip_blanks(colon + 1), &rate)) {
        g_autofree char *kernel = g_strndup(line, (size_t)(colon - line));
        if (text_is_one_of(kernel, "Copy|Scale|Add|Triad"))
            offer(&report->kernel, rate * report->scale, kernel, strlen(kernel));
    } else if (*line) {
        report->scale = 0;
    }
    if ((rest = text_after(line, "Memory per array =")))
        number_scan(rest, &report->array_size);
    report->failed |= text_has(line, "Failed Validation");
    if ((rest = text_after(line, "Number of Threads counted")) || (rest = text_after(line, "STREAM_Threads")))
        text_index(rest, "=", &report->threads);
}

static void read_mlc_line(Report *report, char *line) {
    const char *colon = strrchr(line, ':');
    double rate = 0;
    // A pasted excerpt often lacks the banner.
    report->mlc |= text_has(line, "Memory Latency Checker") || (colon && text_after(line, "ALL Reads")) ||
                   text_after(line, "Measuring Loaded Latencies");
    if (!report->mlc)
        return;
    if (text_after(line, "Measuring")) {
        report->in_latency_table = text_has(line, "Loaded Latencies");
        report->in_matrix = text_has(line, "Bandwidths between nodes");
    } else if (colon && (text_after(line, "ALL Reads") || text_has(line, "Reads-Writes") ||
                         text_after(line, "Stream-triad"))) {
        if (number_scan(text_skip_blanks(colon + 1), &rate))
            offer(&report->peak_row, rate * 1e6, line, (size_t)(colon - line));
    } else if (report->in_latency_table || report->in_matrix) {
        char *words[64];
        size_t count = text_words(line, words, G_N_ELEMENTS(words));
        if (count < 2 || count > G_N_ELEMENTS(words) || !g_ascii_isdigit(*words[0]) ||
            (report->in_latency_table && count != 3))
            return;
        const char *row = report->in_matrix ? "the best pair of nodes" : "the best row of loaded latency";
        for (size_t i = report->in_matrix ? 1 : 2; i < count; i++)
            if (number_parse(words[i], '.', &rate))
                offer(&report->other, rate * 1e6, row, strlen(row));
    }
}

static double speed_of(const json_t *object, const char *key) {
    double number = json_number_value(json_object_get(object, key));
    return number > 0 && number < 1e18 ? number : 0;
}

static void read_other_speeds(const json_t *report, Peak *peak) {
    const json_t *kernels = json_object_get(report, "kernels");
    for (size_t i = 0; i < json_array_size(kernels); i++)
        if (speed_of(json_array_get(kernels, i), "threads") == 1)
            peak->thread_rate = fmax(peak->thread_rate, speed_of(json_array_get(kernels, i), "bandwidth"));
    peak->latency = speed_of(report, "latency_s");
    peak->cache = speed_of(report, "cache_bytes");
    peak->clock = speed_of(report, "clock_hz");
    peak->flops = speed_of(report, "flops");
}

static bool from_own_report(const char *text, const char *path, Peak *peak, GError **error) {
    json_auto_t *report = json_loads(text, 0, NULL);
    json_t *doubts = NULL, *doubt = NULL;
    const char *source = NULL;
    double rate = 0;
    if (json_unpack(report, "{s{sF ss} s?o}", "peak", "value", &rate, "source", &source, "warnings",
                    &doubts) != 0 ||
        !(rate > 0 && rate < 1e18))
        return FAIL(error,
                    "%s: this is not the whole JSON of 'bwlens peak'; make it with 'bwlens peak -o FILE'",
                    path);
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *whole = g_strdup_printf("%s, in %s", source, file);
    *peak = (Peak){rate, false, text_printable(whole), g_strdup("measured"), warnings_new()};
    read_other_speeds(report, peak);
    size_t i = 0;
    json_array_foreach(doubts, i, doubt) if (json_unpack(doubt, "{ss}", "message", &source) == 0)
        warnings_add(peak->warnings, WARN_DOUBTFUL_PEAK, "%s: %s", file, source);
    return true;
}

bool peak_from_benchmark(const char *path, const char *encoding, Peak *peak, GError **error) {
    g_autoptr(Lines) lines = lines_open(path, encoding, error);
    if (!lines)
        return false;
    Report report = {0};
    GError *failure = NULL;
    g_autoptr(GString) whole = g_string_new("");
    for (Line line; lines_bytes_read(lines) < MAX_LINE_BYTES && lines_next(lines, &line, &failure);) {
        text_list_add(whole, "\n", line.text);
        // Both tools print decimals, and end their lines.
        report.cut = line.cut_number && !g_regex_match_simple("\\.\\d+$", line.text, G_REGEX_RAW, 0);
        read_stream_line(&report, g_strstrip(line.text));
        read_mlc_line(&report, line.text);
    }
    if (failure) {
        g_propagate_error(error, failure);
        return false;
    }
    if ((strstr(whole->str, PEAK_SOURCE) && strstr(whole->str, "\"kernels\"")) ||
        strstr(whole->str, PEAK_HEADLINE))
        return from_own_report(whole->str, path, peak, error);
    if (!report.stream && !report.mlc) {
        g_set_error(error, BWLENS_ERROR, FAULT_NOT_A_LOG, "%s: neither a STREAM nor an MLC report", path);
        return false;
    }
    const Best *best = report.stream              ? &report.kernel
                       : report.peak_row.rate > 0 ? &report.peak_row
                                                  : &report.other;
    const char *tool = report.stream ? "STREAM" : "MLC";
    if (best->rate == 0)
        return FAIL(error, "%s: this %s report has no bandwidth figure; run it to the end%s", path, tool,
                    report.stream ? "" : ", as in mlc --max_bandwidth");
    g_autofree char *file = g_path_get_basename(path);
    g_autofree char *source = g_strdup_printf("%s's highest figure, %s, in %s", tool, best->row, file);
    *peak = (Peak){best->rate, false, text_printable(source), g_strdup(tool), warnings_new()};
    if (report.cut)
        warnings_add(peak->warnings, WARN_CUT_LOG,
                     "%s ends within a number, so the peak may be far too low; give the whole report", file);
    if (report.failed)
        warnings_add(peak->warnings, WARN_DOUBTFUL_PEAK,
                     "the STREAM run in %s failed its own validation, so its figure may be wrong; run an "
                     "unmodified STREAM",
                     file);
    if (report.array_size > 0 && report.array_size < threshold("peak.least_array"))
        warnings_add(peak->warnings, WARN_DOUBTFUL_PEAK,
                     "STREAM's arrays in %s are only %g MiB, so it may have measured the cache; build it "
                     "with a larger STREAM_ARRAY_SIZE",
                     file, report.array_size);
    if (report.threads == 1)
        warnings_add(
            peak->warnings, WARN_DOUBTFUL_PEAK,
            "STREAM in %s ran on one thread, which seldom fills the bus; run it with OpenMP on all cores",
            file);
    if (strstr(best->row, "nodes"))
        warnings_add(
            peak->warnings, WARN_DOUBTFUL_PEAK,
            "%s gives only the bandwidth between nodes, not the whole machine's; run mlc --max_bandwidth",
            file);
    return true;
}
