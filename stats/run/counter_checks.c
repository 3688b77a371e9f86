#include "stats/run/counter_checks.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/model/system_metrics.h"

guint64 channels_named(const Term *counter) {
    guint64 seen = 0;
    for (size_t i = 0; i < counter->parts->len; i++) {
        const Meaning *meaning = &g_array_index(counter->parts, Part, i).series->event->meaning;
        if (meaning->channel < 0 || meaning->channel > 63 || g_str_has_prefix(meaning->pmu, "imx"))
            return 0;
        seen |= (guint64)1 << meaning->channel;
    }
    return seen;
}

// People often count only some channels, and the log does not say so. Machines have them in even numbers.
static void note_missing_channels(Warnings *warnings, const Term *counter) {
    guint64 seen = channels_named(counter);
    int count = __builtin_popcountll(seen);
    if (count % 2 == 1 || (seen && !(seen & 1)))
        warnings_add(warnings, WARN_SOME_CHANNELS,
                     "traffic is counted on %d memory channel%s only; if the machine has more, its bandwidth "
                     "is higher, so name the event without a channel's number",
                     count, plural((size_t)count));
}

// On Xeon 6, a channel has two halves, which are counted apart.
static void note_missing_half(Warnings *warnings, const Term *counter) {
    bool first = false, second = false, raw_first = false;
    for (size_t i = 0; i < counter->parts->len; i++) {
        const char *base = g_array_index(counter->parts, Part, i).series->event->meaning.base;
        first |= strstr(base, "_sch0") != NULL;
        second |= strstr(base, "_sch1") || g_str_has_prefix(base, "event=0x6,");
        raw_first |= g_str_has_prefix(base, "event=0x5,");
    }
    first |= raw_first && second;
    // The old names count the first half alone, on a CPU that has both.
    FOR_EACH (Event, event, term_event(counter)->track->events)
        first |=
            !second &&
            (strstr(event->meaning.base, "_sch") || (event->meaning.rule && event->meaning.rule->size == 64 &&
                                                     g_str_has_prefix(event->meaning.base, "event=0x6,"))) &&
            g_str_has_prefix(term_event(counter)->meaning.base, "cas_count");
    if (first != second)
        warnings_add(warnings, WARN_SOME_CHANNELS,
                     "only sub-channel %d is used, which carries about half of the traffic; count the "
                     "sch%d events too, under names of the same kind",
                     second, first);
}

// A channel without memory is never counted, but neither is one whose counter was taken.
static void note_uncounted_parts(Warnings *warnings, const Term *counter) {
    const Series *used = g_array_index(counter->parts, Part, 0).series;
    // A process may simply not have run.
    if (used->scope.kind == SCOPE_PROCESS)
        return;
    size_t uncounted = 0;
    FOR_EACH (Event, event, used->event->track->events)
        FOR_EACH (Series, series, event->series)
            uncounted += event->meaning.rule == used->event->meaning.rule &&
                         series->scope.kind == used->scope.kind &&
                         (event->meaning.channel < 0) == (used->event->meaning.channel < 0) &&
                         !series_has_data(series);
    if (uncounted)
        warnings_add(warnings, WARN_SOME_CHANNELS,
                     "%zu of %zu sockets or channels in the log never have a count, and are left out; if "
                     "they hold memory, the traffic is higher",
                     uncounted, uncounted + counter->parts->len);
}

// The sum is of several roles, each with its own caveat.
static void note_flops(Warnings *warnings, const Term *counter) {
    g_autoptr(GHashTable) widths = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < counter->parts->len; i++) {
        const Event *event = g_array_index(counter->parts, Part, i).series->event;
        const Rule *rule = event->meaning.rule;
        if (*rule->caveat)
            warnings_add(warnings, WARN_COUNTER_MEANING, "%s %s", event->name, rule->caveat);
        if (g_str_has_prefix(rule->role, "flop.x"))
            g_hash_table_add(widths, (char *)rule->role);
    }
    // Scalar, 128 and 256 bits, which every such CPU has.
    if (g_hash_table_size(widths) > 0 && g_hash_table_size(widths) < 3)
        warnings_add(
            warnings, WARN_COUNTER_MEANING,
            "flops counts only the vector widths that the log has events for, so it is too low if the "
            "program uses others; count the scalar, 128b, 256b and 512b events of fp_arith_inst_retired");
}

