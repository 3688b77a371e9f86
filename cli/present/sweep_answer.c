#include "cli/present/sweep_answer.h"

#include "cli/present/evidence.h"
#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "stats/run/conclusion.h"

// With reads alone, this is only a floor.
static double share_of_peak(const Sweep *sweep, const SweepPoint *point) {
    return sweep->reads_only ? point->bandwidth.mean / repeats_run(point->runs, 0)->peak.rate
                             : point->utilisation;
}

// A mean over the run and the machine can hide a full bus: set-up dilutes it, and so does an idle socket.
static bool answer_by_phases(GPtrArray *answer, const SweepPoint *point) {
    Analysis *analysis = repeats_run(point->runs, 0);
    g_autoptr(GArray) phases = find_phases(analysis);
    Conclusion conclusion = conclude(analysis, phases);
    g_autoptr(GPtrArray) evidence = verdict_evidence(analysis, &conclusion);
    bool bound = conclusion.kind == VERDICT_BANDWIDTH_BOUND;
    if (bound)
        SAY(answer,
            "The means hide a full bus: with %g threads it is the limit for %.0f%% of the busy time. %s "
            "--steady leaves set-up out, and 'summary --by socket' shows each socket.",
            point->x, 100 * conclusion.share, (char *)evidence->pdata[0]);

    return bound;
}

static void answer_saturated(GPtrArray *answer, const Sweep *sweep, const SweepPoint *knee) {
    double utilisation = NAN, bus = NAN;
    for (const SweepPoint *point = knee; point <= sweep_point(sweep, sweep->points->len - 1); point++) {
        utilisation = fmax(utilisation, share_of_peak(sweep, point));
        bus = fmax(bus, point->bus);
    }
    bool by_bus = isnan(knee->bandwidth.mean);
    SAY(answer, "%s stops growing at %g thread%s, at %s: no later point gains %.0f%%.",
        by_bus ? "Bus utilisation" : "Bandwidth", knee->x, knee->x == 1 ? "" : "s",
        quantity(sweep_load(knee), by_bus ? "%" : "B/s").text, 100 * threshold("scaling.gain"));
    if (utilisation >= analysis_saturation(repeats_run(knee->runs, 0)) || bus >= threshold("saturated.bus"))
        SAY(answer, "It is the memory bus: it reaches %s%s, so more threads cannot help; move fewer bytes.",
            quantity(fmax(utilisation, bus), "%").text, isnan(utilisation) ? " busy" : " of the peak");
    else if (answer_by_phases(answer, sweep_point(sweep, sweep->points->len - 1)))
        return;
    else if (sweep->reads_only && !isnan(utilisation) && isnan(bus))
        SAY(answer, "Reads alone are %s of the peak; count writes too, to tell whether the bus is full.",
            quantity(utilisation, "%").text);
    else if (!isnan(utilisation) || !isnan(bus))
        SAY(answer,
            "That is only %s of the whole bus, so look elsewhere first: all memory on one socket (summary "
            "--by socket), a lock, a serial part, or too few cores.",
            quantity(fmax(utilisation, bus), "%").text);
    else
        SAY(answer, "A full bus looks like this, but so do a lock and too few cores; give --peak to "
                    "tell them apart.");
}

GPtrArray *sweep_answer(const Sweep *sweep) {
    GPtrArray *answer = g_ptr_array_new_with_free_func(g_free);
    const SweepPoint *knee = sweep->knee;
    const SweepPoint *first = sweep_point(sweep, 0), *last = sweep_point(sweep, sweep->points->len - 1);
    if (!sweep->fixed_time && !isnan(last->speedup))
        SAY(answer, "%g threads are %s× as fast as %g, an efficiency of %s.", last->x,
            quantity(last->speedup, "1").text, first->x, quantity(last->efficiency, "%").text);
    if (knee)
        answer_saturated(answer, sweep, knee);
    else if (isnan(sweep_load(last)))
        SAY(answer,
            "%s no memory traffic, so they cannot tell whether the bus is the "
            "limit; 'bwlens summary' on one says what to collect.",
            isnan(sweep_load(first)) ? "These logs have" : "The last point's logs have");
    else if (last->bus >= threshold("saturated.bus"))
        SAY(answer,
            "Traffic still grows up to %g threads, but there the bus is %s busy, which is close to full.",
            last->x, quantity(last->bus, "%").text);
    else if (share_of_peak(sweep, last) >= analysis_saturation(repeats_run(last->runs, 0)))
        SAY(answer,
            "Bandwidth still grows up to %g threads, but there it is at %s of the peak, so the bus is close "
            "to full.",
            last->x, quantity(share_of_peak(sweep, last), "%").text);
    else if (!answer_by_phases(answer, last))
        SAY(answer, "Traffic still grows up to %g threads, so the bus does not saturate within this sweep.",
            last->x);
    return answer;
}
