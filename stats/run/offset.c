#include "stats/run/sampling.h"

#include "ingest/base/quantity.h"

#include <gsl/gsl_statistics_double.h>

#define POINTS 2000
#define TRIALS 500
// Set-up comes on top of the second that the stamp leaves open.
#define EARLIEST (-SECOND / 2)
#define LATEST (2 * SECOND)

// How well the two agree with `moving` that much later; NAN if they do not vary.
static double correlation_at(const Curve *fixed, const Curve *moving, Nanos shift) {
    double own[POINTS], other[POINTS];
    size_t found = 0, stride = (moving->count + POINTS - 1) / POINTS;
    for (size_t i = 0; i + stride <= moving->count; i += stride) {
        Nanos from = moving->edges[i], to = moving->edges[i + stride], measured = 0;
        own[found] = curve_mean(moving, from, to, NULL);
        other[found] = curve_mean(fixed, from + shift, to + shift, &measured);
        found += measured == to - from && !isnan(own[found]);
    }
    return found >= 8 ? gsl_stats_correlation(own, 1, other, 1, found) : NAN;
}

// The first minutes are enough, and keep the search short on long logs.
static Curve head_of(Curve curve) {
    curve.count = MIN(curve.count, (size_t)10 * POINTS);
    return curve;
}

static bool find_shift(const Curve *fixed, const Curve *moving, Nanos *shift, double *best) {
    double fits[TRIALS + 1], worst = 1;
    int at = 0;
    *best = -1;
    for (int i = 0; i <= TRIALS; i++) {
        fits[i] = correlation_at(fixed, moving, EARLIEST + (LATEST - EARLIEST) / TRIALS * i);
        worst = fmin(worst, fits[i]);
        if (!(fits[i] > *best))
            continue;
        *best = fits[i];
        at = i;
    }
    // A periodic signal fits at several shifts, and then none can be trusted.
    bool fell = false;
    for (int direction = -1; direction <= 1; direction += 2, fell = false) {
        for (int i = at; i >= 0 && i <= TRIALS; i += direction) {
            fell |= 1 - fits[i] > 3 * (1 - *best) + 0.01;
            if (fell && 1 - fits[i] < 1.5 * (1 - *best) + 0.002)
                return false;
        }
    }
    *shift = EARLIEST + (LATEST - EARLIEST) / TRIALS * at;
    return *best > 0.8 && 1 - worst > 2 * (1 - *best) && at > 0 && at < TRIALS;
}

// Returns the name of the shared metric that places `track`, or NULL.
static const char *place_track(Run *run, const Catalog *catalog, const Track *track, const Track *anchor,
                               Nanos *shift, double *fit) {
    static const char *const signals[] = {"bandwidth",     "bandwidth.read", "cycle_rate", "cpu",
                                          "power.package", "power.dram",     "ipc"};
    g_autoptr(Resolver) resolver = resolver_new(run, catalog, NAN);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        g_autoptr(Metric) own = metric_new(resolver, signals[i], track, NULL);
        g_autoptr(Metric) other = metric_new(resolver, signals[i], anchor, NULL);
        if (!own || !other)
            continue;
        Curve moving = head_of(*metric_curve(own));
        if (find_shift(metric_curve(other), &moving, shift, fit))
            return signals[i];
    }
    return NULL;
}

void refine_offsets(Run *run, const Catalog *catalog) {
    const Track *anchor = run_first_track(run);
    FOR_EACH (Track, track, run->tracks)
        if (track->start_slack < anchor->start_slack)
            anchor = track;
    FOR_EACH (Track, track, run->tracks) {
        if (track == anchor || track->start_slack == 0)
            continue;
        g_autofree char *name = g_path_get_basename(track->path);
        Nanos shift = 0;
        double fit = NAN;
        const char *signal = place_track(run, catalog, track, anchor, &shift, &fit);
        if (!signal) {
            warnings_add(run->warnings, WARN_START_OFFSET,
                         "the start of %s is known only to a second, and the logs share no metric by which "
                         "to align them, so it may be placed up to 1 s early; state it with --start LOG=TIME",
                         name);
            continue;
        }
        track_shift(track, shift);
        track->start_slack = 0;
        warnings_add(
            run->warnings, WARN_START_OFFSET,
            "the start of %s is known only to a second; the log is moved %s %s, where its %s fits the "
            "other log's best (correlation %.3f)",
            name, quantity_time(llabs(shift)).text, shift < 0 ? "earlier" : "later", signal, fit);
    }
    // Time zero stays at or before the first sample.
    Nanos early = MIN(run_begin(run), 0);
    run_shift(run, -early);
    run->start += early;
}

// What tells it from the other: two tools can write to one file, and two files can have one name.
static char *name_of_source(const Track *track, const Track *other) {
    g_autofree char *name = g_path_get_basename(track->path);
    g_autofree char *other_name = g_path_get_basename(other->path);
    if (g_str_equal(track->path, other->path))
        return g_strdup_printf("the %s part of %s", track->format, name);
    return g_strdup(g_str_equal(name, other_name) ? track->path : name);
}

static void check_other_source(Analysis *analysis, const Metric *metric, const Track *track) {
    g_autoptr(Metric) other = metric_new(analysis->resolver, metric->name, track, NULL);
    // A process's figure and the machine's are not two measures of one thing.
    if (!other || (track->holds != HOLDS_COUNTS && !g_str_equal(other->scope, metric->scope)))
        return;
    const Track *used = metric_track(metric);
    Nanos from = MAX(track_edges(used)[0], track_edges(track)[0]),
          to = MIN(track_end(used), track_end(track));
    double own = metric_mean(metric, from, to), second = metric_mean(other, from, to);
    // Monitors read the same figures from the kernel.
    if (track->holds == HOLDS_READINGS && used->holds == HOLDS_READINGS)
        return;
    g_autofree char *used_name = name_of_source(used, track);
    g_autofree char *other_name = name_of_source(track, used);
    warnings_add(analysis->warnings, WARN_TWO_SOURCES,
                 "%s is taken from the %s log, %s; where they overlap it gives %s, and %s gives %s (%s)",
                 metric->name, track_step(used) > track_step(track) ? "longer" : "finer", used_name,
                 quantity(own, metric->unit).text, other_name, quantity(second, metric->unit).text,
                 quantity_change(second / own).text);
}

void check_two_sources(Analysis *analysis) {
    FOR_EACH (Metric, metric, analysis->used) {
        bool part_of_another = strchr(metric->name, '@') || g_str_equal(metric->name, "utilisation") ||
                               (g_str_has_prefix(metric->name, "bandwidth.") && metric != analysis->primary);
        if (metric->per_run || part_of_another)
            continue;
        FOR_EACH (Track, track, analysis->run->tracks)
            if (metric_track(metric) && track != metric_track(metric))
                check_other_source(analysis, metric, track);
    }
}
