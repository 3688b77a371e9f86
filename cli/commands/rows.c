#include "cli/commands/rows.h"

bool choose_table_factors(const Results *results, char **rows, const char *columns, GPtrArray *keys,
                          Factor **across, GError **error) {
    if (columns && !(*across = results_factor(results, "--cols", columns, error)))
        return false;
    for (char **name = rows; name && *name; name++) {
        Factor *factor = results_factor(results, "--rows", *name, error);
        if (!factor)
            return false;
        if (g_ptr_array_find(keys, factor, NULL) || factor == *across)
            return FAIL(error, "%s stands twice in --rows and --cols; give it one place", *name);
        g_ptr_array_add(keys, factor);
    }
    for (Factor *next = NULL; !rows && !columns && (next = results_next_varying(results, keys));)
        g_ptr_array_add(keys, next);
    if (*across)
        g_ptr_array_add(keys, *across);
    return results_check_apart(results, keys, "add it to --rows", error);
}
