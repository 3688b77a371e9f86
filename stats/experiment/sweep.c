#include "stats/experiment/sweep.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "stats/experiment/pivot.h"

static int compare_points(const void *a, const void *b) {
    return compare_numbers(((const SweepPoint *)a)->x, ((const SweepPoint *)b)->x);
}

static bool names_workers(const char *factor) {
    return text_is_one_of(factor, "t|n|p|j|np|nt") ||
           g_regex_match_simple("thread|core|cpu|proc|rank|worker|job|client|node", factor, G_REGEX_CASELESS,
                                0);
}

// The labels of arguments, and {N}, are counts of threads.
static bool is_unnamed(const Factor *factor) {
    return text_equal(factor->name, FACTOR_GROUP) || g_str_equal(factor->name, "N");
}

static void sweep_free(void *data) {
    Sweep *sweep = data;
    g_array_unref(sweep->points);
    g_free(sweep->title);
    g_free(sweep);
}

static Sweep *add_line(Sweeps *sweeps, const Results *results, const Cell *cell) {
    GString *title = g_string_new("");
    FOR_EACH (Factor, factor, sweeps->others)
        text_list_add(title, ", ", cell_level_title(cell, factor, results->query));
    Sweep sweep = {.results = results,
                   .title = g_string_free(title, false),
                   .factor = is_unnamed(sweeps->along) ? "threads" : sweeps->along->name,
                   .points = g_array_new(false, false, sizeof(SweepPoint))};
    sweep.counts_workers = names_workers(sweep.factor);
    g_ptr_array_add(sweeps->lines, g_memdup2(&sweep, sizeof sweep));
    return sweeps->lines->pdata[sweeps->lines->len - 1];
}

static bool place_point(SweepPoint *point, const Factor *along, GError **error) {
    // Zeros that pad a file's name are no part of a count.
    while (point->level[0] == '0' && g_ascii_isdigit(point->level[1]))
        point->level++;
    point->x = factor_number(along, point->level);
    if (is_unnamed(along) && !(point->x > 0 && point->x <= 1e9))
        return FAIL(error,
                    "%s: a point of the sweep needs its thread count; write N=LOG, as in 4=t4.csv, or one "
                    "pattern such as 't{N}-*.csv'",
                    point->level);
    return !isnan(point->x) || FAIL(error,
                                    "%s has the level %s, which is no number; sweep another factor with --x, "
                                    "or use 'bwlens table'",
                                    along->name, point->level);
}

static bool add_points(Sweeps *sweeps, const Results *results, GError **error) {
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t c = 0; c < results->cells->len; c++) {
        Cell *cell = results->cells->pdata[c];
        SweepPoint point = {.cell = cell, .index = c, .level = levels_get(cell->levels, sweeps->along->name)};
        if (!point.level) {
            warnings_add(sweeps->warnings, WARN_MISSING_CELL,
                         "%u run%s no level of %s, and no place in the sweep", cell->rows->len,
                         cell->rows->len == 1 ? " has" : "s have", sweeps->along->name);
            continue;
        }
        if (!place_point(&point, sweeps->along, error))
            return false;
        char *key = cell_key(cell, sweeps->others, NULL);
        Sweep *sweep = g_hash_table_lookup(lines, key);
        if (!sweep)
            sweep = add_line(sweeps, results, cell);
        g_hash_table_insert(lines, key, sweep);
        sweep->counts_workers &= point.x > 0;
        sweep->cut_short |= cell->cut_short;
        g_array_append_val(sweep->points, point);
    }
    return true;
}

