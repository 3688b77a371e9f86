#include "stats/experiment/change.h"

Change change_between(Cell *baseline, Cell *other, const char *metric) {
    Change change = {baseline ? cell_aggregate(baseline, metric) : NULL, cell_aggregate(other, metric),
                     contrast_of(NULL, 0, NULL, 0)};
    if (change.baseline && change.other)
        change.contrast = contrast_of(change.baseline->values, change.baseline->count, change.other->values,
                                      change.other->count);
    change.p_adjusted = change.contrast.p;
    return change;
}

void changes_adjust(const GPtrArray *family) {
    if (family->len == 0)
        return;
    g_autofree double *p = g_new(double, family->len);
    g_autofree double *adjusted = g_new(double, family->len);
    for (size_t i = 0; i < family->len; i++)
        p[i] = ((Change *)family->pdata[i])->contrast.p;
    holm_adjust(p, family->len, adjusted);
    for (size_t i = 0; i < family->len; i++)
        ((Change *)family->pdata[i])->p_adjusted = adjusted[i];
}

Obstacle change_obstacle(const Change *change) {
    if (isnan(change->contrast.ratio))
        return OBSTACLE_NOT_POSITIVE;
    if (change_is_tested(change))
        return OBSTACLE_NONE;
    return change->baseline->estimate.n < 2 || change->other->estimate.n < 2 ? OBSTACLE_TOO_FEW
                                                                             : OBSTACLE_NO_SPREAD;
}
