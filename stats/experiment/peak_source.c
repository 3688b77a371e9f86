#include "stats/experiment/plan.h"

#include "ingest/load/loader.h"
#include "ingest/metrics/metric.h"
#include "stats/math/spread.h"

// The p95 of a run that saturates the machine; of the best one, if the file holds several.
static bool peak_from_counters(const char *log, const ReadOptions *read, Peak *peak, GPtrArray *files,
                               GError **error) {
    LoadOptions options = {.selection.arguments = (char *[]){(char *)log, NULL}, .read = *read};
    options.read.extractors = NULL;
    options.read.format = NULL;
    g_autoptr(Filter) filter = filter_new(NULL, NULL);
    g_autoptr(Warnings) warnings = warnings_new();
    g_autoptr(Loader) loader = loader_open(&options, filter, warnings, NULL);
    if (!loader)
        return FAIL(error,
                    "--peak %s is no file, rate or memory type; write it like 76.8GB/s or DDR4-3200x8 (type, "
                    "MT/s and channels)",
                    log);
    g_autoptr(GPtrArray) runs = loader_next(loader, error);
    if (!runs)
        return false;
    loader_list_files(loader, files);
    const Run *best = NULL;
    *peak = (Peak){.rate = 0};
    FOR_EACH (Run, run, runs) {
        g_autoptr(Resolver) resolver = resolver_new(run, read->projection.catalog, NAN);
        g_autoptr(Metric) bandwidth = metric_new(resolver, "bandwidth", NULL, NULL);
        double p95 = bandwidth ? spread_of_stream(metric_stream(bandwidth)).p95 : NAN;
        if (p95 > peak->rate)
            best = run;
        peak->rate = fmax(peak->rate, p95);
    }
    if (!best)
        return FAIL(
            error,
            "%s: this log has no bandwidth, so it gives no peak; use a STREAM or MLC report, or a number",
            log);
    *peak = (Peak){peak->rate, false, g_strdup_printf("the p95 of %s", best->name), g_strdup("measured"),
                   warnings_new()};
    warnings_gather(peak->warnings, best->warnings, best->name);
    return true;
}

bool peak_read(const char *text, const ReadOptions *options, Peak *peak, GPtrArray *files, GError **error) {
    bool is_file = g_str_equal(text, "-") ||
                   (g_file_test(text, G_FILE_TEST_EXISTS) && !g_file_test(text, G_FILE_TEST_IS_DIR));
    if (!is_file && peak_from_text(text, peak))
        return true;
    g_autoptr(GError) failure = NULL;
    g_ptr_array_add(files, g_strdup(text));
    if (is_file && peak_from_benchmark(text, options->encoding, peak, &failure))
        return true;
    if (failure && failure->code != FAULT_NOT_A_LOG)
        return FAIL(error, "%s", failure->message);
    return peak_from_counters(text, options, peak, files, error);
}

const char *peak_after_level(const char *text) {
    const char *sign = strchr(text, '=');
    // A file's path may have a '=' too.
    if (!sign || g_file_test(text, G_FILE_TEST_EXISTS))
        return text;
    return peak_after_level(sign + 1);
}
