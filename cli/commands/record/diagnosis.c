// Measures the machine for --diagnose.
#include "cli/commands/record/record.h"

#include "cli/commands/commands.h"
#include "cli/present/findings.h"
#include "cli/present/progress.h"
#include "collect/folder.h"
#include "ingest/read/recorded.h"

// The failure is the machine's, and no error; `peak` then stays empty.
static bool measure_anew(const char *path, Peak *peak, Warnings *doubts, GError **error) {
    progress_announce("measuring this machine's memory, which takes about 10 s");
    g_autoptr(GPtrArray) kernels = kernels_available();
    g_autoptr(GError) failure = NULL;
    Speeds speeds = {0};
    if (!peak_measure(kernels->pdata[0], &speeds, doubts, &failure)) {
        warnings_add(doubts, WARN_DOUBTFUL_PEAK, "the machine is not measured: %s", failure->message);
        return true;
    }
    json_auto_t *result = json_of_result(json_of_speeds(&speeds), doubts);
    g_autofree char *text = json_dumps(result, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    return file_write_new(path, text, error) && peak_from_benchmark(path, NULL, peak, error);
}

static bool read_speeds(const char *path, Peak *peak) {
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) && peak_from_benchmark(path, NULL, peak, NULL) &&
        peak->latency > 0)
        return true;
    peak_clear(peak);
    *peak = (Peak){0};
    return false;
}

bool diagnosis_measure(Recording *recording, Options *options, GError **error) {
    g_autofree char *earlier = recorded_file(recording->folder, RECORDING_PEAK);
    g_autofree char *path = g_build_filename(recording->folder, RECORDING_PEAK, NULL);
    Peak peak = {0};
    char **peaks = options->plan.peaks;
    if (!read_speeds(peaks ? peaks[g_strv_length(peaks) - 1] : NULL, &peak) && !read_speeds(earlier, &peak) &&
        !measure_anew(path, &peak, options->warnings, error))
        return false;
    if (peak.latency > 0) {
        facts_add_number(recording->facts, FACT_PEAK, peak.rate);
        facts_add_number(recording->facts, FACT_TEAM_PEAK, peak.rate);
        facts_add_number(recording->facts, FACT_THREAD_PEAK, peak.thread_rate);
        facts_add_number(recording->facts, FACT_LATENCY, peak.latency);
        facts_add_number(recording->facts, FACT_CACHE, peak.cache);
        facts_add_number(recording->facts, FACT_CLOCK, peak.clock);
    }
    peak_clear(&peak);
    return true;
}
