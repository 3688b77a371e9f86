#include "plot/mapping/channel.h"

#include "ingest/base/text.h"

Channel channel_new(void) {
    return (Channel){.factors = g_ptr_array_new(),
                     .titles = g_ptr_array_new(),
                     .keys = g_array_new(false, false, sizeof(Key))};
}

void channel_clear(Channel *channel) {
    g_ptr_array_unref(channel->factors);
    g_ptr_array_unref(channel->titles);
    g_array_unref(channel->keys);
    g_free(channel->places);
}

bool channel_read(Channel *channel, const Results *results, const char *flag, const char *text,
                  GError **error) {
    // A factor's own name may have a comma.
    g_auto(GStrv) names =
        g_strsplit(text ? text : "", ",", text && results_find_factor(results, text) ? 1 : -1);
    for (char **name = names; *name; name++) {
        if (g_str_equal(g_strstrip(*name), METRIC_AS_FACTOR) && !results_find_factor(results, *name)) {
            channel->by_metric = true;
            continue;
        }
        Factor *factor = results_factor(results, flag, *name, error);
        if (!factor)
            return false;
        g_ptr_array_add(channel->factors, factor);
    }
    return true;
}

static int compare_cells(const void *a, const void *b, void *factors) {
    FOR_EACH (Factor, factor, (GPtrArray *)factors) {
        size_t left = cell_rank(*(Cell *const *)a, factor), right = cell_rank(*(Cell *const *)b, factor);
        if (left != right)
            return left < right ? -1 : 1;
    }
    return 0;
}

static bool has_levels(const Cell *cell, const GPtrArray *factors) {
    FOR_EACH (Factor, factor, factors)
        if (!levels_get(cell->levels, factor->name))
            return false;
    return true;
}

static void add_places(Channel *channel, Figure *figure, const Pivot *pivot, const GArray *metrics,
                       const Cell *cell) {
    const Query *query = pivot->results->query;
    for (size_t slot = 0; slot < (channel->by_metric ? metrics->len : 1); slot++) {
        const Measure *measure = pivot_metric(pivot, g_array_index(metrics, size_t, slot));
        Key key = key_named(channel->by_metric ? measure->label : "", measure->name);
        // One that was named keeps its colour when another is hidden.
        key.hue = pivot->named ? g_array_index(metrics, size_t, slot) : slot;
        if (channel->factors->len)
            key = key_of_levels(figure, query, channel->factors, cell->levels);
        if (channel->factors->len && channel->by_metric) {
            key.pattern = key.pattern * metrics->len + slot;
            key.pattern_title = key.pattern_title
                                    ? figure_text(figure, "%s, %s", key.pattern_title, measure->label)
                                    : measure->label;
        }
        g_array_append_val(channel->keys, key);
        const char *title =
            key.pattern_title ? figure_text(figure, "%s, %s", key.title, key.pattern_title) : key.title;
        g_ptr_array_add(channel->titles, (char *)title);
    }
}

void channel_fill(Channel *channel, Figure *figure, const Pivot *pivot, const GArray *metrics) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL); // by cell: its first place, plus 1
    FOR_EACH (Cell, cell, pivot->results->cells)
        if (has_levels(cell, channel->factors) &&
            !levels_are_hidden(&figure->style, pivot->results->query, cell->levels))
            g_ptr_array_add(sorted, cell);
    g_ptr_array_sort_with_data(sorted, compare_cells, channel->factors);
    for (size_t i = 0, first = 0; i < sorted->len; i++) {
        if (i == 0 || compare_cells(&sorted->pdata[i - 1], &sorted->pdata[i], channel->factors)) {
            first = channel->titles->len;
            add_places(channel, figure, pivot, metrics, sorted->pdata[i]);
        }
        g_hash_table_insert(firsts, sorted->pdata[i], GSIZE_TO_POINTER(first + 1));
    }
    channel->cells = pivot_cell_count(pivot);
    channel->places = g_new(size_t, channel->cells * metrics->len);
    for (size_t i = 0; i < channel->cells * metrics->len; i++) {
        size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(firsts, pivot_cell(pivot, i % channel->cells)));
        channel->places[i] = first ? first - 1 + (channel->by_metric ? i / channel->cells : 0) : NO_PLACE;
    }
}

void channel_rearrange(Channel *channel, const size_t *moves, size_t count, size_t metrics) {
    g_autoptr(GPtrArray) titles = channel->titles;
    channel->titles = g_ptr_array_new();
    g_ptr_array_set_size(channel->titles, (int)count);
    g_autoptr(GArray) keys = g_array_copy(channel->keys);
    for (size_t place = titles->len; place-- > 0;) {
        channel->titles->pdata[moves[place]] = titles->pdata[place];
        g_array_index(channel->keys, Key, moves[place]) = g_array_index(keys, Key, place);
    }
    g_array_set_size(channel->keys, (guint)count);
    for (size_t i = 0; i < channel->cells * metrics; i++)
        if (channel->places[i] != NO_PLACE)
            channel->places[i] = moves[channel->places[i]];
}

const char *channel_name(const Channel *channel, Figure *figure, const Query *query) {
    g_autoptr(GString) name = g_string_new("");
    FOR_EACH (Factor, factor, channel->factors)
        text_list_add(name, " and ", query_label(query, factor->name));
    if (channel->by_metric)
        text_list_add(name, " and ", METRIC_AS_FACTOR);
    return figure_text(figure, "%s", name->str);
}
