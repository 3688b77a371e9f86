#include "stats/experiment/results.h"

#include "ingest/base/parallel.h"
#include "ingest/base/text.h"

static void factor_free(void *data) {
    Factor *factor = data;
    g_hash_table_unref(factor->ranks);
    g_ptr_array_unref(factor->levels);
    g_free(factor->name);
    g_free(factor);
}

Results *results_new(const Query *query, const Selection *selection, OddRuns odd_runs) {
    Results results = {query,
                       selection,
                       odd_runs,
                       g_ptr_array_new_with_free_func((GDestroyNotify)row_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)cell_free),
                       g_ptr_array_new_with_free_func(factor_free)};
    return g_memdup2(&results, sizeof results);
}

void results_free(Results *results) {
    g_ptr_array_unref(results->factors);
    g_ptr_array_unref(results->cells);
    g_ptr_array_unref(results->rows);
    g_free(results);
}

// The first metric that was chosen; else what at least half of the rows give.
static const char *common_lead(const Query *query, const GPtrArray *rows) {
    static const char *const defaults[] = {"bandwidth", "bandwidth.read", "duration"};
    if (query->names->len) {
        FOR_EACH (Row, row, rows)
            if (row->lead)
                return row->lead;
        return query->names->pdata[0];
    }
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        size_t having = 0;
        FOR_EACH (Row, row, rows)
            having += row_measure(row, defaults[i]) != NULL;
        if (2 * having >= rows->len)
            return defaults[i];
    }
    // Totals without a time have no duration either.
    FOR_EACH (Row, row, rows)
        if (row->shape)
            return row->shape;
    return "duration";
}

static void finish_cell(void *cell, void *data) {
    const Results *results = data;
    cell_finish(cell, results->lead, results->odd_runs);
}

void results_group(Results *results, size_t open_batch) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (; results->grouped < results->rows->len; results->grouped++) {
        Row *row = results->rows->pdata[results->grouped];
        if (row->batch == open_batch)
            break;
        g_autoptr(Levels) levels = levels_new();
        FOR_EACH (FactorLevel, entry, row->levels)
            if (!selection_pools(results->selection, entry->factor))
                levels_set(levels, entry->factor, entry->level);
        g_autofree char *own = levels_key(levels);
        char *key = g_strdup_printf("%zu\n%s", row->batch, own);
        Cell *cell = g_hash_table_lookup(by_key, key);
        if (!cell)
            g_ptr_array_add(cells, cell = cell_new(g_steal_pointer(&levels)));
        g_hash_table_insert(by_key, key, cell);
        g_ptr_array_add(cell->rows, row);
        g_ptr_array_add(rows, row);
    }
    results->lead = common_lead(results->query, rows);
    parallel_each(cells, finish_cell, results);
    g_ptr_array_extend(results->cells, cells, NULL, NULL);
}

static Factor *find_factor(const Results *results, const char *name) {
    FOR_EACH (Factor, factor, results->factors)
        if (g_str_equal(factor->name, name))
            return factor;
    return NULL;
}

static void note_level(Results *results, const FactorLevel *entry) {
    Factor *factor = find_factor(results, entry->factor);
    double number = 0;
    if (!factor) {
        g_ptr_array_add(results->factors, factor = g_new(Factor, 1));
        *factor = (Factor){g_strdup(entry->factor), true, false, g_ptr_array_new(),
                           g_hash_table_new(g_str_hash, g_str_equal)};
    }
    if (g_hash_table_contains(factor->ranks, entry->level))
        return;
    g_hash_table_insert(factor->ranks, entry->level, NULL);
    g_ptr_array_add(factor->levels, entry->level);
    factor->numeric &= level_number(entry->level, &number);
}

typedef struct {
    const Filter *filter;
    GHashTable *places; // by level: the first place of its configurations on the command line of `record`
    const Factor *factor;
    bool as_they_came, as_versions;
} LevelOrder;

static int compare_levels(const void *a, const void *b, void *data) {
    const LevelOrder *order = data;
    const char *left = *(char *const *)a, *right = *(char *const *)b, *factor = order->factor->name;
    int listed = order->filter
                     ? filter_rank(order->filter, factor, left) - filter_rank(order->filter, factor, right)
                     : 0;
    if (!listed && !order->factor->numeric)
        listed = GPOINTER_TO_INT(g_hash_table_lookup(order->places, left)) -
                 GPOINTER_TO_INT(g_hash_table_lookup(order->places, right));
    return listed || order->as_they_came ? listed
           : order->as_versions          ? strverscmp(left, right)
                                         : level_compare(left, right);
}

