#include "stats/experiment/sweep.h"

#include "ingest/base/builtin.h"
#include "ingest/base/number.h"
#include "ingest/base/quantity.h"

static Estimate estimate_for(Repeats *runs, const char *metric) {
    const Aggregate *aggregate = repeats_aggregate(runs, metric);
    return aggregate ? aggregate->estimate : estimate_of(NULL, 0);
}

static int compare_points(const void *a, const void *b) {
    return (((const SweepPoint *)a)->x > ((const SweepPoint *)b)->x) -
           (((const SweepPoint *)a)->x < ((const SweepPoint *)b)->x);
}

static bool add_points(Sweep *sweep, GPtrArray *groups, GError **error) {
    FOR_EACH (Repeats, runs, groups) {
        SweepPoint point = {.runs = runs,
                            .seconds = estimate_for(runs, "duration").mean,
                            .bandwidth =
                                estimate_for(runs, sweep->reads_only ? "bandwidth.read" : "bandwidth"),
                            .utilisation = estimate_for(runs, "utilisation").mean,
                            .bus = estimate_for(runs, "bus_utilisation").mean};
        if (!number_parse(runs->name, '.', &point.x) || point.x <= 0 || point.x > 1e9)
            return FAIL(error,
                        "%s: a point of the sweep needs its thread count; write N=LOG, as in 4=t4.csv, or "
                        "one pattern such as 't{N}-*.csv'",
                        runs->name);
        if (sweep->cut_short)
            point.seconds = NAN;
        if (runs->cropped)
            warnings_add(sweep->warnings, WARN_CROPPED,
                         sweep->cut_short
                             ? "--to sets the runs' end, so they have no duration and no speed-up"
                             : "duration and speed-up are of the part that is kept, not of the whole runs");
        g_array_append_val(sweep->points, point);
        warnings_gather(sweep->warnings, runs->warnings, phrase("%g threads", point.x).text);
        repeats_note_odd(runs, phrase("the point at %g", point.x).text, sweep->warnings);
    }
    g_array_sort(sweep->points, compare_points);
    const SweepPoint *first = sweep_point(sweep, 0);
    for (size_t i = 0; i < sweep->points->len; i++) {
        SweepPoint *point = sweep_point(sweep, i);
        if (i && point->x == point[-1].x)
            return FAIL(error, "%g stands twice in the sweep; give its repeats as one glob or folder",
                        point->x);
        point->speedup = first->seconds / point->seconds;
        point->efficiency = point->speedup * first->x / point->x;
    }
    return sweep->points->len >= 2 ||
           FAIL(error, "a sweep needs two points or more, as in: scaling 1=t1.csv 2=t2.csv");
}

static const SweepPoint *find_saturation(const Sweep *sweep) {
    const SweepPoint *least = NULL;
    double best_later = NAN;
    for (size_t i = sweep->points->len; i-- > 0;) {
        const SweepPoint *point = sweep_point(sweep, i);
        if (best_later < (1 + threshold("scaling.gain")) * sweep_load(point))
            least = point;
        best_later = fmax(best_later, sweep_load(point));
    }
    return least;
}

// Equal lengths with unequal traffic mean that the runs were stopped by a timer, not by finishing.
static void check_fixed_time(Sweep *sweep) {
    double shortest = NAN, longest = NAN, least = NAN, most = NAN;
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        shortest = fmin(shortest, point->seconds);
        longest = fmax(longest, point->seconds);
        least = fmin(least, point->seconds * sweep_load(point));
        most = fmax(most, point->seconds * sweep_load(point));
    }
    if (isnan(longest) && !sweep->cut_short)
        warnings_add(sweep->warnings, WARN_NO_TIME,
                     "the logs do not say how long the runs took, so there is no speed-up");
    if (!(longest < 1.1 * shortest))
        return;
    sweep->fixed_time = most > 1.2 * least;
    warnings_add(sweep->warnings, WARN_FIXED_TIME,
                 sweep->fixed_time
                     ? "every run lasts about %s while the traffic differs, so these are fixed-time runs and "
                       "speed-up means nothing; judge by bandwidth"
                     : "every run lasts about %s; if they are fixed-time runs, speed-up means nothing",
                 quantity(shortest, "s").text);
}

static void note_missing_traffic(Sweep *sweep) {
    size_t lacking = 0;
    for (size_t i = 0; i < sweep->points->len; i++)
        lacking += isnan(sweep_load(sweep_point(sweep, i))) != 0;
    if (lacking && lacking < sweep->points->len)
        warnings_add(sweep->warnings, WARN_MISSING_METRIC,
                     "%zu of %u points lack memory traffic, so saturation is judged on the rest", lacking,
                     sweep->points->len);
}

Sweep *sweep_new(GPtrArray *groups, GError **error) {
    Repeats *first = groups->pdata[0];
    g_autoptr(Sweep) sweep = g_new(Sweep, 1);
    *sweep = (Sweep){.points = g_array_new(false, false, sizeof(SweepPoint)),
                     .peak = repeats_run(first, 0)->peak,
                     .reads_only =
                         !repeats_aggregate(first, "bandwidth") && repeats_aggregate(first, "bandwidth.read"),

                     .warnings = warnings_new()};
    FOR_EACH (Repeats, runs, groups)
        sweep->cut_short |= runs->cut_short;
    if (!add_points(sweep, groups, error))
        return NULL;
    note_missing_traffic(sweep);
    if (sweep->reads_only)
        warnings_add(sweep->warnings, WARN_MISSING_METRIC,
                     "the logs count no writes, so bandwidth here is reads alone");
    const SweepPoint *knee = find_saturation(sweep);
    sweep->saturates_at = knee ? knee->x : NAN;
    check_fixed_time(sweep);
    sweep->knee = knee;
    return g_steal_pointer(&sweep);
}

void sweep_free(Sweep *sweep) {
    g_array_unref(sweep->points);

    g_ptr_array_unref(sweep->warnings);
    g_free(sweep);
}
