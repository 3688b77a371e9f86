#include "stats/verdict/physics.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "stats/math/spread.h"
#include "stats/run/counter_checks.h"
#include "stats/run/sampling.h"
#include "stats/verdict/readings.h"

// Rounding and skew between counters can lift a full bus this far over its peak.
#define FULL 1.02
// Of the time. Smaller gaps change a total by less than its printed digits show.
#define ALL_BUT_WHOLE 0.995

void check_peak_passed(Analysis *analysis, double utilisation) {
    if (!(utilisation > FULL) || analysis->peak_passed)
        return;
    analysis->peak_passed = true;
    warnings_add(analysis->warnings, WARN_DOUBTFUL_PEAK, "bandwidth passes the peak, reaching %s of it; %s",
                 quantity(utilisation, "%").text,
                 analysis->peak.theoretical ? "check the memory type, the number of channels and the counters"
                 : !g_str_equal(analysis->peak.brief, "STREAM")
                     ? "the peak is too low for this machine"
                     : "the peak is too low for this machine; note that a memory controller can count up to "
                       "1.5 times the traffic that STREAM reports");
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

// In a script, bandwidth / 1e9 is in GB/s. Here it would be headed B/s.
static void note_scaling_by_hand(Analysis *analysis, const Metric *metric) {
    const Term *formula = metric->term->kind == TERM_METRIC ? metric->term->left : NULL;
    const Term *divisor = formula && formula->kind == TERM_DIVIDE ? formula->right : NULL;
    if (!divisor || divisor->kind != TERM_NUMBER || !dimension_equal(divisor->dimension, (Dimension){0}) ||
        !(formula->dimension.bytes || metric->term->dimension.flops))
        return;
    if (divisor->number == 1e6 || divisor->number == 1e9 || divisor->number == 0x1p20 ||
        divisor->number == 0x1p30)
        warnings_add(analysis->warnings, WARN_COUNTER_MEANING,
                     "%s is divided by %.0f, but is still taken to be in %s; leave that out, since bwlens "
                     "picks the prefix itself",
                     metric->name, divisor->number, metric->unit);
}

// Said once for a run, of the first metric whose total people see.
static void note_scaled_total(Analysis *analysis) {
    FOR_EACH (Metric, metric, analysis->used) {
        bool shown = metric->amount || (analysis->query->each_run && !isnan(metric->total));
        if (!shown || !metric->timed || metric->measured >= ALL_BUT_WHOLE * metric->spanned)
            continue;
        warnings_add(
            analysis->warnings, WARN_SCALED_TOTAL,
            "%s was counted for only %s of %s, so its total is scaled to the whole time, as if the gaps "
            "were like the rest",
            metric->name, quantity(metric->measured, "s").text, quantity(metric->spanned, "s").text);
        return;
    }
}

void check_run(Analysis *analysis) {
    note_scaled_total(analysis);
    if (analysis->query->verdicts != VERDICTS_NONE)
        readings_note_use(analysis);
    check_measurement(analysis);
    physics_check(analysis);
    // Whoever names the metrics has said what the events are for.
    if (analysis->query->names->len == 0)
        check_unknown_traffic(analysis->run, analysis->warnings);
    FOR_EACH (Metric, metric, analysis->used)
        note_scaling_by_hand(analysis, metric);
    if (analysis->run->tracks->len > 1) {
        check_two_sources(analysis);
        FOR_EACH (Metric, metric, analysis->used)
            note_partial_log(analysis, metric);
    }
    const Metric *traffic = analysis->peak.rate > 0 ? analysis_traffic(analysis) : NULL;
    if (traffic && spread_share(metric_curve(traffic), FULL * analysis->peak.rate, INFINITY) > 0.05)
        check_peak_passed(analysis, spread_of_stream(metric_stream(traffic)).p95 / analysis->peak.rate);
    // A measured peak can be beaten for a moment, but no sample can pass a theoretical one.
    if (traffic && analysis->peak.theoretical &&
        spread_share(metric_curve(traffic), FULL * analysis->peak.rate, INFINITY) > 0)
        check_peak_passed(analysis, spread_of_stream(metric_stream(traffic)).max / analysis->peak.rate);
}
