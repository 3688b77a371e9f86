// A sweep in words: where does it stop gaining, and is it the memory bus?
#include "cli/present/findings.h"

#include "cli/present/verdict.h"
#include "ingest/base/builtin.h"

// Under this, a later point is not called better.
#define NOTICEABLE 1.02
// With more, the sentences would push the figures off the screen.
#define MOST_LINES_TOLD 6

// "8 threads", or "fill = 90".
static Phrase place(const Sweep *sweep, const SweepPoint *point) {
    const char *factor = query_label(sweep->results->query, sweep->factor);
    if (g_str_equal(factor, "threads"))
        return phrase("%s thread%s", point->level, point->x == 1 ? "" : "s");
    return phrase("%.40s = %.30s", factor, point->level);
}

static Phrase judged_value(const Sweep *sweep, const SweepPoint *point) {
    Phrase mean = quantity(point->value.mean, sweep->judged->unit);
    // A sweep is tested on means, whatever the figures beside it show.
    return sweep->results->query->median ? phrase("a mean of %s", mean.text) : mean;
}

static const char *subject(const Sweep *sweep) {
    return sweep->reads_only && sweep->follows_traffic ? "Bandwidth" : sweep->judged->label;
}

// A sentence without its full stop.
static char *course_of(const Sweep *sweep) {
    bool is_time = aggregate_is_time(sweep->judged);
    Phrase end = place(sweep, sweep_end(sweep)), value = judged_value(sweep, sweep_end(sweep));
    if (sweep_only_worsens(sweep))
        return g_strdup_printf("%s %s best at the first point, at %s", subject(sweep),
                               sweep_fall_is_untested(sweep) ? "seems" : "is", value.text);
    if (sweep->knee)
        return g_strdup_printf("%s stops %s at %s, at %s", subject(sweep), is_time ? "falling" : "growing",
                               end.text, value.text);
    if (sweep->still_improves)
        return g_strdup_printf("%s still %s up to %s, at %s", subject(sweep), is_time ? "falls" : "grows",
                               end.text, value.text);
    return g_strdup_printf("%s levels off just before %s, at %s, over too short a stretch to call it a limit",
                           subject(sweep), end.text, value.text);
}

static Phrase bus_share(const SweepBus *bus) {
    return phrase("%s %s", quantity(bus->share, "%").text, bus->of_peak ? "of the peak" : "busy");
}

static Phrase outlook(const Sweep *sweep) {
    if (!sweep->counts_workers)
        return (Phrase){""};
    if (sweep->later_gain > NOTICEABLE)
        return phrase(", and the best later point gains %s", quantity(sweep->later_gain - 1, "%").text);
    if (sweep->later_gain > 1)
        return (Phrase){", so there is little more to gain"};
    return phrase(", so more %.30s cannot help", sweep->factor);
}

static void answer_hidden_bus(GPtrArray *answer, const Sweep *sweep) {
    const Conclusion *conclusion = &sweep->bus.conclusion;
    g_autoptr(GPtrArray) evidence = g_ptr_array_new_with_free_func(g_free);
    cite_traffic(&conclusion->cited.readings, evidence);
    SAY(answer,
        "The whole run's mean hides a full bus: with %s, the bus is the limit for %.0f%% of the busy "
        "time. %s Use --steady to leave the set-up out; 'summary --by socket' shows each socket.",
        place(sweep, sweep_last(sweep)).text, 100 * conclusion->share, (char *)evidence->pdata[0]);
}

static void answer_saturated(GPtrArray *answer, const Sweep *sweep, const char *course) {
    const SweepBus *bus = &sweep->bus;
    if (sweep_only_worsens(sweep))
        SAY(answer, "%s.", course);
    else
        SAY(answer, "%s: no later point gains %.0f%%.", course, 100 * threshold("scaling.gain"));
    if (bus->state == BUS_FULL)
        SAY(answer, "The limit is the memory bus, which reaches %s at %s%s; move fewer bytes.",
            bus_share(bus).text, place(sweep, bus->fullest).text, outlook(sweep).text);
    if (sweep_only_worsens(sweep))
        return;
    if (bus->state == BUS_FULL_AT_TIMES)
        answer_hidden_bus(answer, sweep);
    if (bus->state == BUS_READS_ONLY)
        SAY(answer, "Reads alone are %s; count writes too, to tell whether the bus is full.",
            bus_share(bus).text);
    if (bus->state == BUS_HAS_ROOM)
        SAY(answer,
            "That is only %s of the whole bus, so look elsewhere first: all memory on one socket (summary "
            "--by socket), a lock, a serial part, or too few cores.",
            quantity(bus->share, "%").text);
    if (bus->state == BUS_UNJUDGED)
        SAY(answer, "A full bus looks like this, but so do a lock and too few cores; give --peak to tell "
                    "them apart.");
}