static int compare_naturally(const void *a, const void *b) {
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

bool factor_may_be_versions(const Factor *factor) {
    g_autoptr(GPtrArray) levels = g_ptr_array_copy(factor->levels, NULL, NULL);
    g_ptr_array_sort(levels, compare_naturally);
    for (size_t i = 1; factor->numeric && i < levels->len; i++) {
        const char *before = levels->pdata[i - 1], *level = levels->pdata[i];
        if (strchr(before, '.') && strchr(level, '.') && *level != '-' && level_compare(before, level) > 0)
            return true;
    }
    return false;
}

// As decimals, 1.1 and 1.10 would be one level.
static bool has_twin_decimals(const Factor *factor) {
    FOR_EACH (char, level, factor->levels) {
        g_autofree char *padded = strchr(level, '.') ? g_strconcat(level, "0", NULL) : NULL;
        if (padded && g_hash_table_contains(factor->ranks, padded))
            return true;
    }
    return false;
}

static void rank_levels(Factor *factor) {
    for (size_t i = 0; i < factor->levels->len; i++)
        g_hash_table_insert(factor->ranks, factor->levels->pdata[i], GSIZE_TO_POINTER(i));
}

static GHashTable *recorded_places(const Results *results, const Factor *factor) {
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_str_equal(factor->name, FACTOR_GROUP) || g_str_equal(factor->name, FACTOR_PHASE))
        return places;
    FOR_EACH (Row, row, results->rows) {
        const char *level = levels_get(row->levels, factor->name);
        double place = facts_number(row->facts, FACT_PLACE);
        int known = level ? GPOINTER_TO_INT(g_hash_table_lookup(places, level)) : 0;
        if (level && place >= 1 && place <= MAX_RUNS && (!known || place < known))
            g_hash_table_insert(places, (char *)level, GINT_TO_POINTER((int)place));
    }
    return places;
}

static void order_levels(const Results *results, Factor *factor, const Filter *filter) {
    bool is_group = g_str_equal(factor->name, FACTOR_GROUP);
    // Groups keep the order of the arguments, and phases that of time.
    g_autoptr(GHashTable) places = recorded_places(results, factor);
    LevelOrder order = {filter, places, factor,
                        (is_group && results->selection->grouping == GROUPS_BY_ARGUMENT) ||
                            (!factor->numeric && (is_group || g_str_equal(factor->name, FACTOR_PHASE)))};
    order.as_versions = factor->numeric && has_twin_decimals(factor) && factor_may_be_versions(factor);
    factor->numeric &= !order.as_versions;
    g_ptr_array_sort_with_data(factor->levels, compare_levels, &order);
    rank_levels(factor);
    FOR_EACH (Cell, cell, results->cells)
        factor->varies |= cell_rank(cell, factor) > 0;
}

size_t cell_rank(const Cell *cell, const Factor *factor) {
    const char *level = levels_get(cell->levels, factor->name);
    return level ? GPOINTER_TO_SIZE(g_hash_table_lookup(factor->ranks, level)) : factor->levels->len;
}

static int compare_cells(const void *a, const void *b, void *data) {
    const Results *results = data;
    const Cell *left = *(Cell *const *)a, *right = *(Cell *const *)b;
    size_t own = cell_row(left, 0)->argument, other = cell_row(right, 0)->argument;
    if (results->selection->grouping == GROUPS_BY_ARGUMENT && own != other)
        return own < other ? -1 : 1;
    FOR_EACH (Factor, factor, results->factors)
        if (cell_rank(left, factor) != cell_rank(right, factor))
            return cell_rank(left, factor) < cell_rank(right, factor) ? -1 : 1;
    return 0;
}

