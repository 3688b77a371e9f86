#include "plot/mapping/estimates.h"

static int compare_ticks(const void *a, const void *b) {
    return (((const Tick *)a)->value > ((const Tick *)b)->value) -
           (((const Tick *)a)->value < ((const Tick *)b)->value);
}

Axis factor_axis(Figure *figure, const Query *query, const Factor *factor, GArray *wanted) {
    Axis axis = axis_empty(axis_name(figure, query, factor->name), "1");
    size_t powers = 0;
    axis.exact = axis.whole_numbers = true;
    FOR_EACH (char, level, factor->levels) {
        Tick tick = {.label = phrase("%s", query_label(query, level))};
        tick.value = factor_number(factor, level);
        g_array_append_val(wanted, tick);
        axis.whole_numbers &= tick.value == floor(tick.value);
        axis.sizes |= strpbrk(level, "KMGTkmgt") != NULL;
        powers += tick.value >= 1 && tick.value == ldexp(1, ilogb(tick.value));
        axis_include(&axis, tick.value);
    }
    g_array_sort(wanted, compare_ticks);
    axis.wanted = wanted;
    axis.binary = axis.whole_numbers &&
                  (axis.sizes || (axis.high >= 8 && fmod(axis.high, 8) == 0 && fmod(axis.high, 10) != 0) ||
                   (figure->style.log_x && 2 * powers > factor->levels->len));
    // Sizes that grow by factors would crowd at one end of an even scale.
    axis.log = figure->style.log_x || (axis.sizes && axis.low > 0 && axis.high >= 32 * axis.low);
    axis.low = axis.high = axis.least = axis.most = NAN;
    return axis;
}

Datum datum_of(double x, const Aggregate *aggregate, bool median) {
    if (!aggregate)
        return datum_at(x, NAN);
    const Estimate *estimate = &aggregate->estimate;
    Datum datum = datum_at(x, median ? estimate->median : estimate->mean);
    datum.low = median ? estimate->quartiles[0] : estimate_floor(estimate);
    datum.high = median ? estimate->quartiles[1] : estimate->high;
    for (size_t i = 0; estimate->n > 1 && estimate->n <= MOST_RUNS_DRAWN && i < aggregate->count; i++)
        if (!isnan(aggregate->values[i]))
            datum.runs[datum.run_count++] = aggregate->values[i];
    return datum;
}

Datum datum_of_ratio(double x, const Contrast *contrast) {
    Datum datum = datum_at(x, contrast->ratio);
    datum.low = contrast->low;
    datum.high = contrast->high;
    return datum;
}

void caption_treatment(Figure *figure, const Study *study) {
    const StudyPlan *plan = &study->plan;
    size_t kept = 0, dropped = 0;
    FOR_EACH (Cell, cell, study->results->cells)
        *(cell->drops_odd ? &dropped : &kept) += cell->odd_count;
    if (plan->window.trim)
        g_string_append_printf(figure->caption, " The first and last %s of each %s are left out%s.",
                               quantity_time(plan->window.trim).text, plan->window.by_marks ? "phase" : "run",
                               plan->window.by_marks && !plan->by_phase ? " of that phase" : "");
    if (plan->window.steady || plan->window.from || plan->window.to)
        g_string_append_printf(figure->caption, " Only %s part of each run counts.",
                               plan->window.steady ? "the steady" : "a");
    if (dropped || kept)
        g_string_append_printf(figure->caption, " %zu odd run%s %s.", dropped ? dropped : kept,
                               (dropped ? dropped : kept) == 1 ? " is" : "s are",
                               dropped ? "left out" : "included");
    g_autofree char *conditions = plan->where ? g_strjoinv(" and ", plan->where) : NULL;
    if (conditions)
        g_string_append_printf(figure->caption, " Only runs with %s are shown.", conditions);
    g_autofree char *hidden = figure->style.hidden ? g_strjoinv(", ", figure->style.hidden) : NULL;
    if (hidden && !g_str_equal(hidden, "phases"))
        g_string_append_printf(figure->caption, " Not shown: %s.", hidden);
    g_autofree char *pooled =
        plan->load.selection.pooled ? g_strjoinv(" and ", plan->load.selection.pooled) : NULL;
    if (pooled)
        g_string_append_printf(figure->caption, " The levels of %s count as repeats.", pooled);
    Shortfall shortfall = shortfall_of(study->results->losses);
    g_autofree char *lost = shortfall_describe(&shortfall);
    if (*lost)
        g_string_append_printf(figure->caption, " %s%s.", lost,
                               shortfall.runs[LOSS_FAILED] ? "; failed runs are not counted" : "");
}
