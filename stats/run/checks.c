#include "stats/run/checks.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "stats/math/spread.h"
#include "stats/run/offset.h"
#include "stats/run/physics.h"
#include "stats/run/sampling.h"

// Rounding and skew between counters can lift a full bus this far over its peak.
#define FULL 1.02

void check_peak_passed(Analysis *analysis, double utilisation) {
    if (!(utilisation > FULL) || analysis->peak_passed)
        return;
    analysis->peak_passed = true;
    warnings_add(analysis->warnings, WARN_DOUBTFUL_PEAK, "bandwidth passes the peak, reaching %s of it; %s",
                 quantity(utilisation, "%").text,
                 analysis->peak.theoretical ? "check the memory type, the number of channels and the counters"
                 : !g_str_equal(analysis->peak.brief, "STREAM")
                     ? "the peak is too low for this machine"
                     : "the peak is too low for this machine, though the controller can see up to half "
                       "as much again as STREAM reports");
}

static void note_partial_log(Analysis *analysis, const Metric *metric) {
    const Track *track = metric_track(metric);
    if (!track)
        return;
    double from = to_seconds(track_edges(track)[0]), to = to_seconds(track_end(track)),
           whole = run_seconds(analysis->run);
    g_autofree char *name = g_path_get_basename(track->path);
    if (to - from < threshold("merge.covered") * whole)
        warnings_add(
            analysis->warnings, WARN_PARTIAL_LOG,
            "%s spans only %s, and the run %s, so its metrics are of that part; crop to it with "
            "--from and --to",
            name, quantity_range(from, to, "s").text,
            quantity_range(to_seconds(run_begin(analysis->run)), to_seconds(run_end(analysis->run)), "s")
                .text);
}

void check_run(Analysis *analysis) {
    check_measurement(analysis);
    physics_check(analysis);
    if (analysis->run->tracks->len > 1) {
        check_two_sources(analysis);
        FOR_EACH (Metric, metric, analysis->used)
            note_partial_log(analysis, metric);
    }
    const Metric *traffic = analysis->peak.rate > 0 ? analysis_traffic(analysis) : NULL;
    if (traffic && spread_share(&traffic->curve, FULL * analysis->peak.rate, INFINITY) > 0.05)
        check_peak_passed(analysis, spread_of(&traffic->curve).p95 / analysis->peak.rate);
}