static void name_cell(const Results *results, Cell *cell, size_t varying) {
    const char *group = levels_get(cell->levels, FACTOR_GROUP);
    bool by_group = group && (varying == 0 || results->selection->grouping == GROUPS_BY_ARGUMENT) &&
                    (varying <= 1 || results->cells->len == g_strv_length(results->selection->arguments));
    GString *name = g_string_new(""), *title = g_string_new("");
    FOR_EACH (Factor, factor, results->factors) {
        const char *level = levels_get(cell->levels, factor->name);
        bool is_group = g_str_equal(factor->name, FACTOR_GROUP);
        if (!(factor->varies || (is_group && varying == 0)) || (by_group && varying > 1 && !is_group))
            continue;
        // A number alone says too little.
        bool bare = level && (is_group || !factor->numeric);
        g_autofree char *plain =
            g_strconcat(bare ? "" : factor->name, bare ? "" : "=", level ? level : "?", NULL);
        g_autofree char *labelled =
            g_strconcat(bare ? "" : query_label(results->query, factor->name), bare ? "" : "=",
                        level ? query_label(results->query, level) : "?", NULL);
        text_list_add(name, ", ", varying == 1 && level ? level : plain);
        text_list_add(title, ", ", labelled);
    }
    cell->name = g_string_free(name, false);
    cell->title = g_string_free(title, false);
}

void results_finish(Results *results, const Filter *filter) {
    size_t varying = 0;
    results->lead = common_lead(results->query, results->rows);
    FOR_EACH (Cell, cell, results->cells)
        FOR_EACH (FactorLevel, entry, cell->levels)
            note_level(results, entry);
    FOR_EACH (Factor, factor, results->factors) {
        order_levels(results, factor, filter);
        varying += factor->varies;
    }
    g_ptr_array_sort_with_data(results->cells, compare_cells, results);
    FOR_EACH (Cell, cell, results->cells)
        name_cell(results, cell, varying);
}

static int compare_starts(const void *a, const void *b, void *starts) {
    double left = *(double *)g_hash_table_lookup(starts, *(char *const *)a),
           right = *(double *)g_hash_table_lookup(starts, *(char *const *)b);
    return (left > right) - (left < right);
}

bool results_order_by_start(Results *results, Factor *factor) {
    g_autoptr(GHashTable) starts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Row, row, results->rows) {
        const char *level = levels_get(row->levels, factor->name);
        const double *earliest = level ? g_hash_table_lookup(starts, level) : NULL;
        if (level && !isnan(row->start) && (!earliest || row->start < *earliest))
            g_hash_table_insert(starts, (char *)level, &row->start);
    }
    bool clocked = g_hash_table_size(starts) == factor->levels->len;
    if (factor->numeric)
        g_ptr_array_sort(factor->levels, compare_naturally);
    if (clocked)
        g_ptr_array_sort_with_data(factor->levels, compare_starts, starts);
    factor->numeric = false;
    rank_levels(factor);
    g_ptr_array_sort_with_data(results->cells, compare_cells, results);
    return clocked;
}

Factor *results_factor(const Results *results, const char *flag, const char *name, GError **error) {
    Factor *found = find_factor(results, name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Factor, factor, results->factors)
        g_ptr_array_add(names, factor->name);
    if (!found && selection_pools(results->selection, name))
        return FAIL_NULL(error, "%s: the levels of %s are repeats; leave out --pool %s", flag, name, name);
    if (!found)
        refuse_factor(flag, name, names, error);
    return found;
}

const char *factor_level(const Factor *factor, const char *flag, const char *text, GError **error) {
    void *exact = NULL;
    if (g_hash_table_lookup_extended(factor->ranks, text, &exact, NULL))
        return exact;
    FOR_EACH (char, level, factor->levels)
        if (level_is(level, text))
            return level;
    refuse_level(flag, factor->name, text, factor->levels, error);
    return NULL;
}

Factor *results_next_varying(const Results *results, const GPtrArray *taken) {
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies && !(taken && g_ptr_array_find((GPtrArray *)taken, factor, NULL)))
            return factor;
    return NULL;
}

char *cell_key(const Cell *cell, const GPtrArray *factors, const Factor *except) {
    GString *key = g_string_new("");
    FOR_EACH (Factor, factor, factors)
        if (factor != except)
            g_string_append_printf(key, "%zu,", cell_rank(cell, factor));
    return g_string_free(key, false);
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

bool results_along(const Results *results, const char *flag, const char *name, Factor **factor,
                   GError **error) {
    Factor *group = find_factor(results, FACTOR_GROUP);
    bool by_group =
        group && results->selection->arguments[1] && results->selection->grouping == GROUPS_BY_ARGUMENT;
    *factor = name       ? results_factor(results, flag, name, error)
              : by_group ? group
                         : results_next_varying(results, NULL);
    if (name && !*factor)
        return false;
    return results_check_apart(results, &(GPtrArray){(void **)factor, *factor != NULL},
                               "use 'bwlens table' with --rows", error);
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
