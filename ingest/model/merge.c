#include "ingest/model/merge.h"

#include "ingest/base/quantity.h"
#include "ingest/base/stamp.h"
#include "ingest/model/splice.h"
#include "ingest/model/wall_clock.h"

static Nanos wall_begin(const Run *run) {
    return run->start + run_begin(run);
}

static Nanos wall_end(const Run *run) {
    return run->start + run_end(run);
}

bool run_has_clock(const Run *run) {
    return run->zone && run_is_timed(run);
}

static int compare_starts(const void *a, const void *b) {
    const Run *left = *(Run *const *)a, *right = *(Run *const *)b;
    if (wall_begin(left) != wall_begin(right))
        return wall_begin(left) < wall_begin(right) ? -1 : 1;
    return strcmp(run_first_track(left)->path, run_first_track(right)->path);
}

static int compare_marks(const void *a, const void *b) {
    return (((const Mark *)a)->time > ((const Mark *)b)->time) -
           (((const Mark *)a)->time < ((const Mark *)b)->time);
}

void run_absorb(Run *into, Run *part) {
    run_shift(part, part->start - into->start);
    while (part->tracks->len)
        g_ptr_array_add(into->tracks, g_ptr_array_steal_index(part->tracks, 0));
    for (size_t i = 0; i < part->marks->len; i++) {
        Mark mark = g_array_index(part->marks, Mark, i);
        mark.name = g_strdup(mark.name);
        g_array_append_val(into->marks, mark);
    }
    g_array_sort(into->marks, compare_marks);
    warnings_gather(into->warnings, part->warnings, part->name);
    g_ptr_array_extend_and_steal(into->joined_paths, part->joined_paths);
    part->joined_paths = g_ptr_array_new_with_free_func(g_free);
    run_inherit(into, part);
    into->argument = part->argument;
    into->batch = part->batch;
    if (!(into->peak > 0)) {
        into->peak = part->peak;
        into->peak_theoretical = part->peak_theoretical;
    }
    if (!into->command)
        into->command = g_steal_pointer(&part->command);
}

// Moves a log that tells only the time of day to the day on which it lies nearest to the other.
static void lend_date(Run *run, const Run *other) {
    Nanos civil = run->start + zone_offset_at(run->zone, run->start) * SECOND;
    Nanos distance = (wall_begin(other) + wall_end(other)) / 2 - (wall_begin(run) + wall_end(run)) / 2;
    civil += llround((double)distance / (double)DAY) * DAY;
    run->start = stamp_to_utc((Stamp){civil}, run->zone, NULL);
    for (guint i = run->warnings->len; run_has_date(other) && i-- > 0;)
        if (warning_is(run->warnings->pdata[i], WARN_UNKNOWN_DATE))
            g_ptr_array_remove_index(run->warnings, i);
}

static void lend_dates(const GPtrArray *runs) {
    const Run *lender = NULL;
    FOR_EACH (Run, run, runs)
        if (run_has_clock(run) && (!lender || (run_has_date(run) && !run_has_date(lender))))
            lender = run;
    FOR_EACH (Run, run, runs)
        if (lender && run_has_clock(run) && !run_has_date(run) && run != lender)
            lend_date(run, lender);
}

// Zones differ by whole quarters of an hour. Empty if no such shift makes the two overlap.
static Phrase advise_zone(const Run *earlier, const Run *later) {
    const Run *moved = earlier->zone_assumed && !later->zone_assumed ? earlier : later;
    const Run *fixed = moved == earlier ? later : earlier;
    Nanos distance = wall_begin(moved) - wall_begin(fixed);
    for (Nanos step = 3600 * SECOND; moved->zone && step >= 900 * SECOND; step /= 2) {
        Nanos shift = llround((double)distance / (double)step) * step;
        int minutes = zone_offset_at(moved->zone, moved->start) / 60 + (int)(shift / SECOND / 60);
        if (shift == 0 || abs(minutes) > 14 * 60 || wall_begin(moved) - shift >= wall_end(fixed) ||
            wall_end(moved) - shift <= wall_begin(fixed))
            continue;
        if (moved->zone_assumed == fixed->zone_assumed)
            return phrase("they would overlap if their zones were %g h apart; ",
                          fabs(to_seconds(shift)) / 3600);
        return phrase("their zones seem to differ by %g h, so try --tz %c%02d:%02d; ",
                      fabs(to_seconds(shift)) / 3600, minutes < 0 ? '-' : '+', abs(minutes) / 60,
                      abs(minutes) % 60);
    }
    return (Phrase){""};
}

