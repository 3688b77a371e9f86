#include "stats/experiment/keys.h"

#include "ingest/base/text.h"

Factor *results_factor(const Results *results, const char *flag, const char *name, GError **error) {
    Factor *found = results_find_factor(results, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Factor, factor, results->factors)
        g_ptr_array_add(names, factor->name);
    if (!found && selection_pools(results->selection, name))
        return FAIL_NULL(error, "%s: the levels of %s are repeats; leave out --pool %s", flag, name, name);
    if (!found)
        refuse_factor(flag, name, names, error);
    return found;
}

Factor *results_next_varying(const Results *results, const GPtrArray *taken) {
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies && !(taken && g_ptr_array_find((GPtrArray *)taken, factor, NULL)))
            return factor;
    return NULL;
}

bool results_check_apart(const Results *results, const GPtrArray *factors, const char *remedy,
                         GError **error) {
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH (Cell, cell, results->cells) {
        char *key = cell_key(cell, factors, NULL);
        const Cell *owner = g_hash_table_lookup(owners, key);
        g_hash_table_insert(owners, key, cell);
        FOR_EACH (Factor, factor, results->factors) {
            if (!owner || cell_rank(owner, factor) == cell_rank(cell, factor))
                continue;
            g_autofree char *levels = text_join_briefly(factor->levels);
            return FAIL(error,
                        "%s varies (%s%s) among runs that would be averaged; %s, keep one level with --where "
                        "%s=%s, or treat them as repeats with --pool %s",
                        factor->name, levels, factor->levels->len == 1 ? ", or none" : "", remedy,
                        factor->name, (char *)factor->levels->pdata[0], factor->name);
        }
    }
    return true;
}

bool results_differ_only_in(const Results *results, const Factor *factor, const char *remedy,
                            GError **error) {
    g_autoptr(GPtrArray) factors = array_of(factor);
    return results_check_apart(results, factors, remedy, error);
}

bool results_along(const Results *results, const char *flag, const char *name, Factor **factor,
                   GError **error) {
    Factor *group = results_find_factor(results, FACTOR_GROUP);
    bool by_group =
        group && results->selection->arguments[1] && results->selection->grouping == GROUPS_BY_ARGUMENT;
    if (name)
        *factor = results_factor(results, flag, name, error);
    else
        *factor = by_group ? group : results_next_varying(results, NULL);
    if (name && !*factor)
        return false;
    return results_differ_only_in(results, *factor, "use 'bwlens table' with --rows", error);
}

bool results_baseline(const Results *results, const char *text, Factor **factor, const char **level,
                      GError **error) {
    const char *sign = strchr(text, '=');
    g_autofree char *name = sign ? g_strndup(text, (size_t)(sign - text)) : NULL;
    size_t owners = 0;
    FOR_EACH (Factor, candidate, results->factors) {
        if (sign || !factor_level(candidate, "", text, NULL))
            continue;
        *factor = candidate;
        owners++;
    }
    if (!sign && owners != 1)
        return FAIL(error, "--baseline %s names no one level; write it like FACTOR=LEVEL", text);
    return (!sign || (*factor = results_factor(results, "--baseline", name, error))) &&
           (*level = factor_level(*factor, "--baseline", sign ? sign + 1 : text, error));
}
