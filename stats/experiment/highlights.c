#include "stats/experiment/highlights.h"

#include "ingest/base/text.h"

// A factor with more levels is a suite of programs, and no choice between alternatives.
#define MOST_RIVALS 4

static double size_of_change(const Pivot *pivot, size_t cell) {
    return fabs(log(pivot_change(pivot, cell, 0)->contrast.ratio));
}

static int largest_first(const void *a, const void *b, void *pivot) {
    return compare_numbers(size_of_change(pivot, *(const size_t *)b),
                           size_of_change(pivot, *(const size_t *)a));
}

GArray *largest_changes(const Pivot *pivot) {
    GArray *cells = g_array_new(false, false, sizeof(size_t));
    for (size_t cell = 0; pivot->featured && cell < pivot_cell_count(pivot); cell++) {
        const Change *change = pivot_change(pivot, cell, 0);
        bool holds = change_is_significant(change) || !change_is_tested(change);
        holds &= !cell_is_too_brief(pivot_cell(pivot, cell), pivot_metric(pivot, 0)->name);
        if (change->baseline && holds && size_of_change(pivot, cell) > 0)
            g_array_append_val(cells, cell);
    }
    g_array_sort_with_data(cells, largest_first, (Pivot *)pivot);
    return cells;
}

Extremes extremes_of(const Pivot *pivot, size_t metric) {
    Extremes found = {SIZE_MAX, SIZE_MAX, -INFINITY, INFINITY};
    for (size_t cell = 0; cell < pivot_cell_count(pivot); cell++) {
        const Aggregate *own = pivot_change(pivot, cell, metric)->other;
        bool counts = own && !cell_is_too_brief(pivot_cell(pivot, cell), own->name);
        double value = counts ? estimate_centre(&own->estimate, pivot->results->query->median) : NAN;
        if (value > found.high) {
            found.highest = cell;
            found.high = value;
        }
        if (value <= found.low) {
            found.lowest = cell;
            found.low = value;
        }
    }
    if (found.highest == found.lowest)
        found.highest = found.lowest = SIZE_MAX;
    return found;
}

static int largest_share_first(const void *a, const void *b) {
    return compare_numbers(((const TimeShare *)b)->share, ((const TimeShare *)a)->share);
}

GArray *shares_of_regions(const Results *results) {
    GArray *shares = g_array_new(false, false, sizeof(TimeShare));
    const Factor *region = results_find_factor(results, FACTOR_REGION);
    if (!region || !region->varies)
        return shares;
    double total = 0;
    FOR_EACH (char, level, region->levels)
        g_array_append_val(shares, ((TimeShare){level, 0}));
    FOR_EACH (Cell, cell, results->cells) {
        double seconds = cell_estimate(cell, "duration").mean;
        if (cell_rank(cell, region) == region->levels->len || isnan(seconds))
            continue;
        g_array_index(shares, TimeShare, cell_rank(cell, region)).share += seconds;
        total += seconds;
    }
    for (size_t i = 0; i < shares->len; i++)
        g_array_index(shares, TimeShare, i).share /= total;
    g_array_sort(shares, largest_share_first);
    return g_array_set_size(shares, total > 0 ? shares->len : 0);
}

static bool are_named_alike(const Verdict *one, const Verdict *other) {
    bool measured = one->ground < BY_SIMULATION && other->ground < BY_SIMULATION;
    return one->bottleneck == other->bottleneck && (measured || one->ground == other->ground);
}

GArray *tally_bottlenecks(const Results *results, size_t *unknown) {
    GArray *tallies = g_array_new(false, false, sizeof(Tally));
    *unknown = 0;
    FOR_EACH (Cell, cell, results->cells) {
        Tally own = {consensus_of(cell).verdict, 1};
        size_t at = 0;
        while (at < tallies->len &&
               !are_named_alike(&g_array_index(tallies, Tally, at).verdict, &own.verdict))
            at++;
        if (own.verdict.bottleneck == BOTTLENECK_UNKNOWN)
            (*unknown)++;
        else if (at < tallies->len)
            g_array_index(tallies, Tally, at).cells++;
        else
            g_array_append_val(tallies, own);
    }
    return tallies;
}

// The first level that gives the first metric, if a second does too.
static const char *first_rival(const Pivot *pivot, const Factor *factor) {
    size_t first = SIZE_MAX, last = 0;
    for (size_t cell = 0; cell < pivot_cell_count(pivot); cell++) {
        size_t rank = cell_rank(pivot_cell(pivot, cell), factor);
        if (!pivot_change(pivot, cell, 0)->other || rank == factor->levels->len)
            continue;
        first = MIN(first, rank);
        last = MAX(last, rank);
    }
    return first < last ? factor->levels->pdata[first] : NULL;
}

bool likely_baseline(const Pivot *pivot, const Factor **factor, const char **level) {
    *factor = NULL;
    FOR_EACH (Factor, own, pivot->results->factors) {
        bool parts_of_a_run = text_is_one_of(own->name, FACTOR_REGION "|" FACTOR_PHASE);
        bool fewer = !*factor || own->levels->len < (*factor)->levels->len;
        if (own->numeric || parts_of_a_run || own->levels->len > MOST_RIVALS || !fewer)
            continue;
        if (!pivot->featured || !first_rival(pivot, own))
            continue;
        *factor = own;
        *level = first_rival(pivot, own);
    }
    return *factor != NULL;
}