// Also leaves out the lines of one point.
static bool sort_points(Sweeps *sweeps, GError **error) {
    for (guint line = sweeps->lines->len; line-- > 0;) {
        Sweep *sweep = sweeps->lines->pdata[line];
        g_array_sort(sweep->points, compare_points);
        for (size_t i = 1; i < sweep->points->len; i++)
            if (sweep_point(sweep, i)->x == sweep_point(sweep, i - 1)->x)
                return FAIL(error, "%g appears twice in the sweep; give its repeats as one glob or folder",
                            sweep_point(sweep, i)->x);
        if (sweep->points->len > 1)
            continue;
        warnings_add(sweeps->warnings, WARN_MISSING_CELL,
                     "%s has only one point, and is left out of the sweep", sweep->title);
        g_ptr_array_remove_index(sweeps->lines, line);
    }
    return true;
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

static void measure_point(Sweep *sweep, SweepPoint *point, Warnings *warnings) {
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
        warnings_add(warnings, WARN_CROPPED,
                     "--trim or --to sets the runs' end, so they have no duration and no speed-up; "
                     "--speedup takes one from a value");
    else if (cell->cropped && !sweep->speed)
        warnings_add(warnings, WARN_CROPPED, CROPPED_DURATION);
}

// Equal lengths with unequal traffic mean that the runs were stopped by a timer, not by finishing.
static void check_fixed_time(Sweep *sweep, Warnings *warnings) {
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
        warnings_add(warnings, WARN_NO_TIME,
                     "the logs do not say how long the runs took, so there is no speed-up");
    if (longest < 1.1 * shortest)
        warnings_add(
            warnings, WARN_FIXED_TIME,
            sweep->fixed_time
                ? "every run lasts about %s while the traffic differs, so these are fixed-time runs and "
                  "speed-up means nothing; take it from the program's result, with --value and --speedup"
                : "every run lasts about %s; if they are fixed-time runs, speed-up means nothing",
            quantity(shortest, "s").text);
}

static void check_missing(const Sweep *sweep, Warnings *warnings) {
    size_t lacking = 0;
    for (size_t i = 0; i < sweep->points->len; i++)
        lacking += isnan(sweep_point(sweep, i)->value.mean) != 0;
    if (lacking && sweep->judged)
        warnings_add(warnings, WARN_MISSING_METRIC,
                     "%zu of %u points lack %s, so saturation is judged on the rest", lacking,
                     sweep->points->len, sweep->follows_traffic ? "memory traffic" : sweep->judged->name);
    if (sweep->reads_only)
        warnings_add(warnings, WARN_MISSING_METRIC,
                     "the logs count no writes, so bandwidth here is reads alone");
}

// Of several factors that vary, a numeric one is the likeliest to be meant; first of all, one of workers.
static Factor *likely_factor(const Results *results) {
    Factor *group = results_find_factor(results, FACTOR_GROUP), *likely = NULL;
    if (group && results->selection->arguments[1] && (group->numeric || results->factors->len == 1))
        return group;
    FOR_EACH (Factor, factor, results->factors) {
        bool better = !likely || (names_workers(factor->name) && !names_workers(likely->name));
        if (factor->varies && factor->numeric && better)
            likely = factor;
    }
    return likely ? likely : results_next_varying(results, NULL);
}

static bool find_lines(Sweeps *sweeps, const Results *results, const char *factor, GError **error) {
    sweeps->along = factor ? results_factor(results, "--x", factor, error) : likely_factor(results);
    if (factor && !sweeps->along)
        return false;
    FOR_EACH (Factor, other, results->factors)
        if (sweeps->along && other->varies && !factors_are_twins(sweeps->along, other, results->cells) &&
            other != sweeps->along)
            g_ptr_array_add(sweeps->others, other);
    if (sweeps->along && !(add_points(sweeps, results, error) && sort_points(sweeps, error)))
        return false;
    return sweeps->lines->len ||
           FAIL(error, "a sweep needs two points or more, as in: scaling 1=t1.csv 2=t2.csv");
}

Sweeps *sweeps_new(const Results *results, const char *factor, const char *speed, GError **error) {
    g_autoptr(Sweeps) sweeps = g_new(Sweeps, 1);
    *sweeps = (Sweeps){.others = g_ptr_array_new(),
                       .lines = g_ptr_array_new_with_free_func(sweep_free),
                       .warnings = warnings_new()};
    if (!find_lines(sweeps, results, factor, error))
        return NULL;
    g_autoptr(GPtrArray) references = g_ptr_array_new();
    PivotPlan plan = {.keys = sweeps->others, .along = sweeps->along, .references = references};
    FOR_EACH (Sweep, sweep, sweeps->lines) {
        choose_metrics(sweep, speed);
        g_ptr_array_add(references, sweep_point(sweep, 0)->cell);
        if (sweep->judged && !plan.also)
            plan.also = sweep->judged->name;
    }
    if (!(sweeps->pivot = pivot_new(results, &plan, error)))
        return NULL;
    warnings_copy(sweeps->warnings, sweeps->pivot->warnings);
    FOR_EACH (Sweep, sweep, sweeps->lines) {
        sweep->pivot = sweeps->pivot;
        for (size_t i = 0; i < sweep->points->len; i++)
            measure_point(sweep, sweep_point(sweep, i), sweeps->warnings);
        check_missing(sweep, sweeps->warnings);
        check_fixed_time(sweep, sweeps->warnings);
        sweep_judge(sweep);
    }
    return g_steal_pointer(&sweeps);
}

static int highest_first(const void *a, const void *b) {
    return compare_numbers(sweep_end(*(Sweep *const *)b)->value.mean,
                           sweep_end(*(Sweep *const *)a)->value.mean);
}

static bool is_too_brief(const Sweep *sweep) {
    for (size_t i = 0; i < sweep->points->len; i++)
        if (cell_is_too_brief(sweep_point(sweep, i)->cell, sweep->judged->name))
            return true;
    return false;
}

GPtrArray *sweeps_by_height(const Sweeps *sweeps) {
    GPtrArray *lines = g_ptr_array_new();
    FOR_EACH (Sweep, sweep, sweeps->lines)
        if (!isnan(sweep_end(sweep)->value.mean) && !(sweep->judged && is_too_brief(sweep)))
            g_ptr_array_add(lines, sweep);
    g_ptr_array_sort(lines, highest_first);
    return lines;
}

void sweeps_free(Sweeps *sweeps) {
    g_clear_pointer(&sweeps->pivot, pivot_free);
    g_ptr_array_unref(sweeps->lines);
    g_ptr_array_unref(sweeps->others);
    g_ptr_array_unref(sweeps->warnings);
    g_free(sweeps);
}
