#include "cli/present/sweep_answer.h"

#include "cli/present/evidence.h"
#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"

// Under this, a later point is not called better.
#define NOTICEABLE 1.02

// "8 threads", or "fill = 90".
static Phrase place(const Sweep *sweep, const SweepPoint *point) {
    if (g_str_equal(sweep->factor, "threads"))
        return phrase("%s thread%s", point->level, point->x == 1 ? "" : "s");
    return phrase("%.40s = %.30s", query_label(sweep->results->query, sweep->factor), point->level);
}

static Phrase judged_value(const Sweep *sweep, const SweepPoint *point) {
    return quantity(point->value.mean, sweep->judged->unit);
}

static const char *subject(const Sweep *sweep) {
    return sweep->reads_only && sweep->follows_traffic ? "Bandwidth" : sweep->judged->label;
}

// With reads alone, this is only a floor.
static double share_of_peak(const Sweep *sweep, const SweepPoint *point) {
    return sweep->reads_only ? point->bandwidth.mean / cell_row(point->cell, 0)->peak.rate
                             : point->utilisation;
}

// A mean over the run and the machine can hide a full bus: set-up dilutes it, and so does an idle socket.
static bool answer_by_phases(GPtrArray *answer, const Sweep *sweep) {
    Analysis *analysis = cell_analysis(sweep_last(sweep)->cell, 0);
    g_autoptr(GArray) phases = find_phases(analysis);
    Conclusion conclusion = conclude(analysis, phases);
    g_autoptr(GPtrArray) evidence =
        verdict_evidence(&(Summary){.analysis = analysis, .phases = phases, .conclusion = conclusion});
    bool bound = conclusion.verdict.kind == VERDICT_BANDWIDTH_BOUND;
    if (bound)
        SAY(answer,
            "The whole run's mean hides a full bus: with %s, the bus is the limit for %.0f%% of the busy "
            "time. %s Use --steady to leave the set-up out; 'summary --by socket' shows each socket.",
            place(sweep, sweep_last(sweep)).text, 100 * conclusion.share, (char *)evidence->pdata[0]);
    return bound;
}

static void answer_full_bus(GPtrArray *answer, const Sweep *sweep, double share, bool of_peak) {
    double gain = 1;
    for (const SweepPoint *point = sweep->knee; point <= sweep_last(sweep); point++)
        gain = fmax(gain,
                    fmax(sweep_merit(sweep, point) / sweep_merit(sweep, sweep->knee),
                         sweep_has_speedup(sweep) ? point->speedup.ratio / sweep->knee->speedup.ratio : 1));
    Phrase outlook = !sweep->counts_workers ? (Phrase){""}
                     : gain > NOTICEABLE
                         ? phrase(", and the best later point gains %s", quantity(gain - 1, "%").text)
                     : gain > 1 ? (Phrase){", so there is little more to gain"}
                                : phrase(", so more %.30s cannot help", sweep->factor);
    const SweepPoint *fullest = sweep->knee;
    while (fullest < sweep_last(sweep) && share_of_peak(sweep, fullest) != share && fullest->bus != share)
        fullest++;
    SAY(answer, "The limit is the memory bus, which reaches %s%s at %s%s; move fewer bytes.",
        quantity(share, "%").text, of_peak ? " of the peak" : " busy", place(sweep, fullest).text,
        outlook.text);
}

static void answer_saturated(GPtrArray *answer, const Sweep *sweep) {
    const SweepPoint *knee = sweep->knee;
    double utilisation = NAN, bus = NAN;
    for (const SweepPoint *point = knee; point <= sweep_last(sweep); point++) {
        utilisation = fmax(utilisation, share_of_peak(sweep, point));
        bus = fmax(bus, point->bus);
    }
    if (sweep_only_worsens(sweep))
        SAY(answer, "%s %s best at the first point.", subject(sweep),
            sweep_fall_is_untested(sweep) ? "seems" : "is");
    else
        SAY(answer, "%s stops %s at %s, at %s: no later point gains %.0f%%.", subject(sweep),
            aggregate_is_time(sweep->judged) ? "falling" : "growing", place(sweep, knee).text,
            judged_value(sweep, knee).text, 100 * threshold("scaling.gain"));
    if (utilisation >= analysis_saturation(cell_analysis(knee->cell, 0)) || bus >= threshold("saturated.bus"))
        answer_full_bus(answer, sweep, fmax(utilisation, bus), !isnan(utilisation));
    else if (sweep_only_worsens(sweep) || answer_by_phases(answer, sweep) ||
             (isnan(knee->bandwidth.mean) && isnan(bus)))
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
        SAY(answer, "A full bus looks like this, but so do a lock and too few cores; give --peak to tell "
                    "them apart.");
}

