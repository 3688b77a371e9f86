#include "stats/math/segments.h"

// What is known of the series up to one place.
typedef struct {
    double sum, squares;
    double best;  // the least cost so far
    int previous; // the cut before, on that path
    int doomed_at;
} Prefix;

static double cost(const Prefix *prefixes, int from, int to) {
    double sum = prefixes[to].sum - prefixes[from].sum;
    return prefixes[from].best + prefixes[to].squares - prefixes[from].squares - sum * sum / (to - from);
}

// Returns the cost without the penalty.
static double consider(Prefix *prefixes, int from, int to, double penalty) {
    double plain = cost(prefixes, from, to);
    if (plain + penalty < prefixes[to].best) {
        prefixes[to].best = plain + penalty;
        prefixes[to].previous = from;
    }
    return plain;
}

int pelt(const double *values, int count, PeltRules rules, int *cuts) {
    g_autofree Prefix *prefixes = g_new0(Prefix, (size_t)count + 1);
    g_autofree int *candidates = g_new0(int, (size_t)count + 1);
    g_autofree double *costs = g_new0(double, (size_t)count + 1);
    int live = 1, segments = 0;
    prefixes[0].best = -rules.penalty;
    for (int i = 0; i < count; i++) {
        // About the first value, so that a large level does not drown a small spread.
        double value = values[i] - values[0];
        prefixes[i + 1] = (Prefix){prefixes[i].sum + value, prefixes[i].squares + value * value, INFINITY};
    }
    for (int end = MIN(rules.shortest_at_end, count); end <= count; end++) {
        if (end - rules.shortest >= rules.shortest_at_end)
            candidates[live++] = end - rules.shortest;
        for (int c = 0; c < live; c++)
            costs[c] = consider(prefixes, candidates[c], end, rules.penalty);
        // The cut that beats a candidate can itself be used only a shortest segment later.
        int kept = 0;
        for (int c = 0; c < live; c++) {
            Prefix *start = &prefixes[candidates[c]];
            if (!start->doomed_at && costs[c] > prefixes[end].best)
                start->doomed_at = end;
            if (!start->doomed_at || end + 1 < start->doomed_at + rules.shortest)
                candidates[kept++] = candidates[c];
        }
        live = kept;
    }
    for (int from = MAX(count - rules.shortest + 1, 1); from <= count - rules.shortest_at_end; from++)
        consider(prefixes, from, count, rules.penalty);
    for (int end = count; end > 0; end = prefixes[end].previous)
        segments++;
    for (int end = count, i = segments; i >= 0; end = prefixes[end].previous, i--)
        cuts[i] = end;
    return segments;
}
