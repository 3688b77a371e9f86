#include "stats/math/cycles.h"

#include "ingest/base/stamp.h"
#include "stats/math/spread.h"

#define FEWEST_OCCURRENCES 4
#define FEWEST_DAYS 3
#define MOST_TIMES_OF_DAY 1440
#define SMOOTHED_MINUTES 10
#define PARTS 16
// A job stands this many standard deviations out of the noise.
#define OVER_NOISE 6
// An occurrence differs if it is this many times the usual one.
#define DIFFERS 2.5

typedef struct {
    Slice blocks;
    Nanos start;
    float area;
    bool on_time;
} Occurrence;

static int compare_floats(const void *a, const void *b) {
    return compare_numbers(*(const float *)a, *(const float *)b);
}

// A height that is reached in several parts of the sequence; negative for dips.
static double recurring_height(const float *rest, size_t count) {
    float highs[PARTS], lows[PARTS];
    for (size_t part = 0; part < PARTS; part++)
        highs[part] = floats_extremes(rest, part * count / PARTS, (part + 1) * count / PARTS, &lows[part]);
    qsort(highs, PARTS, sizeof *highs, compare_floats);
    qsort(lows, PARTS, sizeof *lows, compare_floats);
    float high = highs[PARTS - FEWEST_OCCURRENCES], low = lows[FEWEST_OCCURRENCES - 1];
    return high >= -low ? high : low;
}

static GArray *find_occurrences(const Sequence *sequence, const Layer *layer, const float *rest,
                                double height) {
    GArray *found = g_array_new(false, false, sizeof(Occurrence));
    for (size_t i = 0; i < layer->count; i++) {
        if (rest[i] / height < 0.35)
            continue;
        Occurrence occurrence = {{i, i}, sequence->starts[layer->skipped + i * layer->width]};
        for (; i < layer->count && rest[i] / height >= 0.35; i++)
            occurrence.area += (float)(rest[i] / height);
        occurrence.blocks.to = i;
        g_array_append_val(found, occurrence);
    }
    return found;
}

// Marks those that lie a period from another. Returns the mean period, or 0 if too few do.
static Nanos find_period(GArray *found, Nanos block, Nanos span) {
    Occurrence *all = (Occurrence *)(void *)found->data;
    if (found->len < FEWEST_OCCURRENCES)
        return 0;
    g_autofree double *gaps = g_new(double, found->len);
    for (size_t i = 1; i < found->len; i++)
        gaps[i - 1] = (double)(all[i].start - all[i - 1].start);
    double period = median_of(gaps, found->len - 1), slack = fmax(1.5 * (double)block, 0.02 * period),
           sum = 0;
    size_t regular = 0;
    for (size_t i = 1; i < found->len; i++) {
        for (size_t back = 1; back <= MIN(i, 3); back++) {
            double gap = (double)(all[i].start - all[i - back].start);
            if (fabs(gap - period) > slack)
                continue;
            all[i].on_time = all[i - back].on_time = true;
            sum += gap;
            regular++;
            break;
        }
    }
    bool is_routine = regular + 1 >= FEWEST_OCCURRENCES && 3 * regular >= 2 * (size_t)(found->len - 1) &&
                      sum + period >= 0.6 * (double)span && period >= 3 * slack;
    return is_routine ? llround(sum / (double)regular) : 0;
}

// Returns how long it lasted.
static Nanos level_occurrence(Sequence *sequence, const Layer *layer, const float *rest, Slice blocks,
                              double height) {
    float around = layer->means[blocks.from] - rest[blocks.from];
    size_t from = layer->skipped + (blocks.from - MIN(blocks.from, 1)) * layer->width;
    size_t to = layer->skipped + MIN(blocks.to + 1, layer->count) * layer->width;
    float low = 0, high = floats_extremes(sequence->values, from, to, &low);
    double top = (height > 0 ? high : low) - around;
    Nanos length = 0;
    for (size_t i = from; i < to; i++) {
        double share = (sequence->values[i] - around) / top;
        if (share >= 0.4)
            length += sequence->ends[i] - sequence->starts[i];
        if (share > 0)
            sequence->values[i] = around;
    }
    return length;
}

