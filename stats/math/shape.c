#include "stats/math/align.h"

#include "stats/math/spread.h"

#include <gsl/gsl_statistics_double.h>

#define LEAST_DEPARTURE 0.10
// Real noise comes in brief bursts.
#define LEAST_BRIEF_DEPARTURE 0.15
#define OVER_PEERS 2.25
#define MOST_JITTER 2 // bins

// The suspect, as row 0, and its peers, over the bins that all cover, each divided by its own mean.
typedef struct {
    size_t rows;
    int count, blur;
    int bin[ALIGN_BINS]; // the grid's bin for each column
    double value[PANEL_SIZE + 1][ALIGN_BINS];
    // For the suspect, the median of its peers; for a peer, that of the other peers.
    double others[PANEL_SIZE + 1][ALIGN_BINS];
} Peers;

typedef struct {
    double size;
    int at;
} Gap;

static bool prepare(Peers *peers, const Aligned **members) {
    for (int i = 0; i < ALIGN_BINS; i++) {
        bool shared = true;
        for (size_t row = 0; row < peers->rows; row++)
            shared &= !isnan(members[row]->bins[i]);
        if (shared)
            peers->bin[peers->count++] = i;
    }
    if (peers->count < ALIGN_BINS / 2)
        return false;
    for (size_t row = 0; row < peers->rows; row++) {
        double *values = peers->value[row];
        for (int i = 0; i < peers->count; i++)
            values[i] = members[row]->bins[peers->bin[i]];
        double mean = gsl_stats_mean(values, 1, (size_t)peers->count);
        for (int i = 0; i < peers->count; i++)
            values[i] = mean > 0 ? values[i] / mean : 1;
        peers->blur = MAX(peers->blur, members[row]->blur);
    }
    for (size_t row = 0; row < peers->rows; row++) {
        for (int i = 0; i < peers->count; i++) {
            double column[PANEL_SIZE];
            size_t found = 0;
            for (size_t other = 1; other < peers->rows; other++)
                if (other != row)
                    column[found++] = peers->value[other][i];
            peers->others[row][i] = gsl_stats_median(column, 1, found);
        }
    }
    return true;
}

static void moving_mean(const double *values, int count, int width, double *means) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i] - (i >= width ? values[i - width] : 0);
        if (i + 1 >= width)
            means[i + 1 - width] = sum / width;
    }
}

// The farthest that the row's moving mean lies outside what the others show within `slack` bins.
static Gap widest_gap(const Peers *peers, size_t row, int width, int slack) {
    double own[ALIGN_BINS] = {0}, others[ALIGN_BINS] = {0};
    moving_mean(peers->value[row], peers->count, width, own);
    moving_mean(peers->others[row], peers->count, width, others);
    Gap widest = {0, 0};
    // At the ends the slack would be one-sided.
    for (int i = slack; i + width + slack <= peers->count; i++) {
        double low = INFINITY, high = -INFINITY;
        for (int near = i - slack; near <= i + slack; near++) {
            low = MIN(low, others[near]);
            high = MAX(high, others[near]);
        }
        double size = MAX(own[i] - high, low - own[i]) / MAX(others[i], 1);
        if (size > widest.size)
            widest = (Gap){size, i};
    }
    return widest;
}

static double peers_gap(const Peers *peers, int width, int slack) {
    double gaps[PANEL_SIZE];
    for (size_t row = 1; row < peers->rows; row++)
        gaps[row - 1] = widest_gap(peers, row, width, slack).size;
    return median_of(gaps, peers->rows - 1);
}

// Where phases vary in length, the peers' own edges do not line up, and a gap that more slack closes shows
// it.
static int slack_for_jitter(const Peers *peers) {
    int slack = 0;
    for (size_t row = 1; row < peers->rows; row++) {
        double loose = widest_gap(peers, row, 2, 5 + peers->blur).size;
        int needed = 0;
        while (needed < MOST_JITTER &&
               widest_gap(peers, row, 2, needed + peers->blur).size > 1.5 * loose + LEAST_DEPARTURE)
            needed++;
        slack = MAX(slack, needed);
    }
    return slack;
}

static double excess_at(const Peers *peers, int column) {
    return peers->value[0][column] - peers->others[0][column];
}

// Grows the window's strongest bin outwards for as long as the run stays well to that side.
static Departure extent_of(const Peers *peers, int at, int width) {
    double sum = 0;
    for (int i = at; i < at + width; i++)
        sum += excess_at(peers, i);
    double sign = sum < 0 ? -1 : 1, limit = fabs(sum) / width / 2;
    int first = at, last = at + width - 1;
    while (first < last && sign * excess_at(peers, first) < limit)
        first++;
    while (last > first && sign * excess_at(peers, last) < limit)
        last--;
    while (first > 0 && sign * excess_at(peers, first - 1) >= limit)
        first--;
    while (last + 1 < peers->count && sign * excess_at(peers, last + 1) >= limit)
        last++;
    return (Departure){true, (double)peers->bin[first] / ALIGN_BINS, (peers->bin[last] + 1.0) / ALIGN_BINS};
}

static Departure judge(const Peers *peers, double over_peers) {
    static const int widths[] = {2, 5, 12};
    Departure departure = {0};
    double strongest = over_peers;
    int slack = 1 + peers->blur, jitter = slack_for_jitter(peers);
    for (size_t w = 0; w < G_N_ELEMENTS(widths); w++) {
        Gap gap = widest_gap(peers, 0, widths[w], slack + 1 + jitter);
        if (gap.size <= (w ? LEAST_DEPARTURE : LEAST_BRIEF_DEPARTURE))
            continue;
        double ratio = gap.size / fmax(peers_gap(peers, widths[w], slack), 1e-3);
        if (ratio <= strongest)
            continue;
        strongest = ratio;
        double margin = fmin(ratio / over_peers, gap.size / (w ? LEAST_DEPARTURE : LEAST_BRIEF_DEPARTURE));
        margin = fmax(margin, departure.margin);
        departure = extent_of(peers, gap.at, widths[w]);
        departure.margin = margin;
    }
    return departure;
}

void find_departures(const Aligned *aligned, size_t count, Departure *departures) {
    size_t panel[PANEL_SIZE], size = align_panel(count, panel);
    g_autofree Peers *peers = g_new(Peers, 1);
    // Every run is one more chance of a false alarm, so the bar rises slowly with their number.
    double over_peers = OVER_PEERS * sqrt(fmax(1, log((double)count) / log(PANEL_SIZE)));
    for (size_t suspect = 0; suspect < count; suspect++) {
        const Aligned *members[PANEL_SIZE + 1] = {&aligned[suspect]};
        *peers = (Peers){.rows = 1};
        for (size_t m = 0; m < size; m++)
            if (panel[m] != suspect)
                members[peers->rows++] = &aligned[panel[m]];
        departures[suspect] = prepare(peers, members) ? judge(peers, over_peers) : (Departure){0};
    }
}
