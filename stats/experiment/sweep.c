#include "stats/experiment/sweep.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "stats/experiment/cautions.h"

static int compare_points(const void *a, const void *b) {
    return (((const SweepPoint *)a)->x > ((const SweepPoint *)b)->x) -
           (((const SweepPoint *)a)->x < ((const SweepPoint *)b)->x);
}

static bool names_workers(const char *factor) {
    return text_is_one_of(factor, "t|n|p|j|np|nt") ||
           g_regex_match_simple("thread|core|cpu|proc|rank|worker|job|client|node", factor, G_REGEX_CASELESS,
                                0);
}

static bool add_points(Sweep *sweep, const Factor *factor, GError **error) {
    bool labels = !factor || text_is_one_of(factor->name, FACTOR_GROUP) || g_str_equal(factor->name, "N");
    sweep->along = factor;
    sweep->factor = labels ? "threads" : factor->name;
    sweep->counts_workers = names_workers(sweep->factor);
    for (size_t c = 0; c < sweep->results->cells->len; c++) {
        Cell *cell = sweep->results->cells->pdata[c];
        SweepPoint point = {
            .cell = cell, .index = c, .level = factor ? levels_get(cell->levels, factor->name) : NULL};
        // Zeros that pad a file's name are no part of a count.
        while (point.level && point.level[0] == '0' && g_ascii_isdigit(point.level[1]))
            point.level++;
        if (factor && !point.level) {
            warnings_add(sweep->warnings, WARN_MISSING_CELL,
                         "%u run%s no level of %s, and no place in the sweep", cell->rows->len,
                         cell->rows->len == 1 ? " has" : "s have", factor->name);
            continue;
        }
        if (point.level)
            point.x = factor_number(factor, point.level);
        if (point.level && (isnan(point.x) || (labels && (point.x <= 0 || point.x > 1e9))))
            return labels ? FAIL(error,
                                 "%s: a point of the sweep needs its thread count; write N=LOG, as in "
                                 "4=t4.csv, or one pattern such as 't{N}-*.csv'",
                                 point.level)
                          : FAIL(error,
                                 "%s has the level %s, which is no number; sweep another factor with --x, or "
                                 "use 'bwlens table'",
                                 factor->name, point.level);
        sweep->counts_workers &= point.x > 0;
        sweep->cut_short |= cell->cut_short;
        g_array_append_val(sweep->points, point);
    }
    g_array_sort(sweep->points, compare_points);
    for (size_t i = 1; i < sweep->points->len; i++)
        if (sweep_point(sweep, i)->x == sweep_point(sweep, i - 1)->x)
            return FAIL(error, "%g appears twice in the sweep; give its repeats as one glob or folder",
                        sweep_point(sweep, i)->x);
    return sweep->points->len >= 2 ||
           FAIL(error, "a sweep needs two points or more, as in: scaling 1=t1.csv 2=t2.csv");
}

static const Aggregate *any_aggregate(const Sweep *sweep, const char *metric) {
    const Aggregate *found = NULL;
    for (size_t i = 0; !found && i < sweep->points->len; i++)
        found = cell_aggregate(sweep_point(sweep, i)->cell, metric);
    return found;
}

static void choose_metrics(Sweep *sweep, const char *speed) {
    const Results *results = sweep->results;
    Cell *first = sweep_point(sweep, 0)->cell;
    sweep->peak = cell_row(first, 0)->peak;
    sweep->reads_only = !cell_aggregate(first, "bandwidth") && cell_aggregate(first, "bandwidth.read");
    sweep->judged = any_aggregate(sweep, results->query->names->len ? results->primary
                                         : sweep->reads_only        ? "bandwidth.read"
                                                                    : "bandwidth");
    if (!sweep->judged)
        sweep->judged = any_aggregate(sweep, "bus_utilisation");
    sweep->follows_traffic =
        sweep->judged &&
        text_is_one_of(sweep->judged->name, "bandwidth|bandwidth.read|utilisation|bus_utilisation");
    const Measure *primary = rows_measure(results->rows, results->primary);
    if (!speed && primary && primary->is_value)
        speed = results->primary;
    sweep->speed = speed && !g_str_equal(speed, "duration") ? any_aggregate(sweep, speed) : NULL;
}

