#include "stats/math/segments.h"

#define LANES 4
// Pruning only saves time, and costs some.
#define PRUNED_EVERY 16

// What is known of the series up to one place.
typedef struct {
    double sum, squares;
    double best; // the least cost so far
} Prefix;

// The places at which the last segment may begin, a column for each figure so that they are tried side by
// side.
typedef struct {
    double *bases, *sums, *places;
    int *doomed_at;
    int count;
} Starts;

// Without the penalty, and less the squares up to the end, which are the same for every start.
static inline double cost(double base, double sum, double length) {
    return base - sum * sum / length;
}

static void add_start(Starts *starts, const Prefix *prefixes, int place) {
    starts->bases[starts->count] = prefixes[place].best - prefixes[place].squares;
    starts->sums[starts->count] = prefixes[place].sum;
    starts->places[starts->count] = place;
    starts->doomed_at[starts->count++] = 0;
}

WIDE_VECTORS static double least_cost(const Starts *starts, double sum, double end) {
    double lanes[LANES] = {INFINITY, INFINITY, INFINITY, INFINITY};
    const double *restrict bases = starts->bases, *restrict sums = starts->sums,
                           *restrict places = starts->places;
    int first = 0;
    for (; first + LANES <= starts->count; first += LANES) {
#pragma GCC unroll 1
        for (int lane = 0; lane < LANES; lane++) {
            double own = cost(bases[first + lane], sum - sums[first + lane], end - places[first + lane]);
            lanes[lane] = MIN(own, lanes[lane]);
        }
    }
    double least = MIN(MIN(lanes[0], lanes[1]), MIN(lanes[2], lanes[3]));
    for (; first < starts->count; first++)
        least = fmin(least, cost(bases[first], sum - sums[first], end - places[first]));
    return least;
}

// The cut that beats a start can itself be used only a shortest segment later.
static void prune(Starts *starts, const Prefix *last, int end, int shortest) {
    int kept = 0;
    for (int i = 0; i < starts->count; i++) {
        double own =
            cost(starts->bases[i], last->sum - starts->sums[i], end - starts->places[i]) + last->squares;
        if (!starts->doomed_at[i] && own > last->best)
            starts->doomed_at[i] = end;
        if (starts->doomed_at[i] && end + 1 >= starts->doomed_at[i] + shortest)
            continue;
        starts->bases[kept] = starts->bases[i];
        starts->sums[kept] = starts->sums[i];
        starts->places[kept] = starts->places[i];
        starts->doomed_at[kept++] = starts->doomed_at[i];
    }
    starts->count = kept;
}

// The best start, up to `latest`, of a segment that ends at `end`.
static int cut_before(const Prefix *prefixes, int end, int latest) {
    int best = 0;
    double least = INFINITY;
    for (int from = 0; from <= latest; from++) {
        double own = cost(prefixes[from].best - prefixes[from].squares,
                          prefixes[end].sum - prefixes[from].sum, end - from);
        best = own < least ? from : best;
        least = fmin(least, own);
    }
    return best;
}

int pelt(const double *values, int count, PeltRules rules, int *cuts) {
    size_t room = (size_t)count + 1;
    g_autofree Prefix *prefixes = g_new0(Prefix, room);
    g_autofree double *columns = g_new0(double, 3 * room);
    g_autofree int *doomed_at = g_new0(int, room);
    Starts starts = {columns, columns + room, columns + 2 * room, doomed_at};
    prefixes[0].best = -rules.penalty;
    for (int i = 0; i < count; i++) {
        // About the first value, so that a large level does not drown a small spread.
        double value = values[i] - values[0];
        prefixes[i + 1] = (Prefix){prefixes[i].sum + value, prefixes[i].squares + value * value, INFINITY};
    }
    add_start(&starts, prefixes, 0);
    for (int end = MIN(rules.shortest_at_end, count); end < count; end++) {
        if (end - rules.shortest >= rules.shortest_at_end)
            add_start(&starts, prefixes, end - rules.shortest);
        prefixes[end].best =
            least_cost(&starts, prefixes[end].sum, end) + prefixes[end].squares + rules.penalty;
        if (end % PRUNED_EVERY == 0)
            prune(&starts, &prefixes[end], end, rules.shortest);
    }
    int first = count;
    for (cuts[first] = count; cuts[first] > 0; first--)
        cuts[first - 1] = cut_before(prefixes, cuts[first],
                                     cuts[first] - (first == count ? rules.shortest_at_end : rules.shortest));
    memmove(cuts, cuts + first, (size_t)(count - first + 1) * sizeof *cuts);
    return count - first;
}