static void note_counter(Warnings *warnings, const Metric *metric, const Term *counter) {
    const Event *event = term_event(counter);
    const Rule *rule = event->meaning.rule;
    if (!counter->by_role) {
        bool is_users = metric->term->kind == TERM_METRIC && !system_metric(metric->name);
        if (is_users && event->unit.scale != 1)
            warnings_add(warnings, WARN_CONVERTED_UNIT,
                         "%s is printed in %s, and enters the formula for %s in %s; do not scale it again",
                         event->name, event->unit_name, metric->term->name,
                         dimension_name(counter->dimension));
        return;
    }
    bool size_is_printed = rule->size_guessed && !dimension_equal(event->unit.dimension, (Dimension){0});
    size_t taken_off = 0;
    for (size_t i = 0; i < counter->parts->len; i++)
        taken_off += g_array_index(counter->parts, Part, i).factor < 0;
    if (*rule->caveat && !size_is_printed && !(rule->gross && 2 * taken_off == counter->parts->len) &&
        !(rule->intel_only && track_vendor(event->track) == VENDOR_INTEL))
        warnings_add(warnings, rule->size_guessed ? WARN_ASSUMED_UNIT : WARN_COUNTER_MEANING, "%s %s",
                     event->name, rule->caveat);
    if (g_str_has_suffix(counter->name, ".*"))
        note_flops(warnings, counter);
    bool printed_ratio =
        text_is_one_of(rule->role, "ratio.ipc|ratio.cpi|ratio.mpki") || role_is_share(rule->role);
    if (printed_ratio && metric->samples * counter->parts->len > 1)
        warnings_add(warnings, WARN_MEAN_OF_RATIOS,
                     "the log prints %s without the counts behind it, so its mean is a mean of ratios, in "
                     "which idle time weighs as much as busy time",
                     role_is_share(rule->role)               ? "its stalled shares"
                     : g_str_equal(rule->role, "ratio.mpki") ? "llc_mpki"
                                                             : "ipc");
    if (!counter->dimension.bytes || strchr(metric->name, '@') || counter->scope)
        return;
    note_missing_channels(warnings, counter);
    note_missing_half(warnings, counter);
    note_uncounted_parts(warnings, counter);
}

void check_counters(const Metric *metric, Warnings *warnings) {
    unsigned privileges = 0;
    FOR_EACH (Term, counter, metric->counters) {
        unsigned own = 0;
        for (size_t i = 0; i < counter->parts->len; i++)
            own |= g_array_index(counter->parts, Part, i).series->event->meaning.privilege;
        privileges |= counter->by_role ? 1U << own : 0;
        note_counter(warnings, metric, counter);
    }
    if (privileges & (privileges - 1))
        warnings_add(
            warnings, WARN_MIXED_PRIVILEGE,
            "%s joins events of different privilege levels, such as :u and all; give them the same modifier",
            metric->name);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    term_collect(metric->term, TERM_METRIC, steps);
    FOR_EACH (Term, step, steps) {
        if (*step->caveat)
            warnings_add(warnings, WARN_COUNTER_MEANING, "%s", step->caveat);
        if (step->unfilled)
            warnings_add(
                warnings, WARN_COUNTER_MEANING,
                "the log lacks what is needed for your formula for %s, so the built-in one is used: %s",
                step->name, step->formula);
    }
}

void check_unknown_traffic(const Run *run, Warnings *warnings) {
    const Event *likely = NULL;
    FOR_EACH (Track, track, run->tracks) {
        FOR_EACH (Event, event, track->events) {
            const Meaning *meaning = &event->meaning;
            if (meaning->rule &&
                (role_dimension(meaning->rule->role).bytes || meaning_has_role(meaning, "none")))
                return;
            if (!likely && !event->unsupported && meaning_may_be_traffic(meaning))
                likely = event;
        }
    }
    if (likely)
        warnings_add(
            warnings, WARN_UNUSED_COUNTER,
            "%s may count memory traffic, but is no known event, so it is not used; if each count is a "
            "cache line, add such events up as in --metric 'bandwidth=sum(\"PATTERN*\")*64/time'",
            likely->name);
}