// Less of a time is a speed-up, so its ratio is turned over.
static Contrast speedup_of(const Sweep *sweep, const SweepPoint *point) {
    size_t metric = pivot_find_metric(sweep->pivot, sweep->speed ? sweep->speed->name : "duration");
    if (metric == SIZE_MAX || (!sweep->speed && sweep->cut_short))
        return contrast_of(NULL, 0, NULL, 0);
    Contrast contrast = pivot_change(sweep->pivot, point->index, metric)->contrast;
    return !sweep->speed || aggregate_is_time(sweep->speed) ? contrast_inverted(contrast) : contrast;
}

static void measure_point(Sweep *sweep, SweepPoint *point) {
    Cell *cell = point->cell;
    point->value = sweep->judged ? cell_estimate(cell, sweep->judged->name) : estimate_of(NULL, 0);
    point->bandwidth = cell_estimate(cell, sweep->reads_only ? "bandwidth.read" : "bandwidth");
    point->seconds = sweep->cut_short ? NAN : cell_estimate(cell, "duration").mean;
    point->utilisation = cell_estimate(cell, "utilisation").mean;
    point->bus = cell_estimate(cell, "bus_utilisation").mean;
    point->speedup = speedup_of(sweep, point);
    double ideal = point->x / sweep_point(sweep, 0)->x;
    point->efficiency = (Contrast){.ratio = point->speedup.ratio / ideal,
                                   .low = point->speedup.low / ideal,
                                   .high = point->speedup.high / ideal};
    if (cell->cut_short && !sweep->speed)
        warnings_add(sweep->warnings, WARN_CROPPED,
                     "--trim or --to sets the runs' end, so they have no duration and no speed-up; "
                     "--speedup takes one from a value");
    else if (cell->cropped && !sweep->speed)
        warnings_add(sweep->warnings, WARN_CROPPED, CROPPED_DURATION);
}

double sweep_merit(const Sweep *sweep, const SweepPoint *point) {
    return sweep->judged && aggregate_is_time(sweep->judged) ? 1 / point->value.mean : point->value.mean;
}

bool sweep_still_improves(const Sweep *sweep) {
    return sweep_merit(sweep, sweep_last(sweep)) > sweep_merit(sweep, sweep_last(sweep) - 1);
}

// A small gain over a small step is no saturation, and a short way to the last point shows nothing.
static void find_saturation(Sweep *sweep) {
    double best_later = NAN;
    for (size_t i = sweep->points->len; i-- > 0;) {
        const SweepPoint *point = sweep_point(sweep, i);
        double step = point->x > 0 ? sweep_last(sweep)->x / point->x - 1 : INFINITY,
               gain = best_later / sweep_merit(sweep, point) - 1;
        if (gain < fmin(threshold("scaling.gain"), threshold("scaling.share") * step) &&
            (step >= threshold("scaling.step") - 1e-9 || point == sweep->top))
            sweep->knee = point;
        best_later = fmax(best_later, sweep_merit(sweep, point));
    }
}

// A single run has no interval, and so counts as its own value.
static bool lie_apart(const Estimate *one, const Estimate *other) {
    return fmin(one->low, one->mean) > fmax(other->high, other->mean) ||
           fmin(other->low, other->mean) > fmax(one->high, one->mean);
}

static void find_fall(Sweep *sweep) {
    const SweepPoint *best = NULL;
    double deepest = 1 - threshold("scaling.gain");
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        double share = best ? sweep_merit(sweep, point) / sweep_merit(sweep, best) : NAN;
        if (best && share < deepest && lie_apart(&point->value, &best->value)) {
            deepest = share;
            sweep->top = best;
            sweep->trough = point;
        }
        if (share > 1 || (!best && sweep_merit(sweep, point) > 0))
            best = point;
    }
}

