// libFuzzer target: any bytes as a log, through every importer and on through the analysis.
#include "ingest/formats/native/native.h"
#include "ingest/formats/registry.h"
#include "stats/time/incidents.h"
#include "stats/time/summary.h"

#include <gsl/gsl_errno.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void analyse(Run *run, const Catalog *catalog) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    Query query = {catalog, names, SCOPE_SOCKET, {1e10, false, "stated", "", NULL}};
    run->name = g_strdup("fuzz");
    FOR_EACH (Track, track, run->tracks)
        for (size_t i = 0; i < track_length(track); i++)
            g_assert_cmpint(track_edges(track)[i], <, track_edges(track)[i + 1]);
    g_autoptr(Analysis) analysis = analysis_new(run, &query);
    summary_free(summary_new(analysis, false));
    PostMortem *post_mortem = post_mortem_new();
    post_mortem_add(post_mortem, analysis, NULL);
    post_mortem_finish(post_mortem);
    post_mortem_free(post_mortem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Catalog *catalog;
    static GTimeZone *zone;
    static FILE *sink;
    static int file;
    if (!catalog) {
        gsl_set_error_handler_off();
        g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
        catalog = catalog_new();
        zone = g_time_zone_new_identifier("Europe/Berlin");
        sink = fopen("/dev/null", "we");
        file = memfd_create("log", 0);
    }
    g_assert_true(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    gssize room = 1 << 22;
    ReadOptions options = {
        .projection = {.catalog = catalog, .everything = size % 2}, .zone = zone, .room = &room};
    Phrase path = phrase("/proc/self/fd/%d", file);
    g_autoptr(GPtrArray) runs = import_file(path.text, &options, NULL, NULL);
    if (!runs) {
        g_autoptr(Run) text = text_log_read(path.text, &options, NULL, &(bool){false});
        if (text)
            analyse(text, catalog);
        return 0;
    }
    if (runs->len > 3)
        g_ptr_array_set_size(runs, 3);
    FOR_EACH (Run, run, runs)
        analyse(run, catalog);
    if (options.projection.everything)
        native_write(sink, runs);
    Peak peak = {0};
    if (size % 8 == 0 && peak_from_benchmark(path.text, NULL, &peak, NULL))
        peak_clear(&peak);
    return 0;
}
