#include "stats/experiment/change.h"

#include "ingest/base/text.h"
#include "stats/experiment/pairs.h"

static bool has_name(const GPtrArray *names, const char *metric) {
    for (size_t i = 0; names && i < names->len; i++)
        if (text_equal(names->pdata[i], metric))
            return true;
    return false;
}

bool query_gates(const Query *query, const char *metric) {
    return has_name(query->gated, metric);
}

bool query_needs(const Query *query, const char *metric) {
    return has_name(query->extra, metric) || has_name(query->gated, metric);
}

static double *values_of(const Cell *cell, const Aggregate *aggregate, bool without_odd) {
    double *values = g_memdup2(aggregate->values, aggregate->count * sizeof *values);
    for (size_t i = 0; without_odd && i < aggregate->count; i++)
        values[i] = is_odd(&cell->oddness[i]) ? NAN : values[i];
    return values;
}

static void test_in_pairs(Change *change, const Cell *baseline, const Cell *other, const double *a,
                          const double *b) {
    g_autofree size_t *partners = pair_rows(baseline, other);
    g_autofree double *matched = g_new(double, other->rows->len);
    change->unpaired = partners == NULL;
    for (size_t i = 0; i < other->rows->len; i++)
        matched[i] = partners && partners[i] != SIZE_MAX ? a[partners[i]] : NAN;
    change->contrast = paired_contrast_of(matched, b, other->rows->len);
}

// Times and rates always vary, so --exact holds for them only where a gate asks.
static void take_as_exact(Change *change, const Query *query) {
    Contrast *contrast = &change->contrast;
    if (isnan(contrast->ratio) || change->baseline->estimate.sd > 1e-12 * change->baseline->estimate.mean ||
        change->other->estimate.sd > 1e-12 * change->other->estimate.mean ||
        (aggregate_is_timed(change->other) && !query_gates(query, change->other->name)))
        return;
    change->exact = true;
    double ratio = contrast->ratio;
    *contrast = (Contrast){.ratio = ratio,
                           .low = ratio,
                           .high = ratio,
                           .t = NAN,
                           .df = NAN,
                           .p = fabs(ratio - 1) > 1e-12 ? 0 : 1,
                           .error = 0,
                           .detectable = 1};
}

static Change compare_cells(Cell *baseline, Cell *other, const char *metric, const Query *query,
                            bool without_odd) {
    Change change = {.baseline = baseline ? cell_aggregate(baseline, metric) : NULL,
                     .other = cell_aggregate(other, metric),
                     .contrast = contrast_of(NULL, 0, NULL, 0)};
    if (change.baseline && change.other) {
        g_autofree double *a = values_of(baseline, change.baseline, without_odd);
        g_autofree double *b = values_of(other, change.other, without_odd);
        change.paired = cells_are_paired(baseline, other, query);
        if (change.paired)
            test_in_pairs(&change, baseline, other, a, b);
        else
            change.contrast = contrast_of(a, change.baseline->count, b, change.other->count);
        if (query->exact)
            take_as_exact(&change, query);
    }
    change.p_adjusted = change.contrast.p;
    return change;
}

Change change_between(Cell *baseline, Cell *other, const char *metric, const Query *query) {
    return compare_cells(baseline, other, metric, query, false);
}

Change change_without_odd(Cell *baseline, Cell *other, const char *metric, const Query *query) {
    return compare_cells(baseline, other, metric, query, true);
}

void changes_adjust(const GPtrArray *family) {
    if (family->len == 0)
        return;
    g_autofree double *p = g_new(double, family->len);
    g_autofree double *adjusted = g_new(double, family->len);
    size_t tests = 0;
    for (size_t i = 0; i < family->len; i++) {
        p[i] = ((Change *)family->pdata[i])->contrast.p;
        tests += isnan(p[i]) ? 0 : 1;
    }
    holm_adjust(p, family->len, adjusted);
    for (size_t i = 0; i < family->len; i++) {
        Change *change = family->pdata[i];
        change->p_adjusted = adjusted[i];
        if (change->contrast.error > 0)
            change->contrast.detectable = contrast_detectable(&change->contrast, tests);
    }
}

Obstacle change_obstacle(const Change *change) {
    if (isnan(change->contrast.ratio))
        return change->unpaired ? OBSTACLE_UNPAIRED : OBSTACLE_NOT_POSITIVE;
    if (change_is_tested(change))
        return OBSTACLE_NONE;
    return change->baseline->estimate.n < 2 || change->other->estimate.n < 2 ? OBSTACLE_TOO_FEW
                                                                             : OBSTACLE_NO_SPREAD;
}
