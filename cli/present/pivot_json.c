#include "cli/present/findings.h"

#include "cli/present/change.h"
#include "cli/present/verdict.h"

static json_t *json_of_factors(const Results *results) {
    json_t *factors = json_array();
    FOR_EACH (Factor, factor, results->factors)
        json_array_append_new(factors,
                              json_pack("{so sb so}", "name", json_of_text(factor->name), "numeric",
                                        factor->numeric, "levels", json_of_sentences(factor->levels)));
    return factors;
}

static json_t *json_of_cells(const Pivot *pivot, const double *shares) {
    json_t *cells = json_array();
    for (size_t c = 0; c < pivot->results->cells->len; c++) {
        const Cell *cell = pivot->results->cells->pdata[c];
        json_t *metrics = json_object(), *odd = json_array();
        for (size_t m = 0; m < pivot->listed; m++) {
            const Change *change = pivot_change(pivot, c, m);
            if (!change->other)
                continue;
            json_t *figure = json_of_aggregate(change->other);
            json_add_change(figure, change, "ratio_ci95");
            if (shares && !isnan(shares[change - pivot->changes]))
                json_object_set_new(figure, "share", json_real(shares[change - pivot->changes]));
            json_object_set_new(metrics, pivot_metric(pivot, m)->name, figure);
        }
        for (size_t i = 0; i < cell->rows->len; i++)
            if (is_odd(&cell->oddness[i]))
                json_array_append_new(odd, json_of_text(cell_row(cell, i)->name));
        json_t *entry = json_pack("{so so so}", "levels", json_of_levels(cell->levels), "metrics", metrics,
                                  "odd_runs", odd);
        json_add_shortfall(entry, &cell->shortfall);
        if (pivot->results->query->verdicts != VERDICTS_NONE)
            json_object_set_new(entry, "verdict", json_of_consensus(cell, pivot->baselines[c]));
        json_array_append_new(cells, entry);
    }
    return cells;
}

static json_t *json_of_means(const Pivot *pivot, const Factor *panel) {
    json_t *means = json_array(), *metrics = NULL;
    for (size_t i = 0; i < pivot->means->len; i++) {
        const GeometricMean *mean = &g_array_index(pivot->means, GeometricMean, i);
        if (i == 0 || mean->level != mean[-1].level || mean->panel != mean[-1].panel) {
            g_autoptr(Levels) levels = levels_new();
            levels_set(levels, pivot->baseline->name, mean->level);
            if (panel)
                levels_set(levels, panel->name, mean->panel);
            json_array_append_new(means, json_pack("{so so}", "levels", json_of_levels(levels), "metrics",
                                                   metrics = json_object()));
        }
        json_t *figure = json_pack("{sI}", "n", (json_int_t)mean->n);
        json_add_ratio(figure, &mean->contrast, "ratio_ci95");
        json_object_set_new(metrics, pivot_metric(pivot, mean->metric)->name, figure);
    }
    return means;
}

json_t *json_of_pivot(const Pivot *pivot, const Factor *panel, const double *shares) {
    return json_pack("{so so so}", "factors", json_of_factors(pivot->results), "cells",
                     json_of_cells(pivot, shares), "geomeans", json_of_means(pivot, panel));
}
