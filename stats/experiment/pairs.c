#include "stats/experiment/pairs.h"

// The levels that were pooled, and the file's name: as it is, or without the cell's levels, as "-3.csv" of
// "old-3.csv".
static char *name_for_pairing(const Cell *cell, size_t index, bool without_levels) {
    const Row *row = cell_row(cell, index);
    GString *name = g_string_new(row->file);
    FOR_EACH (FactorLevel, entry, row->levels) {
        if (!levels_get(cell->levels, entry->factor))
            g_string_append_printf(name, "\n%s", entry->level);
        else if (without_levels && *entry->level)
            g_string_replace(name, entry->level, "", 1);
    }
    return g_string_free(name, false);
}

// Returns how many have a partner; 0 if a name stands twice.
static size_t pair_by_name(const Cell *baseline, const Cell *other, bool without_levels, size_t *partners) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t found = 0;
    for (size_t i = 0; i < baseline->rows->len; i++)
        if (!g_hash_table_insert(places, name_for_pairing(baseline, i, without_levels),
                                 GSIZE_TO_POINTER(i + 1)))
            return 0;
    for (size_t i = 0; i < other->rows->len; i++) {
        char *name = name_for_pairing(other, i, without_levels);
        partners[i] = GPOINTER_TO_SIZE(g_hash_table_lookup(places, name)) - 1;
        found += partners[i] != SIZE_MAX;
        // Runs within one file are numbered by place, so a missing one shifts their names too.
        if (!g_hash_table_add(seen, name) || !g_str_has_suffix(cell_row(other, i)->file, "#0"))
            return 0;
    }
    return found;
}

size_t *pair_rows(const Cell *baseline, const Cell *other) {
    size_t count = other->rows->len;
    g_autofree size_t *partners = g_new(size_t, count);
    for (int without_levels = 0; without_levels < 2; without_levels++)
        if (2 * pair_by_name(baseline, other, without_levels, partners) > MAX(count, baseline->rows->len))
            return g_steal_pointer(&partners);
    for (size_t i = 0; i < count; i++)
        partners[i] = i;
    return count == baseline->rows->len ? g_steal_pointer(&partners) : NULL;
}

bool pairs_check(const Cell *baseline, const Cell *other, Warnings *warnings) {
    g_autofree size_t *partners = pair_rows(baseline, other);
    size_t pairs = 0;
    for (size_t i = 0; partners && i < other->rows->len; i++)
        pairs += partners[i] != SIZE_MAX;
    if (!partners)
        warnings_add(warnings, WARN_UNPAIRED,
                     "%s has %u runs and %s %u, so they do not pair up, and have no ratio", baseline->title,
                     baseline->rows->len, other->title, other->rows->len);
    else if (2 * pairs < baseline->rows->len + other->rows->len)
        warnings_add(
            warnings, WARN_UNPAIRED,
            "the runs of %s and %s are paired by their files' names; %zu without a partner are left out "
            "of the ratio",
            baseline->title, other->title, baseline->rows->len + other->rows->len - 2 * pairs);
    return partners != NULL;
}
