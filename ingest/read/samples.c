#include "ingest/read/samples.h"

#include <gsl/gsl_statistics_double.h>

// A step this many times as long as those around it is a time without samples.
#define GAP_FROM 2.5
#define MOST_STEPS_WEIGHED 2000
#define FEWEST_AT_RANDOM 20
// Between rows that come at random, it takes a step of so many usual ones.
#define LONGEST_RANDOM_WAIT 30
// What a sample's times cost, counted in values.
#define STORED_PER_SAMPLE 4

typedef struct {
    size_t sample;
    Nanos start; // LOST if a row of it was dropped
} Note;
#define LOST INT64_MIN

void samples_begin(Samples *samples, Import *import) {
    samples_clear(samples);
    *samples = (Samples){import, .ends = g_array_new(false, false, sizeof(Nanos)),
                         .notes = g_array_new(false, false, sizeof(Note))};
    samples->stamps = (Stamps){import, samples->ends};
}

void samples_clear(Samples *samples) {
    g_clear_pointer(&samples->ends, g_array_unref);
    g_clear_pointer(&samples->notes, g_array_unref);
    g_clear_pointer(&samples->by_time, g_hash_table_unref);
}

static Nanos *ends_of(const Samples *samples) {
    return (Nanos *)(void *)samples->ends->data;
}

// Some tools stamp each device as they come to it.
static bool is_current(const Samples *samples, Nanos time) {
    const Nanos *end = ends_of(samples) + samples->current;
    Nanos step = samples->current && end[0] > end[-1] ? end[0] - end[-1] : SECOND;
    return llabs(time - *end) < MIN(step, SECOND / 2);
}

static void index_time(Samples *samples, size_t sample) {
    g_hash_table_insert(samples->by_time, g_memdup2(ends_of(samples) + sample, sizeof(Nanos)),
                        GSIZE_TO_POINTER(sample + 1));
}

// One more than the sample that ends then, or 0.
static size_t find_earlier(Samples *samples, Nanos time) {
    if (!samples->by_time) {
        samples->by_time = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
        for (size_t i = 0; i < samples->ends->len; i++)
            index_time(samples, i);
    }
    return GPOINTER_TO_SIZE(g_hash_table_lookup(samples->by_time, &time));
}

static size_t find_sample(Samples *samples, Nanos time, size_t seen) {
    if (samples->ends->len == 0)
        return 0;
    if (!samples->closed && seen != samples->current + 1 && is_current(samples, time))
        return samples->current + 1;
    bool is_earlier = time <= samples->latest && time != ends_of(samples)[samples->current];
    return is_earlier ? find_earlier(samples, time) : 0;
}

size_t samples_add_row(Samples *samples, Nanos time, size_t *seen) {
    size_t found = seen ? find_sample(samples, time, *seen) : 0;
    samples->current = found ? found - 1 : samples->ends->len;
    samples->closed = false;
    if (!found) {
        samples->shuffled |= samples->ends->len && time < samples->latest;
        samples->latest = MAX(samples->latest, time);
        g_array_append_val(samples->ends, time);
        samples->import->track->stored += STORED_PER_SAMPLE;
        if (samples->by_time)
            index_time(samples, samples->current);
    }
    if (samples->import->lost)
        samples_note_start(samples, LOST);
    samples->import->lost = false;
    if (seen)
        *seen = samples->current + 1;
    return samples->current;
}

void samples_note_start(Samples *samples, Nanos time) {
    g_array_append_val(samples->notes, ((Note){samples->current, time}));
}

void samples_drop_row(Samples *samples, const char *cause) {
    import_drop_row(samples->import, cause);
    if (samples->ends->len)
        samples_note_start(samples, LOST);
}

static void blank_lost_sample(Track *track, size_t sample) {
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            if (series->absent == 0 && sample >= series->first && sample <= series_end(series))
                series_set(series, sample, NAN);
}

static int compare_ends(const void *a, const void *b, void *ends) {
    Nanos left = ((Nanos *)ends)[*(const guint *)a], right = ((Nanos *)ends)[*(const guint *)b];
    return (left > right) - (left < right);
}

static void sort_samples(Samples *samples, Nanos *starts) {
    guint count = samples->ends->len;
    g_autoptr(GArray) order = g_array_sized_new(false, false, sizeof(guint), count);
    for (guint i = 0; i < count; i++)
        g_array_append_val(order, i);
    g_autofree Nanos *old_ends = g_memdup2(ends_of(samples), count * sizeof(Nanos));
    g_autofree Nanos *old_starts = g_memdup2(starts, count * sizeof(Nanos));
    g_array_sort_with_data(order, compare_ends, old_ends);
    for (guint i = 0; i < count; i++) {
        ends_of(samples)[i] = old_ends[g_array_index(order, guint, i)];
        starts[i] = old_starts[g_array_index(order, guint, i)];
    }
    FOR_EACH (Event, event, samples->import->track->events) {
        FOR_EACH (Series, series, event->series) {
            Series old = series_take(series);
            for (guint i = 0; old.count && i < count; i++) {
                size_t from = g_array_index(order, guint, i);
                if (from >= old.first && from < series_end(&old))
                    series_set(series, i, series_at(&old, from));
            }
            g_free(old.values);
        }
    }
}

// The median time from one stamp to the next; 0 if they are all the same. `rows` gets how many rows share
// one.
static Nanos usual_step(const Nanos *ends, size_t count, double *rows) {
    double steps[MOST_STEPS_WEIGHED], shares[MOST_STEPS_WEIGHED];
    size_t found = 0;
    for (size_t i = 1, first = 0; i < count && found < MOST_STEPS_WEIGHED; i++) {
        if (ends[i] == ends[i - 1])
            continue;
        shares[found] = (double)(i - first);
        steps[found++] = (double)(ends[i] - ends[i - 1]);
        first = i;
    }
    *rows = found ? gsl_stats_median(shares, 1, found) : (double)count;
    return found ? llround(gsl_stats_select(steps, 1, found, (found - 1) / 2)) : 0;
}

