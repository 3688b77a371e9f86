#include "tests/unit/sample_runs.h"

#include "ingest/metrics/counters.h"

static void set(Track *track, const char *name, const char *unit, Scope scope, double value) {
    series_set(event_series(counter_event(track, name, unit), &scope), track_length(track) - 1, value);
}

Run *sample_run(RunSketch sketch, GRand *random) {
    static const double phases[] = {0.3, 1, 0.6};
    Run *run = run_new();
    Track *track = run_add_track(run, sketch.name, "native");
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    run->name = g_strdup(sketch.name);
    run_set_start(run, 1772442000 * SECOND, utc);
    for (size_t i = 0; i < sketch.samples; i++) {
        double seconds = g_rand_double_range(random, 0.09, 0.11), place = (double)i / (double)sketch.samples;
        double rate =
            sketch.level * phases[(int)(3 * place)] * (sketch.odd && place > 0.45 && place < 0.55 ? 0.4 : 1);
        track_add_sample(track, track_end(track) + to_nanos(seconds));
        for (int channel = 0; channel < sketch.channels; channel++) {
            double bytes = sketch.gaps && g_rand_double(random) < 0.03
                               ? NAN
                               : rate * seconds / sketch.channels * g_rand_double_range(random, 0.95, 1.05);
            set(track, "memory.read", "B", scope_channel(0, channel), 0.7 * bytes);
            set(track, "memory.write", "B", scope_channel(0, channel), 0.3 * bytes);
        }
        set(track, "cycles", "", scope_system(), 3e9 * seconds);
        set(track, "instructions", "", scope_system(), 3e9 * seconds * g_rand_double_range(random, 0.5, 0.6));
    }
    return run;
}