static void answer_unsaturated(GPtrArray *answer, const Sweep *sweep, const char *course) {
    if (sweep->bus.state == BUS_FULL)
        SAY(answer, "%s. There the bus is close to full, at %s.", course, bus_share(&sweep->bus).text);
    else if (sweep->bus.state == BUS_FULL_AT_TIMES)
        answer_hidden_bus(answer, sweep);
    else if (sweep->still_improves && sweep->follows_traffic)
        SAY(answer, "%s, so the bus does not saturate within this sweep.", course);
    else
        SAY(answer, "%s.", course);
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
    if (isnan(sweep_end(sweep)->value.mean)) {
        SAY(answer,
            "%s no %s, so they cannot tell whether the bus is the limit; 'bwlens summary' on one says what "
            "to collect.",
            isnan(sweep_point(sweep, 0)->value.mean) ? "These logs have" : "The last point's logs have",
            !sweep->judged || sweep->follows_traffic ? "memory traffic" : sweep->judged->name);
    } else {
        g_autofree char *course = course_of(sweep);
        (sweep->knee ? answer_saturated : answer_unsaturated)(answer, sweep, course);
    }
    if (sweep->top)
        SAY(answer, "%s %s from %s at %s to %s at %s (%s)%s.", subject(sweep),
            aggregate_is_time(sweep->judged) ? "rises" : "falls", judged_value(sweep, sweep->top).text,
            place(sweep, sweep->top).text, judged_value(sweep, sweep->trough).text,
            place(sweep, sweep->trough).text, quantity_change(sweep->fall).text,
            sweep_fall_is_untested(sweep) ? ", but a single run cannot tell that from noise" : "");
    return answer;
}

void lay_out_sweep_answer(Document *document, const Sweeps *sweeps) {
    FOR_EACH (Sweep, sweep, sweeps->lines) {
        g_autoptr(GPtrArray) sentences = sweep_answer(sweep);
        g_ptr_array_add(sentences, NULL);
        g_autofree char *answer = g_strjoinv(" ", (char **)sentences->pdata);
        document_add(document, ELEMENT_NOTE, TONE_ANSWER, "%s%s%s", sweep->title, *sweep->title ? ": " : "",
                     answer);
        document_point_to(document, sweep_end(sweep)->index);
    }
}

void lay_out_courses(Document *document, const Sweeps *sweeps) {
    g_autoptr(GPtrArray) lines = sweeps_by_height(sweeps);
    size_t level = 0;
    FOR_EACH (Sweep, sweep, lines)
        level += sweep->knee != NULL;
    if (lines->len > MOST_LINES_TOLD)
        document_answer(
            document,
            "As %s grows, %s of the %u lines level%s off. These are the %d highest; 'bwlens scaling' "
            "judges them all.",
            query_label(sweeps->pivot->results->query, sweeps->along->name),
            level ? phrase("%zu", level).text : "none", lines->len, level < 2 ? "s" : "", MOST_LINES_TOLD);
    for (size_t i = 0; i < MIN(lines->len, MOST_LINES_TOLD); i++) {
        const Sweep *sweep = lines->pdata[i];
        g_autofree char *course = course_of(sweep);
        double share = sweep->follows_traffic ? sweep_end(sweep)->utilisation : NAN;
        Phrase of_peak = isnan(share) ? (Phrase){""} : phrase(" (%s of the peak)", quantity(share, "%").text);
        document_answer(document, "%s%s%s%s.", sweep->title, *sweep->title ? ": " : "", course, of_peak.text);
        document_point_to(document, sweep_end(sweep)->index);
    }
    if (level)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "A line counts as level from the point after which it gains less than %.0f%%.",
                     100 * threshold("scaling.gain"));
}