// Short logs that overlap show by that that the zone is right.
static void note_assumed_zone(const GPtrArray *runs, Warnings *warnings) {
    const Run *assumed = NULL, *stated = NULL;
    FOR_EACH (Run, run, runs) {
        if (run_has_date(run) && run->zone_assumed)
            assumed = run;
        else if (run_has_date(run) && !warnings_have(warnings, WARN_ASSUMED_START))
            stated = run;
    }
    if (assumed && stated && run_seconds(assumed) + run_seconds(stated) > 3600)
        warnings_add(
            warnings, WARN_ASSUMED_ZONE,
            "%s names no time zone, and is placed beside %s as if it were in this machine's, %s; if it "
            "is not, give its zone with --tz",
            assumed->name, stated->name, g_time_zone_get_identifier(assumed->zone));
}

// Logs without a clock are taken to begin with the earliest that has one.
static bool lend_clocks(GPtrArray *runs, Warnings *warnings, GError **error) {
    const Run *earliest = NULL;
    FOR_EACH (Run, run, runs) {
        if (!run_is_timed(run))
            return FAIL(error,
                        "%s: totals without a time cannot join a timeline; give their length with --interval",
                        run->name);
        if (run->zone && (!earliest || run->start < earliest->start))
            earliest = run;
    }
    FOR_EACH (Run, run, runs) {
        if (run->zone)
            continue;
        warnings_add(warnings, WARN_ASSUMED_START,
                     "%s has no clock, and is taken to begin with the other log; state its start with "
                     "--start LOG=TIME",
                     run->name);
        run_first_track(run)->start_slack = SECOND;
        if (earliest)
            run_set_start(run, earliest->start, earliest->zone);
    }
    return true;
}

// Totals are of separate passes if their clocks say so, or if one tool took both and nothing says otherwise.
static bool are_passes(const GPtrArray *runs) {
    const Run *first = runs->pdata[0];
    bool clocked = true, one_tool = true;
    Nanos last_begin = INT64_MIN, first_end = INT64_MAX;
    FOR_EACH (Run, run, runs) {
        if (run->tracks->len > 1 || track_length(run_first_track(run)) > 1 ||
            run_is_timed(run) != run_is_timed(first))
            return false;
        clocked &= run_has_clock(run);
        one_tool &= run_first_track(run)->format == run_first_track(first)->format;
        last_begin = MAX(last_begin, wall_begin(run));
        first_end = MIN(first_end, wall_end(run));
    }
    // A start may be cut to whole seconds.
    return clocked ? last_begin + (one_tool ? SECOND : 0) >= first_end : one_tool;
}

static Run *merge_passes(GPtrArray *runs) {
    Run *merged = run_new();
    double shortest = NAN, longest = NAN;
    g_ptr_array_sort(runs, compare_starts);
    const Run *first = runs->pdata[0];
    merged->start = first->start;
    if (first->zone)
        run_set_start(merged, first->start, first->zone);
    FOR_EACH (Run, run, runs) {
        shortest = fmin(shortest, run_seconds(run));
        longest = fmax(longest, run_seconds(run));
        run->start = merged->start;
        run_absorb(merged, run);
    }
    facts_add(merged->facts, FACT_PASSES, "yes");
    Phrase lengths = isnan(longest) ? (Phrase){""}
                                    : phrase(", which took %s", quantity_range(shortest, longest, "s").text);
    warnings_add(merged->warnings, WARN_SEPARATE_PASSES,
                 "its logs are taken as separate runs of one program%s; a formula that uses several holds "
                 "only if each "
                 "run did the same work",
                 lengths.text);
    g_ptr_array_set_size(runs, 0);
    return merged;
}

static Run *merge_on_clock(GPtrArray *runs, bool allows_gaps, GError **error) {
    g_autoptr(Run) merged = run_new();
    lend_dates(runs);
    if (!lend_clocks(runs, merged->warnings, error))
        return NULL;
    g_ptr_array_sort(runs, compare_starts);
    const Run *first = runs->pdata[0];
    Nanos reach = wall_end(first);
    merged->start = first->start;
    FOR_EACH (Run, run, runs) {
        if (wall_begin(run) >= reach && !allows_gaps)
            return FAIL_NULL(error,
                             "%s begins %s after the other log ends, so they were not recorded together; "
                             "%scheck --tz and --start",
                             run->name, quantity_time(wall_begin(run) - reach).text,
                             advise_zone(first, run).text);
        if (to_seconds(wall_end(run) - wall_begin(first)) > MAX_RUN_SECONDS)
            return FAIL_NULL(error, "%s and %s lie further apart than the limit of 3 years; leave one out",
                             first->name, run->name);
        if (wall_begin(run) >= reach)
            warnings_add(merged->warnings, WARN_NOT_MERGED,
                         "%s begins %s after the logs before it end, so it cannot explain them; %scheck --tz "
                         "and --start",
                         run->name, quantity_time(wall_begin(run) - reach).text,
                         advise_zone(first, run).text);
        merged->zone_assumed |= run->zone_assumed;
        reach = MAX(reach, wall_end(run));
        merged->start = MIN(merged->start, run->start);
    }
    note_assumed_zone(runs, merged->warnings);
    // People know their logs' times in the zone in which most tools print them.
    GTimeZone *zone = first->zone;
    FOR_EACH (Run, run, runs)
        zone = run->zone_assumed ? run->zone : zone;
    if (zone)
        run_set_start(merged, merged->start, zone);
    FOR_EACH (Run, run, runs)
        run_absorb(merged, run);
    g_ptr_array_set_size(runs, 0);
    return g_steal_pointer(&merged);
}