static void answer_unsaturated(GPtrArray *answer, const Sweep *sweep) {
    const SweepPoint *first = sweep_point(sweep, 0), *last = sweep_last(sweep);
    if (isnan(last->value.mean)) {
        SAY(answer,
            "%s no %s, so they cannot tell whether the bus is the limit; 'bwlens summary' on one says what "
            "to collect.",
            isnan(first->value.mean) ? "These logs have" : "The last point's logs have",
            !sweep->judged || sweep->follows_traffic ? "memory traffic" : sweep->judged->name);
        return;
    }
    bool grows = sweep_still_improves(sweep);
    const char *what = sweep->follows_traffic ? "Traffic" : subject(sweep);
    g_autofree char *growth =
        grows ? g_strdup_printf("%s still %s up to %s", what,
                                aggregate_is_time(sweep->judged) ? "falls" : "grows", place(sweep, last).text)
              : g_strdup_printf("%s levels off just before %s, over too short a stretch to call it a limit",
                                what, place(sweep, last).text);
    if (last->bus >= threshold("saturated.bus"))
        SAY(answer, "%s%s there the bus is %s busy, which is close to full.", growth, grows ? ", but" : ";",
            quantity(last->bus, "%").text);
    else if (share_of_peak(sweep, last) >= analysis_saturation(cell_analysis(last->cell, 0)))
        SAY(answer, "%s%s there bandwidth is at %s of the peak, so the bus is close to full.", growth,
            grows ? ", but" : ";", quantity(share_of_peak(sweep, last), "%").text);
    else if (!answer_by_phases(answer, sweep))
        SAY(answer, "%s%s.", growth,
            grows && sweep->follows_traffic ? ", so the bus does not saturate within this sweep" : "");
}

static void answer_speed(GPtrArray *answer, const Sweep *sweep) {
    const SweepPoint *first = sweep_point(sweep, 0), *last = sweep_last(sweep);
    g_autofree char *basis = sweep->speed
                                 ? g_strdup_printf(" by %s (%s is taken as faster)", sweep->speed->label,
                                                   aggregate_is_time(sweep->speed) ? "less" : "more")
                                 : g_strdup("");
    const Contrast *speedup = &last->speedup;
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%s %s %s× as fast as %s%s", place(sweep, last).text,
                    g_str_equal(sweep->factor, "threads") ? "are" : "is", quantity(speedup->ratio, "1").text,
                    first->level, basis);
    if (!isnan(speedup->low))
        g_string_append_printf(text, " (95%% interval %s to %s)", quantity(speedup->low, "1").text,
                               quantity(speedup->high, "1").text);
    if (speedup->low <= 1 && speedup->high >= 1) {
        SAY(answer, "There is no clear speed-up: %s.", text->str);
        return;
    }
    if (sweep->counts_workers)
        g_string_append_printf(text, ", an efficiency of %s", quantity(last->efficiency.ratio, "%").text);
    if (sweep->counts_workers && !isnan(speedup->low))
        g_string_append_printf(text, " (%s to %s)", quantity(last->efficiency.low, "%").text,
                               quantity(last->efficiency.high, "%").text);
    bool single = cell_kept(first->cell) < 2 || cell_kept(last->cell) < 2;
    SAY(answer, "%s.%s", text->str,
        single ? " A point of one run has no interval, so repeat the runs before you quote that." : "");
}

GPtrArray *sweep_answer(const Sweep *sweep) {
    GPtrArray *answer = g_ptr_array_new_with_free_func(g_free);
    if (sweep_has_speedup(sweep) && !isnan(sweep_last(sweep)->speedup.ratio))
        answer_speed(answer, sweep);
    if (sweep->knee)
        answer_saturated(answer, sweep);
    else
        answer_unsaturated(answer, sweep);
    if (sweep->top)
        SAY(answer, "%s %s from %s at %s to %s at %s (%s)%s.", subject(sweep),
            aggregate_is_time(sweep->judged) ? "rises" : "falls", judged_value(sweep, sweep->top).text,
            place(sweep, sweep->top).text, judged_value(sweep, sweep->trough).text,
            place(sweep, sweep->trough).text,
            quantity_change(sweep->trough->value.mean / sweep->top->value.mean).text,
            sweep_fall_is_untested(sweep) ? ", but a single run cannot tell that from noise" : "");
    return answer;
}
