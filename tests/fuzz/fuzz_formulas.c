// libFuzzer target: each line defines a metric (a, b, then bandwidth), and all are computed on a small run.
#include "ingest/metrics/counters.h"
#include "ingest/metrics/metric.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static Run *small_run(void) {
    static const char *const events[][2] = {
        {"cycles:u", ""},       {"instructions", ""},         {"uncore_imc/cas_count_read/", "MiB"},
        {"task-clock", "msec"}, {"Mem Write (MB/s)", "MB/s"}, {"TEMP", "level"}};
    Run *run = run_new();
    Track *track = run_add_track(run, "log", "perf");
    Scope scope = scope_system();
    for (size_t sample = 0; sample < 3; sample++) {
        track_add_sample(track, (Nanos)(sample + 1) * SECOND);
        for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
            series_set(event_series(counter_event(track, events[i][0], events[i][1]), &scope), sample,
                       sample == i ? NAN : (double)(sample * i));
    }
    return run;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const names[] = {"a", "b", "bandwidth"};
    static Run *run;
    if (!run)
        run = small_run();
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) formulas = g_strsplit(text, "\n", G_N_ELEMENTS(names));
    g_autoptr(Catalog) catalog = catalog_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names) && formulas[i]; i++)
        catalog_define(catalog, names[i], formulas[i], NULL);
    g_autoptr(Resolver) resolver = resolver_new(run, catalog, 1e9);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autoptr(GError) error = NULL;
        g_autoptr(Metric) metric = metric_new(resolver, names[i], NULL, &error);
        g_assert_true(metric ? !error && !isnan(metric_value(metric)) : error != NULL);
    }
    return 0;
}