// Rows that come faster than their stamps tick share the time since the stamp before.
static void spread_equal_stamps(Nanos *ends, size_t count, Nanos step, Nanos usual_length) {
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && ends[end] == ends[first])
            end++;
        if (end - first == 1)
            continue;
        Nanos room = first ? MIN(ends[first] - ends[first - 1], step) : step;
        Nanos length = MIN(room / (Nanos)(end - first), first ? 2 * usual_length : usual_length);
        for (size_t i = first; i < end; i++)
            ends[i] -= (Nanos)(end - 1 - i) * length;
    }
}

// How long a sample is where the log does not say when it began.
static Nanos length_of(const Nanos *ends, size_t count, size_t i, Nanos usual, bool after_loss) {
    Nanos next = i + 1 < count ? ends[i + 1] - ends[i] : usual;
    if (i == 0)
        return next > 0 && (double)next <= GAP_FROM * (double)usual ? next : usual;
    Nanos step = ends[i] - ends[i - 1], before = i > 1 ? ends[i - 1] - ends[i - 2] : usual;
    Nanos around = MAX(usual, MAX(before, next));
    if (after_loss)
        return step - usual > usual / 2 ? usual : step;
    return (double)step > GAP_FROM * (double)around ? MAX(usual, MIN(before, next)) : step;
}

// As requests do: one step is often far longer or shorter than the next.
static bool come_at_random(const Nanos *ends, size_t count) {
    size_t weighed = MIN(count, MOST_STEPS_WEIGHED), unlike = 0;
    for (size_t i = 2; i < weighed; i++) {
        Nanos step = ends[i] - ends[i - 1], before = ends[i - 1] - ends[i - 2];
        unlike += (double)MAX(step, before) > GAP_FROM * (double)MIN(step, before);
    }
    return weighed >= FEWEST_AT_RANDOM && 3 * unlike > weighed;
}

static bool is_off_beat(const Nanos *ends, size_t count, Nanos usual) {
    double beats = (double)(ends[count - 1] - ends[0]) / (double)usual;
    return fabs(beats - (double)(count - 1)) > 0.1 * (double)count;
}

// Returns the usual length of a sample.
static Nanos time_samples(Samples *samples) {
    Import *import = samples->import;
    Nanos *ends = ends_of(samples);
    size_t count = samples->ends->len;
    double rows = 1;
    Nanos step = usual_step(ends, count, &rows);
    if (step > 0) {
        Nanos usual = MAX(llround((double)step / rows), 1);
        spread_equal_stamps(ends, count, step, usual);
        import->track->counts_each =
            samples->may_count_each && (rows > 1 || come_at_random(ends, count) ||
                                        (samples->of_lines && is_off_beat(ends, count, usual)));
        import->track->timing =
            g_strdup("Each sample lasts from the previous time stamp to its own. The first, and "
                     "one that follows a gap, is taken to be as long as the others.");
        return usual;
    }
    bool has_start =
        count == 1 && samples->notes->len && g_array_index(samples->notes, Note, 0).start != LOST;
    Nanos length = has_start ? SECOND : import_assume_interval(import);
    length = MIN(length, to_nanos(MAX_RUN_SECONDS) / (Nanos)count);
    for (size_t i = 0; i < count; i++)
        ends[i] += (Nanos)(i + !samples->stamps.has_read) * length;
    return length;
}

void samples_finish(Samples *samples) {
    Import *import = samples->import;
    size_t count = samples->ends ? samples->ends->len : 0;
    if (count == 0)
        return;
    // 0 where nothing is known.
    g_autofree Nanos *starts = g_new0(Nanos, count);
    for (size_t i = 0; i < samples->notes->len; i++) {
        Note note = g_array_index(samples->notes, Note, i);
        if (note.start == LOST && starts[note.sample] != LOST)
            blank_lost_sample(import->track, note.sample);
        starts[note.sample] = starts[note.sample] == LOST ? LOST : note.start;
    }
    if (samples->shuffled)
        sort_samples(samples, starts);
    Nanos usual = time_samples(samples), *ends = ends_of(samples);
    bool at_random = import->track->counts_each && come_at_random(ends, count);
    for (size_t i = 0; i < count; i++) {
        if (at_random && i > 0 && ends[i] - ends[i - 1] < LONGEST_RANDOM_WAIT * usual) {
            starts[i] = ends[i - 1];
            continue;
        }
        bool is_stated = starts[i] > 0 && starts[i] < ends[i] && ends[i] - starts[i] < DAY &&
                         (i == 0 || starts[i] > ends[i - 1] + SECOND);
        if (!is_stated)
            starts[i] = ends[i] - length_of(ends, count, i, usual, starts[i] == LOST);
    }
    bool on_clock = samples->stamps.has_read && !samples->stamps.elapsed;
    Nanos zero = on_clock ? starts[0] : MIN(starts[0], 0);
    if (to_seconds(ends[count - 1] - zero) > MAX_RUN_SECONDS) {
        import_fail(import, "the times span more than the limit of 3 years; look for a damaged stamp");
        return;
    }
    for (size_t i = 0; i < count; i++) {
        starts[i] -= zero;
        ends[i] -= zero;
    }
    track_set_times(import->track, starts, ends, count);
    if (on_clock)
        stamps_set_start(&samples->stamps, zero);
}
