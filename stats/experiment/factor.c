#include "stats/experiment/factor.h"

#include "ingest/base/text.h"
#include "ingest/load/inputs.h"

Factor *factor_new(const char *name) {
    Factor *factor = g_new(Factor, 1);
    *factor = (Factor){.name = g_strdup(name),
                       .numeric = true,
                       .levels = g_ptr_array_new(),
                       .ranks = g_hash_table_new(g_str_hash, g_str_equal),
                       .hues = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return factor;
}

void factor_free(Factor *factor) {
    g_hash_table_unref(factor->ranks);
    g_hash_table_unref(factor->hues);
    g_ptr_array_unref(factor->levels);
    g_free(factor->name);
    g_free(factor);
}

void factor_add_level(Factor *factor, char *level) {
    double number = 0;
    if (g_hash_table_contains(factor->ranks, level))
        return;
    g_hash_table_insert(factor->ranks, level, NULL);
    g_ptr_array_add(factor->levels, level);
    factor->numeric &= level_number(level, &number);
    spellings_add(&factor->spellings, level);
}

double factor_number(const Factor *factor, const char *level) {
    double number = NAN;
    return level_number_among(level, spellings_count_thousands(&factor->spellings), &number) ? number : NAN;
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
    if (listed || order->as_they_came)
        return listed;
    return order->as_versions ? strverscmp(left, right) : level_compare(left, right);
}

static int compare_names(const void *a, const void *b) {
    return level_compare(*(char *const *)a, *(char *const *)b);
}

static void choose_hues(Factor *factor, const Filter *filter) {
    g_autoptr(GPtrArray) levels = array_slice(factor->levels, 0, factor->levels->len);
    if (filter)
        filter_list_levels(filter, factor->name, levels);
    g_ptr_array_sort(levels, compare_names);
    FOR_EACH (char, level, levels)
        if (!g_hash_table_contains(factor->hues, level))
            g_hash_table_insert(factor->hues, g_strdup(level),
                                GUINT_TO_POINTER(g_hash_table_size(factor->hues)));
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

static void rank_levels(Factor *factor) {
    for (size_t i = 0; i < factor->levels->len; i++)
        g_hash_table_insert(factor->ranks, factor->levels->pdata[i], GSIZE_TO_POINTER(i));
}

static GHashTable *recorded_places(const Factor *factor, const GPtrArray *rows) {
    GHashTable *places = g_hash_table_new(g_str_hash, g_str_equal);
    if (g_str_equal(factor->name, FACTOR_GROUP) || g_str_equal(factor->name, FACTOR_PHASE))
        return places;
    FOR_EACH (Row, row, rows) {
        const char *level = levels_get(row->levels, factor->name);
        double place = facts_number(row->facts, FACT_PLACE);
        int known = level ? GPOINTER_TO_INT(g_hash_table_lookup(places, level)) : 0;
        if (level && place >= 1 && place <= MAX_RUNS && (!known || place < known))
            g_hash_table_insert(places, (char *)level, GINT_TO_POINTER((int)place));
    }
    return places;
}

void factor_sort(Factor *factor, const GPtrArray *rows, const Filter *filter, bool as_they_came) {
    g_autoptr(GHashTable) places = recorded_places(factor, rows);
    LevelOrder order = {.filter = filter, .places = places, .factor = factor, .as_they_came = as_they_came};
    order.as_versions =
        factor->numeric && spellings_are_versions(&factor->spellings) && factor_may_be_versions(factor);
    factor->numeric &= !order.as_versions;
    factor->listed = filter && filter_rank(filter, factor->name, factor->levels->pdata[0]) >= 0;
    choose_hues(factor, filter);
    g_ptr_array_sort_with_data(factor->levels, compare_levels, &order);
    rank_levels(factor);
}

static int compare_starts(const void *a, const void *b, void *starts) {
    double left = *(double *)g_hash_table_lookup(starts, *(char *const *)a),
           right = *(double *)g_hash_table_lookup(starts, *(char *const *)b);
    return (left > right) - (left < right);
}

bool factor_sort_by_start(Factor *factor, const GPtrArray *rows) {
    g_autoptr(GHashTable) starts = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Row, row, rows) {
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
    return clocked;
}

void factor_sort_like(Factor *factor, const Factor *model, const GPtrArray *cells) {
    FOR_EACH (Cell, cell, cells)
        if (levels_get(cell->levels, factor->name))
            factor->levels->pdata[cell_rank(cell, model)] = (char *)levels_get(cell->levels, factor->name);
    factor->numeric = false;
    rank_levels(factor);
}

size_t cell_rank(const Cell *cell, const Factor *factor) {
    const char *level = levels_get(cell->levels, factor->name);
    return level ? GPOINTER_TO_SIZE(g_hash_table_lookup(factor->ranks, level)) : factor->levels->len;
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

char *cell_key(const Cell *cell, const GPtrArray *factors, const Factor *except) {
    GString *key = g_string_new("");
    FOR_EACH (Factor, factor, factors)
        if (factor != except)
            g_string_append_printf(key, "%zu,", cell_rank(cell, factor));
    return g_string_free(key, false);
}

bool factors_are_twins(const Factor *one, const Factor *other, const GPtrArray *cells) {
    size_t count = one->levels->len;
    if (one == other || count != other->levels->len)
        return false;
    // By rank, and one more for cells without a level: the partner's rank plus 1.
    g_autofree size_t *partners = g_new0(size_t, count + 1);
    FOR_EACH (Cell, cell, cells) {
        size_t rank = cell_rank(cell, one), partner = cell_rank(cell, other);
        if ((rank == count) != (partner == count) || (partners[rank] && partners[rank] != partner + 1))
            return false;
        partners[rank] = partner + 1;
    }
    return true;
}

const char *cell_level_title(const Cell *cell, const Factor *factor, const Query *query) {
    const char *level = levels_get(cell->levels, factor->name);
    if (level && (!factor->numeric || g_str_equal(factor->name, FACTOR_GROUP)))
        return query_label(query, level);
    g_autofree char *title =
        g_strconcat(query_label(query, factor->name), "=", level ? query_label(query, level) : "?", NULL);
    return text_intern(title);
}