Run *merge_runs(GPtrArray *runs, GError **error) {
    return runs->len > 1 && are_passes(runs) ? merge_passes(runs) : merge_on_clock(runs, false, error);
}

// Whether `later` is the same tool's next log, as after a restart or when logs are rotated.
static bool continues(const Run *earlier, const Run *later) {
    if (!run_has_clock(earlier) || !run_has_clock(later) || earlier->tracks->len != later->tracks->len)
        return false;
    const Track *one = run_first_track(earlier), *other = run_first_track(later);
    size_t shared = 0;
    FOR_EACH (Event, event, other->events)
        if (g_hash_table_contains(one->events_by_name, event->name))
            shared++;
    for (size_t i = 0; i < later->tracks->len; i++)
        if (((Track *)earlier->tracks->pdata[i])->holds != ((Track *)later->tracks->pdata[i])->holds)
            return false;
    // A first sample's start is only assumed.
    Nanos first_end = later->start + track_edges(other)[1];
    return one->format == other->format && first_end > wall_end(earlier) &&
           (2 * shared > other->events->len || one->holds == HOLDS_LINES);
}

Run *merge_recording(GPtrArray *runs, GError **error) {
    lend_dates(runs);
    g_ptr_array_sort(runs, compare_starts);
    for (guint i = 0; i < runs->len; i++) {
        for (guint next = i + 1; next < runs->len; next++) {
            if (!continues(runs->pdata[i], runs->pdata[next]))
                continue;
            if (!run_continue(runs->pdata[i], runs->pdata[next], error))
                return NULL;
            g_ptr_array_remove_index(runs, next--);
        }
    }
    return runs->len > 1 ? merge_on_clock(runs, true, error) : g_ptr_array_steal_index(runs, 0);
}

static GPtrArray *clocked_by_start(const GPtrArray *runs) {
    GPtrArray *sorted = g_ptr_array_new();
    FOR_EACH (Run, run, runs)
        if (run_has_clock(run))
            g_ptr_array_add(sorted, run);
    g_ptr_array_sort(sorted, compare_starts);
    return sorted;
}

// Runs of one tool that follow each other can seem to overlap, since a start is cut to whole seconds.
static bool overlaps(const Run *earlier, const Run *later) {
    const Track *one = run_first_track(earlier), *other = run_first_track(later);
    if (g_str_equal(one->path, other->path))
        return false;
    return wall_begin(later) + (one->format == other->format ? other->start_slack : 0) < wall_end(earlier);
}

// Maps each run that overlaps others to the list of them all.
static GHashTable *find_clusters(const GPtrArray *runs) {
    g_autoptr(GPtrArray) sorted = clocked_by_start(runs);
    GHashTable *clusters = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) cluster = NULL;
    Run *longest = NULL;
    FOR_EACH (Run, run, sorted) {
        if (!longest || !overlaps(longest, run)) {
            if (cluster)
                g_ptr_array_unref(cluster);
            cluster = g_ptr_array_new();
            longest = run;
        }
        g_ptr_array_add(cluster, run);
        g_hash_table_insert(clusters, run, g_ptr_array_ref(cluster));
        if (wall_end(run) > wall_end(longest))
            longest = run;
    }
    return clusters;
}

bool merge_overlapping(GPtrArray *runs, Warnings *warnings, GError **error) {
    lend_dates(runs);
    g_autoptr(GHashTable) clusters = find_clusters(runs);
    g_autoptr(GPtrArray) result = run_list_new();
    size_t before = runs->len;
    // The parts stay in `runs`, emptied, until all are joined.
    for (size_t i = 0; i < before; i++) {
        Run *run = runs->pdata[i];
        GPtrArray *cluster = g_hash_table_lookup(clusters, run);
        if (!cluster)
            warnings_add(warnings, WARN_NOT_MERGED,
                         "%s has no clock, so it is not merged; give --start LOG=TIME, or join logs as A+B",
                         run->name);
        if (cluster && cluster->len == 0)
            continue;
        Run *next =
            cluster && cluster->len > 1 ? merge_runs(cluster, error) : g_steal_pointer(&runs->pdata[i]);
        if (!next)
            return false;
        g_ptr_array_add(result, next);
    }
    if (result->len == before && before > 1 && g_hash_table_size(clusters) == before)
        warnings_add(warnings, WARN_NOT_MERGED,
                     "no two logs overlap in time, so nothing is merged; %scheck --tz",
                     advise_zone(result->pdata[0], result->pdata[1]).text);
    g_ptr_array_set_size(runs, 0);
    g_ptr_array_extend_and_steal(runs, g_steal_pointer(&result));
    return true;
}
