#include "cli/commands/tabulation.h"

bool choose_table_factors(const Results *results, char **rows, const char *columns, GPtrArray *keys,
                          Factor **across, GError **error) {
    if (columns && !(*across = results_factor(results, "--cols", columns, error)))
        return false;
    for (char **name = rows; name && *name; name++) {
        Factor *factor = results_factor(results, "--rows", *name, error);
        if (!factor)
            return false;
        if (g_ptr_array_find(keys, factor, NULL) || factor == *across)
            return FAIL(error, "%s is named twice in --rows and --cols; name it only once", *name);
        g_ptr_array_add(keys, factor);
    }
    FOR_EACH (Factor, factor, results->factors)
        if (!rows && !columns && factor->varies)
            g_ptr_array_add(keys, factor);
    if (*across)
        g_ptr_array_add(keys, *across);
    return results_check_apart(results, keys, "add it to --rows", error);
}

bool tabulate(Tabulation *table, Options *options, GError **error) {
    const Flags *flags = &options->flags;
    table->keys = g_ptr_array_new();
    if (!gating_read(&table->gating, options,
                     options->mapping.baseline ? PERCENT_IS_CHANGE : PERCENT_IS_LIMIT, error))
        return false;
    table->study = options_open_study(options, options->arguments, VIEW_CELLS, error);
    if (!table->study || !choose_table_factors(table->study->results, flags->rows, flags->columns,
                                               table->keys, &table->across, error))
        return false;
    PivotPlan plan = {.keys = table->keys, .across = table->across, .baseline = options->mapping.baseline};
    table->pivot = pivot_new(table->study->results, &plan, error);
    return table->pivot && gating_check_cells(&table->gating, options, table->pivot, error);
}

void tabulation_clear(Tabulation *table) {
    gating_clear(&table->gating);
    g_clear_pointer(&table->pivot, pivot_free);
    g_clear_pointer(&table->keys, g_ptr_array_unref);
    g_clear_pointer(&table->study, study_free);
}
