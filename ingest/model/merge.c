#include "ingest/model/merge.h"

#include "ingest/base/quantity.h"
#include "ingest/base/stamp.h"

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

Run *merge_runs(GPtrArray *runs, GError **error) {
    if (runs->len > 1 && are_passes(runs))
        return merge_passes(runs);
    g_autoptr(Run) merged = run_new();
    if (!lend_clocks(runs, merged->warnings, error))
        return NULL;
    g_ptr_array_sort(runs, compare_starts);
    const Run *first = runs->pdata[0];
    Nanos reach = wall_end(first);
    merged->start = first->start;
    FOR_EACH (Run, run, runs) {
        if (wall_begin(run) >= reach)
            return FAIL_NULL(error,
                             "%s begins %s after the other log ends, so they were not recorded together; "
                             "check --tz and --start",
                             run->name, quantity_time(wall_begin(run) - reach).text);
        reach = MAX(reach, wall_end(run));
        merged->start = MIN(merged->start, run->start);
    }
    if (first->zone)
        run_set_start(merged, merged->start, first->zone);
    FOR_EACH (Run, run, runs)
        run_absorb(merged, run);
    g_ptr_array_set_size(runs, 0);
    return g_steal_pointer(&merged);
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
                     "no two logs overlap in time, so nothing is merged; check --tz");
    g_ptr_array_set_size(runs, 0);
    g_ptr_array_extend_and_steal(runs, g_steal_pointer(&result));
    return true;
}