static void level_occurrences(Sequence *sequence, const Layer *layer, const float *rest, const GArray *found,
                              double height, Period *period) {
    const Occurrence *all = (const Occurrence *)(void *)found->data;
    g_autofree double *areas = g_new(double, found->len);
    g_autofree double *lengths = g_new(double, found->len);
    for (size_t i = 0; i < found->len; i++)
        areas[i] = all[i].on_time ? all[i].area : NAN;
    double usual = median_of(areas, found->len);
    for (size_t i = 0; i < found->len; i++) {
        lengths[i] = NAN;
        if (!all[i].on_time)
            continue;
        if (period->count++ == 0)
            period->first = all[i].start;
        if (all[i].area <= DIFFERS * usual)
            lengths[i] = (double)level_occurrence(sequence, layer, rest, all[i].blocks, height);
    }
    period->length = llround(median_of(lengths, found->len));
}

bool take_out_routine(Sequence *sequence, double least, Period *period) {
    g_auto(Pyramid) pyramid = pyramid_new(sequence);
    g_autofree float *rest = floats_new(sequence->count);
    Nanos step = sequence_step(sequence), span = sequence->ends[sequence->count - 1] - sequence->starts[0];
    for (size_t i = 0; i < pyramid.count && pyramid.layers[i].count >= (size_t)2 * PARTS; i += 2) {
        const Layer *layer = &pyramid.layers[i];
        pyramid_rest(&pyramid, i, rest);
        double height = recurring_height(rest, layer->count);
        double quartiles =
            floats_quantile(rest, 0, layer->count, 0.75) - floats_quantile(rest, 0, layer->count, 0.25);
        if (fabs(height) <= fmax(least, OVER_NOISE * quartiles / 1.35))
            continue;
        g_autoptr(GArray) found = find_occurrences(sequence, layer, rest, height);
        *period = (Period){find_period(found, step * (Nanos)layer->width, span)};
        if (!period->period)
            continue;
        level_occurrences(sequence, layer, rest, found, height, period);
        return true;
    }
    return false;
}

// A brief job that begins a minute late would else leave both a dip and a spike.
static void smooth_round(double *cycle, size_t slots) {
    size_t half = SMOOTHED_MINUTES * slots / MOST_TIMES_OF_DAY, width = 2 * half + 1;
    double round[2 * MOST_TIMES_OF_DAY];
    for (size_t i = 0; i < slots + width; i++)
        round[i] = cycle[(i + slots - half) % slots];
    for (size_t i = 0; i < slots; i++)
        cycle[i] = median_of(round + i, width);
}

bool take_out_daily_cycle(Sequence *sequence) {
    Nanos step = MAX(sequence_step(sequence), 1), origin = sequence->starts[0];
    size_t slots = (size_t)MIN(DAY / step, MOST_TIMES_OF_DAY);
    if (step * (Nanos)sequence->count < FEWEST_DAYS * DAY || slots < 4)
        return false;
    size_t days = (size_t)((sequence->ends[sequence->count - 1] - origin) / DAY) + 1;
    // Each slot's mean on each day.
    g_autofree double *means = g_new0(double, slots *days);
    g_autofree double *counts = g_new0(double, slots *days);
    g_autofree guint16 *slot_of = g_new(guint16, sequence->count);
    for (size_t i = 0; i < sequence->count; i++) {
        Nanos time = (sequence->starts[i] + sequence->ends[i]) / 2 - origin;
        slot_of[i] = (guint16)(time % DAY * (Nanos)slots / DAY);
        means[slot_of[i] * days + (size_t)(time / DAY)] += sequence->values[i];
        counts[slot_of[i] * days + (size_t)(time / DAY)]++;
    }
    double cycle[MOST_TIMES_OF_DAY];
    for (size_t slot = 0; slot < slots; slot++) {
        size_t measured = 0;
        for (size_t day = slot * days; day < (slot + 1) * days; day++) {
            means[day] = counts[day] > 0 ? means[day] / counts[day] : NAN;
            measured += counts[day] > 0;
        }
        cycle[slot] = measured >= FEWEST_DAYS ? median_of(means + slot * days, days) : NAN;
    }
    smooth_round(cycle, slots);
    double level = median_of(cycle, slots);
    for (size_t i = 0; i < sequence->count; i++)
        if (!isnan(cycle[slot_of[i]]))
            sequence->values[i] -= (float)(cycle[slot_of[i]] - level);
    return true;
}
