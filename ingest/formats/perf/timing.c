#include "ingest/formats/perf/slot.h"

#include <gsl/gsl_statistics_double.h>

static Nanos stride(const Block *block, size_t index) {
    return block_interval(block, index)->end - (index ? block_interval(block, index - 1)->end : 0);
}

// The last interval is left out: it is cut short when the workload ends.
static Nanos usual_stride(const Block *block) {
    size_t count = block->intervals->len;
    if (count < 3)
        return 0;
    size_t sampled = MIN(count - 2, 1001);
    g_autofree double *strides = g_new(double, sampled);
    for (size_t i = 0; i < sampled; i++)
        strides[i] = (double)stride(block, 1 + i * (count - 2) / sampled);
    return llround(gsl_stats_median(strides, 1, sampled));
}

static double enabled_pace(const Block *block, size_t index) {
    return index < block->intervals->len
               ? block_interval(block, index)->enabled / (double)stride(block, index)
               : NAN;
}

// A long stride is one long sample if perf itself was held up. But after -D, or where rows were lost, the
// counts cover only its end. Returns the time that they cover.
static Nanos counted_part(const Block *block, size_t index, Nanos usual) {
    Nanos whole = stride(block, index);
    double enabled = block_interval(block, index)->enabled;
    // With no other stride to go by: a socket's counter never sleeps, so it ran for all that was counted.
    if (usual == 0 && index == 0 && meaning_is_socket_wide(&block->first->series->event->meaning) &&
        enabled >= 1e7 && enabled < 0.75 * (double)whole)
        return llround(enabled);
    if (usual == 0 || 2 * whole < 3 * usual)
        return whole;
    double pace = enabled_pace(block, index + 1), other = enabled_pace(block, index ? index - 1 : 2),
           own = enabled_pace(block, index);
    if (isnan(pace))
        pace = index > 1 ? enabled_pace(block, index - 2) : NAN;
    if (own > 0 && fabs(other / pace - 1) < 0.05) {
        Nanos counted = own < 0.75 * pace ? llround((double)whole * own / pace) : whole;
        // A process that slept also has a short run time, but hardly one of just the usual length.
        if (counted == whole || llabs(counted - usual) < usual / 5)
            return counted;
    }
    // At a few milliseconds, jitter alone can double a first interval.
    return block_interval(block, index)->after_loss || (index == 0 && whole - usual > SECOND / 20) ? usual
                                                                                                   : whole;
}

static void set_interval_times(Block *block) {
    size_t count = block->intervals->len;
    g_autofree Nanos *starts = g_new(Nanos, count);
    g_autofree Nanos *ends = g_new(Nanos, count);
    Nanos usual = usual_stride(block);
    size_t holes = 0;
    for (size_t i = 0; i < count; i++) {
        ends[i] = block_interval(block, i)->end;
        starts[i] = ends[i] - counted_part(block, i, usual);
        holes += i > 0 && starts[i] > ends[i - 1];
    }
    if (starts[0] > 0)
        import_warn(block->import, WARN_LATE_START,
                    "the first stamp is at %s, so counting is taken to begin at %s, as after -D or in a log "
                    "that lost its first rows",
                    quantity_time(ends[0]).text, quantity_time(starts[0]).text);
    if (holes)
        import_warn(block->import, WARN_DROPPED_ROW,
                    "whole intervals are missing in %zu place%s, and are left as gaps", holes, plural(holes));
    track_set_times(block->import->track, starts, ends, count);
    block->import->track->timing = g_strdup(
        "Each sample lasts from the previous time stamp to its own, not for the interval that -I asked for.");
}

static double duration_event(const Track *track) {
    FOR_EACH (Event, event, track->events)
        if (g_str_equal(event->meaning.base, "duration_time"))
            FOR_EACH (Series, series, event->series)
                if (series_at(series, 0) > 0)
                    return series_at(series, 0) * event->unit.scale;
    return NAN;
}