// Equal lengths with unequal traffic mean that the runs were stopped by a timer, not by finishing.
static void check_fixed_time(Sweep *sweep) {
    double shortest = NAN, longest = NAN, least = NAN, most = NAN;
    for (size_t i = 0; i < sweep->points->len; i++) {
        const SweepPoint *point = sweep_point(sweep, i);
        double traffic = point->seconds * (isnan(point->bandwidth.mean) ? point->bus : point->bandwidth.mean);
        shortest = fmin(shortest, point->seconds);
        longest = fmax(longest, point->seconds);
        least = fmin(least, traffic);
        most = fmax(most, traffic);
    }
    sweep->fixed_time = longest < 1.1 * shortest && most > 1.2 * least;
    if (sweep->speed)
        return;
    if (isnan(longest) && !sweep->cut_short)
        warnings_add(sweep->warnings, WARN_NO_TIME,
                     "the logs do not say how long the runs took, so there is no speed-up");
    if (longest < 1.1 * shortest)
        warnings_add(
            sweep->warnings, WARN_FIXED_TIME,
            sweep->fixed_time
                ? "every run lasts about %s while the traffic differs, so these are fixed-time runs and "
                  "speed-up means nothing; take it from the program's result, with --value and --speedup"
                : "every run lasts about %s; if they are fixed-time runs, speed-up means nothing",
            quantity(shortest, "s").text);
}

static void check_missing(Sweep *sweep) {
    size_t lacking = 0;
    for (size_t i = 0; i < sweep->points->len; i++)
        lacking += isnan(sweep_point(sweep, i)->value.mean) != 0;
    if (lacking && sweep->judged)
        warnings_add(sweep->warnings, WARN_MISSING_METRIC,
                     "%zu of %u points lack %s, so saturation is judged on the rest", lacking,
                     sweep->points->len, sweep->follows_traffic ? "memory traffic" : sweep->judged->name);
    if (sweep->reads_only)
        warnings_add(sweep->warnings, WARN_MISSING_METRIC,
                     "the logs count no writes, so bandwidth here is reads alone");
}

// Of several factors that vary, a numeric one is the likeliest to be meant.
static const char *likely_factor(const Results *results) {
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies && factor->numeric && !results->selection->arguments[1])
            return factor->name;
    return NULL;
}

Sweep *sweep_new(const Results *results, const char *factor, const char *speed, GError **error) {
    Factor *along = NULL;
    g_autoptr(Sweep) sweep = g_new(Sweep, 1);
    *sweep = (Sweep){.results = results,
                     .points = g_array_new(false, false, sizeof(SweepPoint)),
                     .warnings = warnings_new()};
    if (!results_along(results, "--x", factor ? factor : likely_factor(results), &along, error) ||
        !add_points(sweep, along, error))
        return NULL;
    choose_metrics(sweep, speed);
    PivotPlan plan = {.keys = &(GPtrArray){.pdata = (void **)&along, .len = 1},
                      .reference = sweep_point(sweep, 0)->cell,
                      .also = sweep->judged ? sweep->judged->name : NULL};
    if (!(sweep->pivot = pivot_new(results, &plan, error)))
        return NULL;
    warnings_copy(sweep->warnings, sweep->pivot->warnings);
    for (size_t i = 0; i < sweep->points->len; i++)
        measure_point(sweep, sweep_point(sweep, i));
    check_missing(sweep);
    find_fall(sweep);
    find_saturation(sweep);
    check_fixed_time(sweep);
    return g_steal_pointer(&sweep);
}

void sweep_free(Sweep *sweep) {
    g_clear_pointer(&sweep->pivot, pivot_free);
    g_array_unref(sweep->points);
    g_ptr_array_unref(sweep->warnings);
    g_free(sweep);
}
