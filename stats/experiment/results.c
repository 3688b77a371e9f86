#include "stats/experiment/results.h"

#include "ingest/base/parallel.h"
#include "ingest/base/text.h"
#include "stats/experiment/cell.h"

Results *results_new(const Query *query, const Selection *selection, OddRuns odd_runs) {
    Results results = {query,
                       selection,
                       odd_runs,
                       g_ptr_array_new_with_free_func((GDestroyNotify)row_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)cell_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)factor_free),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       .losses = loss_list_new(),
                       .lost = g_ptr_array_new()};
    return g_memdup2(&results, sizeof results);
}

void results_free(Results *results) {
    g_hash_table_unref(results->factors_by_name);
    g_ptr_array_unref(results->factors);
    g_ptr_array_unref(results->cells);
    g_ptr_array_unref(results->rows);
    g_ptr_array_unref(results->lost);
    g_ptr_array_unref(results->losses);
    g_free(results);
}

// The first metric that was chosen; else what at least half of the rows give.
static const char *common_primary(const Query *query, const GPtrArray *rows) {
    static const char *const defaults[] = {"bandwidth", "bandwidth.read", "duration"};
    if (query->names->len) {
        FOR_EACH (Row, row, rows)
            if (row->primary)
                return row->primary;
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

// A cell's own runs choose its primary metric, so that nothing depends on which files were read together.
static void finish_cell(void *data, void *context) {
    const Results *results = context;
    Cell *cell = data;
    cell_finish(cell, common_primary(results->query, cell->rows), results->odd_runs);
    if (results->odd_runs != ODD_UNSOUGHT)
        check_kinship(cell);
}

void results_group(Results *results, size_t open_batch) {
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (; results->grouped < results->rows->len; results->grouped++) {
        Row *row = results->rows->pdata[results->grouped];
        if (row->batch == open_batch)
            break;
        g_autoptr(Levels) levels = levels_new();
        FOR_EACH (FactorLevel, entry, row->levels->list)
            if (!selection_pools(results->selection, entry->factor))
                levels_set(levels, entry->factor, entry->level);
        g_autofree char *own = levels_key(levels);
        char *key = g_strdup_printf("%zu\n%s", row->batch, own);
        Cell *cell = g_hash_table_lookup(by_key, key);
        if (!cell)
            g_ptr_array_add(cells, cell = cell_new(g_steal_pointer(&levels)));
        g_hash_table_insert(by_key, key, cell);
        g_ptr_array_add(cell->rows, row);
    }
    parallel_each(cells, finish_cell, results);
    g_ptr_array_extend(results->cells, cells, NULL, NULL);
}

Factor *results_find_factor(const Results *results, const char *name) {
    return g_hash_table_lookup(results->factors_by_name, name);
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
        text_list_add(name, ", ", varying == 1 && level ? level : plain);
        text_list_add(title, ", ", cell_level_title(cell, factor, results->query));
    }
    cell->name = g_string_free(name, false);
    cell->title = g_string_free(title, false);
}

static void list_factors(Results *results) {
    FOR_EACH (Cell, cell, results->cells) {
        FOR_EACH (FactorLevel, entry, cell->levels->list) {
            Factor *factor = results_find_factor(results, entry->factor);
            if (!factor) {
                g_ptr_array_add(results->factors, factor = factor_new(entry->factor));
                g_hash_table_insert(results->factors_by_name, factor->name, factor);
            }
            factor_add_level(factor, entry->level);
        }
    }
}

// Groups keep the order of the arguments, and phases that of time.
static bool keeps_its_order(const Results *results, const Factor *factor) {
    if (g_str_equal(factor->name, FACTOR_GROUP))
        return results->selection->grouping == GROUPS_BY_ARGUMENT || !factor->numeric;
    return g_str_equal(factor->name, FACTOR_PHASE) && !factor->numeric;
}

void results_sort_cells(Results *results) {
    g_ptr_array_sort_with_data(results->cells, compare_cells, results);
}

static void share_out_losses(Results *results) {
    FOR_EACH (Loss, loss, results->losses) {
        bool placed = false;
        FOR_EACH (Cell, cell, results->cells) {
            if (!loss_fits(loss, cell->levels))
                continue;
            shortfall_add(&cell->shortfall, loss);
            placed = true;
        }
        if (!placed)
            g_ptr_array_add(results->lost, loss);
    }
}

void results_finish(Results *results, const Filter *filter) {
    size_t varying = 0;
    results->primary = common_primary(results->query, results->rows);
    list_factors(results);
    FOR_EACH (Factor, factor, results->factors) {
        factor_sort(factor, results->rows, filter, keeps_its_order(results, factor));
        FOR_EACH (Cell, cell, results->cells)
            factor->varies |= cell_rank(cell, factor) > 0;
        varying += factor->varies;
    }
    results_sort_cells(results);
    FOR_EACH (Cell, cell, results->cells)
        name_cell(results, cell, varying);
    share_out_losses(results);
}
