#include "stats/math/align.h"

#include "stats/math/spread.h"

#define MOST_BINS (3 * ALIGN_BINS)
#define SLACK 2 // bins
#define LEAST_OFFSET 0.03
#define OVER_PEERS_OFFSET 1.5
// What a departure must pass to lengthen a stretch.
#define TOLERANCE 0.05

typedef struct {
    int count;
    double values[MOST_BINS];
} Bins;

static void fill_bins(const Curve *curve, double width, Bins *bins) {
    Nanos begin = curve->edges[0];
    bins->count = (int)fmin(round((double)(curve->edges[curve->count] - begin) / width), MOST_BINS);
    for (int i = 0; i < bins->count; i++)
        bins->values[i] =
            curve_mean(curve, begin + llround(width * i), begin + llround(width * (i + 1)), NULL);
}

static double bin_at(const Bins *bins, int index) {
    return index >= 0 && index < bins->count ? bins->values[index] : NAN;
}

// The peers' median, but for `except`: counted from their starts, and from their ends.
typedef struct {
    Bins forward, backward;
    double level;
} Reference;

static void take_medians(const Bins *peers, size_t count, size_t except, Reference *reference) {
    double sum = 0, known = 0;
    reference->forward.count = reference->backward.count = ALIGN_BINS;
    for (int i = 0; i < ALIGN_BINS; i++) {
        double forward[PANEL_SIZE], backward[PANEL_SIZE];
        for (size_t p = 0; p < count; p++) {
            forward[p] = p == except ? NAN : bin_at(&peers[p], i);
            backward[p] = p == except ? NAN : bin_at(&peers[p], peers[p].count - ALIGN_BINS + i);
        }
        reference->forward.values[i] = median_of(forward, count);
        reference->backward.values[i] = median_of(backward, count);
        sum += isnan(reference->forward.values[i]) ? 0 : reference->forward.values[i];
        known += !isnan(reference->forward.values[i]);
    }
    reference->level = sum / known;
}

// The median of the run's ratios to the reference, of those within `limit` of 1; or else of all, up to it.
static double offset_of(const Bins *run, const Reference *reference, double limit) {
    double all[ALIGN_BINS], near[ALIGN_BINS];
    int nears = 0;
    for (int i = 0; i < ALIGN_BINS; i++) {
        double usual = reference->forward.values[i];
        all[i] = usual > reference->level / 4 ? bin_at(run, i) / usual - 1 : NAN;
        near[i] = fabs(all[i]) <= limit ? all[i] : NAN;
        nears += !isnan(near[i]);
    }
    double offset = median_of(all, ALIGN_BINS);
    if (fabs(offset) > limit)
        offset = nears >= ALIGN_BINS / 5 ? median_of(near, ALIGN_BINS) : copysign(limit, offset);
    return isnan(offset) ? 0 : offset;
}

// How far each bin lies from the nearer of what the reference shows there, whether the run is anchored at its
// start or at its end. `usual` gets that nearer value.
static void find_excess(const Bins *run, const Reference *reference, double offset, double *excess,
                        double *usual) {
    for (int i = 0; i < run->count; i++) {
        double own = run->values[i] / (1 + offset), low = NAN, high = NAN;
        for (int near = -SLACK; near <= SLACK; near++) {
            double forward = bin_at(&reference->forward, i + near),
                   backward = bin_at(&reference->backward, i + near + ALIGN_BINS - run->count);
            low = fmin(low, fmin(forward, backward));
            high = fmax(high, fmax(forward, backward));
        }
        usual[i] = isnan(own + low) ? NAN : fmin(fmax(own, low), high);
        excess[i] = isnan(usual[i]) ? 0 : (own - usual[i]) / fmax(usual[i], reference->level);
    }
}

// The stretch with the greatest area beyond the tolerance, on either side. Returns that area.
static double greatest_area(const double *excess, int count, int *from, int *to) {
    double best = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double area = 0;
        for (int i = 0, start = 0; i < count; i++) {
            if (area <= 0) {
                area = 0;
                start = i;
            }
            area += sign * excess[i] - TOLERANCE;
            if (area <= best)
                continue;
            best = area;
            *from = start;
            *to = i + 1;
        }
    }
    return best;
}

static double greatest_mean(const double *excess, int count, int width) {
    double sum = 0, greatest = 0;
    for (int i = 0; i < count; i++) {
        sum += excess[i] - (i >= width ? excess[i - width] : 0);
        greatest = fmax(greatest, fabs(sum) / width);
    }
    return greatest;
}

// NAN where too little work lies outside the stretch to hold it against.
static double contrast_with_rest(const Bins *run, const double *usual, int from, int to) {
    double own[2] = {0}, peers[2] = {0};
    for (int i = 0; i < run->count; i++) {
        own[i >= from && i < to] += isnan(usual[i]) ? 0 : run->values[i];
        peers[i >= from && i < to] += isnan(usual[i]) ? 0 : usual[i];
    }
    return peers[0] < 0.15 * peers[1] ? NAN : fabs(own[1] / peers[1] / (own[0] / peers[0]) - 1);
}

Stretch find_stretch(const Curve *run, const Curve *peers, size_t count, double span) {
    double width = span / ALIGN_BINS, offsets[PANEL_SIZE], limit = LEAST_OFFSET;
    double excess[MOST_BINS] = {0}, usual[MOST_BINS] = {0};
    g_autofree Bins *bins = g_new(Bins, count + 1);
    g_autofree Reference *references = g_new(Reference, count + 1);
    for (size_t p = 0; p <= count; p++)
        fill_bins(p < count ? &peers[p] : run, width, &bins[p]);
    for (size_t p = 0; p <= count; p++)
        take_medians(bins, count, p, &references[p]);
    if (!(references[count].level > 0))
        return (Stretch){0};
    for (size_t p = 0; p < count; p++) {
        offsets[p] = offset_of(&bins[p], &references[p], INFINITY);
        limit = fmax(limit, OVER_PEERS_OFFSET * fabs(offset_of(&bins[p], &references[count], INFINITY)));
    }
    const Bins *own = &bins[count];
    find_excess(own, &references[count], offset_of(own, &references[count], fmin(limit, 0.5)), excess, usual);
    int from = 0, to = 0;
    double area = greatest_area(excess, own->count, &from, &to), among_peers[PANEL_SIZE];
    if (area == 0)
        return (Stretch){0};
    Stretch stretch = {run->edges[0] + llround(width * from),
                       MIN(run->edges[0] + llround(width * to), run->edges[run->count]),
                       (double)(to - from) / ALIGN_BINS, area / (to - from) + TOLERANCE,
                       contrast_with_rest(own, usual, from, to)};
    for (size_t p = 0; p < count; p++) {
        find_excess(&bins[p], &references[p], fmax(offsets[p], -0.9), excess, usual);
        among_peers[p] = greatest_mean(excess, bins[p].count, to - from);
    }
    stretch.peers = median_of(among_peers, count);
    return stretch;
}
