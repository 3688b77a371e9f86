#include "ingest/formats/registry.h"

#include "ingest/model/merge.h"

// Counts of system calls and simulated misses must not be mixed with what was measured around them.
static int strength(const ImportAttempt *reading) {
    return 2 * (int)reading->claim.evidence - (reading->claim.format->blind_spot != NULL);
}

static ImportAttempt *strongest(const GArray *readings, bool with_runs) {
    ImportAttempt *best = NULL;
    for (size_t i = 0; i < readings->len; i++) {
        ImportAttempt *reading = &g_array_index(readings, ImportAttempt, i);
        if ((reading->runs || !with_runs) && (!best || strength(reading) > strength(best)))
            best = reading;
    }
    return best;
}

static void warn_each(const GPtrArray *runs, WarningCode code, const char *text) {
    FOR_EACH (Run, run, runs)
        warnings_add(run->warnings, code, "%s", text);
}

static bool can_pair(const GPtrArray *runs, const GPtrArray *others) {
    for (size_t i = 0; runs->len == others->len && i < runs->len; i++) {
        const Run *one = runs->pdata[i], *other = others->pdata[i];
        if (!run_is_timed(one) && !run_is_timed(other))
            return false;
        if (one->zone && other->zone &&
            (one->start + run_end(one) + SECOND < other->start ||
             other->start + run_end(other) + SECOND < one->start))
            return false;
    }
    return runs->len == others->len;
}

static void lend_length(Run *run, const Run *other) {
    if (run_is_timed(run))
        return;
    Track *track = run_first_track(run);
    track_set_totals(track, run_seconds(other));
    warnings_add(run->warnings, WARN_ASSUMED_INTERVAL,
                 "the %s totals have no time, and are taken to last as long as the %s log; state it with "
                 "--interval",
                 track->format, run_first_track(other)->format);
}

// A tool's own log is written as the program runs, so the two begin together unless their clocks say more.
static void pair(Run *run, Run *other) {
    lend_length(run, other);
    lend_length(other, run);
    if (other->zone && !run->zone)
        run_set_start(run, other->start, other->zone);
    if (!other->zone)
        other->start = run->start;
    if (other->start < run->start) {
        run_shift(run, run->start - other->start);
        run->start = other->start;
    }
    run_absorb(run, other);
}

static int compare_places(const void *a, const void *b) {
    size_t left = run_first_track(*(Run *const *)a)->first_line,
           right = run_first_track(*(Run *const *)b)->first_line;
    return (left > right) - (left < right);
}

static void add_attempt(ImportAttempt *primary, ImportAttempt *other) {
    const char *own = primary->claim.format->name, *name = other->claim.format->name;
    if (!other->runs || strength(other) < strength(primary)) {
        g_autofree char *text = g_strdup_printf(
            "the file also holds %s output, which is left out%s%s; --input-format %s reads that instead",
            name, other->error ? ": " : "", other->error ? other->error->message : "", name);
        warn_each(primary->runs, WARN_SEVERAL_TOOLS, text);
        return;
    }
    bool paired = can_pair(primary->runs, other->runs);
    for (size_t i = 0; paired && i < primary->runs->len; i++)
        pair(primary->runs->pdata[i], other->runs->pdata[i]);
    if (!paired) {
        g_ptr_array_extend_and_steal(primary->runs, g_steal_pointer(&other->runs));
        g_ptr_array_sort(primary->runs, compare_places);
    }
    g_autofree char *text =
        g_strdup_printf("the file holds both %s and %s output, %s; --input-format reads one alone", own, name,
                        paired ? "which are taken to be of the same run and to begin together"
                               : "whose runs do not pair up and are kept apart");
    warn_each(primary->runs, WARN_SEVERAL_TOOLS, text);
}

GPtrArray *attempts_join(const GArray *readings, GError **error) {
    ImportAttempt *primary = strongest(readings, true), *first = strongest(readings, false);
    // A program's own table is no stand-in for a tool's log that is at fault.
    if (!primary || (primary->claim.evidence < first->claim.evidence && !fault_is_no_log(first->error))) {
        g_propagate_error(error, g_steal_pointer(&first->error));
        return NULL;
    }
    for (size_t i = 0; i < readings->len; i++) {
        ImportAttempt *other = &g_array_index(readings, ImportAttempt, i);
        bool mere_mention = other->error && fault_is_no_log(other->error);
        if (other != primary && other->claim.evidence >= EVIDENCE_WORDS && !mere_mention)
            add_attempt(primary, other);
    }
    return g_steal_pointer(&primary->runs);
}
