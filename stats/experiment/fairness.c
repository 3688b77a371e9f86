#include "stats/experiment/fairness.h"

#include "ingest/base/quantity.h"

#include <gsl/gsl_sort_double.h>

// Both are NAN unless every run has a clock.
typedef struct {
    double first, last;
} Starts;

static Starts starts_of(const Cell *cell) {
    Starts starts = {INFINITY, -INFINITY};
    FOR_EACH (Row, row, cell->rows) {
        if (isnan(row->start))
            return (Starts){NAN, NAN};
        starts.first = fmin(starts.first, row->start);
        starts.last = fmax(starts.last, row->start);
    }
    return starts;
}

// Stamps may be whole seconds, and brief runs that take turns may all share one.
static bool comes_before(Starts one, Starts other) {
    return one.last <= other.first && one.first < other.first && one.last < other.last;
}

bool cells_ran_in_blocks(const Cell *one, const Cell *other) {
    Starts a = starts_of(one), b = starts_of(other);
    // The rounds of a recording take turns, though two of them can fall in such an order by chance.
    const char *recording = facts_text(cell_row(one, 0)->facts, FACT_RECORDING);
    if (recording && g_strcmp0(recording, facts_text(cell_row(other, 0)->facts, FACT_RECORDING)) == 0)
        return false;
    return comes_before(a, b) || comes_before(b, a);
}

static bool rows_are_equal(const Row *one, const Row *other) {
    if (one->start != other->start && !(isnan(one->start) && isnan(other->start)))
        return false;
    FOR_EACH (Measure, measure, one->measures) {
        const Measure *twin = row_measure(other, measure->name);
        if (!twin || (twin->value != measure->value && !isnan(measure->value)))
            return false;
    }
    return true;
}

bool cells_are_identical(const Cell *one, const Cell *other) {
    if (one->rows->len != other->rows->len)
        return false;
    bool lengths_vary = false;
    for (size_t i = 0; i < one->rows->len; i++) {
        if (!rows_are_equal(cell_row(one, i), cell_row(other, i)))
            return false;
        lengths_vary |= fabs(cell_row(one, i)->seconds - cell_row(one, 0)->seconds) > 0;
    }
    // Exact counts are equal for a good reason. Clocks and varying times never are.
    return lengths_vary || !isnan(cell_row(one, 0)->start + cell_row(one, 0)->seconds);
}

// The values of the usual runs, in order of their starts where all have one.
static double *in_order_of_time(const Cell *cell, const Aggregate *aggregate) {
    size_t count = cell->rows->len;
    bool clocked = !isnan(starts_of(cell).first);
    g_autofree double *starts = g_new(double, count);
    g_autofree size_t *order = g_new(size_t, count);
    double *values = g_new(double, count);
    // Starts may be whole seconds, so the given order breaks ties.
    for (size_t i = 0; i < count; i++)
        starts[i] = (clocked ? cell_row(cell, i)->start : 0) + 1e-6 * (double)i;
    gsl_sort_index(order, starts, 1, count);
    for (size_t i = 0; i < count; i++)
        values[i] = is_odd(&cell->oddness[order[i]]) ? NAN : aggregate->values[order[i]];
    return values;
}

char *drift_sentence(Cell *baseline, Cell *other, const char *metric) {
    const Aggregate *first = cell_aggregate(baseline, metric), *second = cell_aggregate(other, metric);
    bool in_blocks = cells_ran_in_blocks(baseline, other);
    bool clocked = !isnan(starts_of(baseline).first + starts_of(other).first);
    if (!first || !second || (clocked && !in_blocks))
        return NULL;
    g_autofree double *before = in_order_of_time(baseline, first);
    g_autofree double *after = in_order_of_time(other, second);
    double p = NAN;
    double ratio =
        drift_of((const double *[]){before, after}, (size_t[]){first->count, second->count}, 2, &p);
    if (!(fabs(ratio - 1) > 0.01 && p < (in_blocks ? 0.05 : 0.01)))
        return NULL;
    return g_strdup_printf(
        "%s drifts by %s over the runs of %s and %s (p = %.2g), and %s, so the drift may pass "
        "for a change; interleave the runs",
        metric, quantity_change(ratio).text, baseline->title, other->title, p,
        in_blocks ? "all of one ran before all of the other" : "no clock shows that they took turns");
}