void perf_set_times(Block *block) {
    Import *import = block->import;
    if (block_has_intervals(block)) {
        set_interval_times(block);
        return;
    }
    double seconds = block->elapsed > 0 ? block->elapsed : duration_event(import->track);
    const char *source = block->elapsed > 0 ? "perf's 'seconds time elapsed'"
                         : seconds > 0      ? "the event duration_time"
                                            : "what --interval says";
    if (!(seconds > 0))
        seconds = to_seconds(import->options->interval);
    // With -r, the clock may be one run's and the ratio all runs'.
    if (!(seconds > 0) && import->run->repeats == 0) {
        seconds = block->implied_length;
        source = "the CPU clock over perf's 'CPUs utilized', which gives it to within 0.5%";
    }
    track_set_totals(import->track, seconds);
    if (import->track->timed)
        import->track->timing = g_strdup_printf("The run's length is %s.", source);
    double cpu_seconds = block->user_seconds + block->system_seconds;
    // perf prints these times only for a command that it counts alone.
    if (cpu_seconds >= 0 && import->track->coverage == COVERS_UNSTATED)
        import->track->coverage = COVERS_PROCESS;
    if (!(cpu_seconds >= 0) || import->track->coverage != COVERS_PROCESS)
        return;
    series_set(import_derived(import, "user and sys time", "s", scope_system()), 0, cpu_seconds);
    series_set(import_derived(import, "user time", "s", scope_system()), 0, block->user_seconds);
    series_set(import_derived(import, "sys time", "s", scope_system()), 0, block->system_seconds);
}

// The whole number of CPUs that the clock equals throughout, or 0. On a busy machine perf reads the clock a
// little before or after its stamp, so single samples are off, and make up for each other.
static double constant_cpu_count(const Track *track, const Series *clock) {
    const Nanos *edges = track_edges(track);
    size_t first = track_length(track) > 2, end = track_length(track) - (track_length(track) > 3);
    double counted = 0, seconds = 0;
    for (size_t i = first; i < end; i++) {
        if (isnan(series_at(clock, i)))
            continue;
        counted += series_at(clock, i) * clock->event->unit.scale;
        seconds += to_seconds(edges[i + 1] - edges[i]);
    }
    double mean = counted / seconds, cpus = round(mean);
    if (!(cpus >= 2 && mean >= 0.995 * cpus && mean <= 1.06 * cpus))
        return 0;
    size_t far_off = 0;
    for (size_t i = first; i < end; i++) {
        double busy = series_at(clock, i) * clock->event->unit.scale / to_seconds(edges[i + 1] - edges[i]);
        far_off += fabs(busy / cpus - 1) > 0.1;
    }
    return 5 * far_off <= end - first ? cpus : 0;
}

void perf_infer_coverage(Block *block) {
    Track *track = block->import->track;
    if (track->coverage != COVERS_UNSTATED)
        return;
    const Event *task_clock = NULL, *clock = NULL;
    FOR_EACH (Event, event, track->events) {
        if (!meaning_has_role(&event->meaning, "time.cpu") || !event->series->len)
            continue;
        if (!clock && series_has_data(event->series->pdata[0]))
            clock = event;
        if (g_str_equal(event->meaning.base, "task-clock"))
            task_clock = event;
    }
    const Series *series = clock ? clock->series->pdata[0] : NULL;
    double cpus =
        series && track->timed && series->scope.kind == SCOPE_SYSTEM ? constant_cpu_count(track, series) : 0;
    if (cpus == 0)
        return;
    track->coverage = COVERS_SYSTEM;
    // perf itself chooses cpu-clock for -a, and task-clock for a process.
    if (task_clock)
        import_warn(block->import, WARN_ASSUMED_SCOPE,
                    "%s equals %.0f CPUs throughout, so the log is taken as system-wide and gives no cpu; if "
                    "a process kept them all busy, use --metric 'cpu=%s/time'",
                    task_clock->name, cpus, task_clock->name);
}
