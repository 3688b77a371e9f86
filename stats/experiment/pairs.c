#include "stats/experiment/pairs.h"

// Returns how many have a partner; 0 if a name stands twice.
static size_t pair_by_name(const Cell *baseline, const Cell *other, size_t *partners) {
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    size_t found = 0;
    for (size_t i = 0; i < baseline->rows->len; i++)
        if (!g_hash_table_insert(places, cell_row(baseline, i)->file, GSIZE_TO_POINTER(i + 1)))
            return 0;
    for (size_t i = 0; i < other->rows->len; i++) {
        // Runs within one file are numbered by place, so a missing one shifts their names too.
        if (!g_hash_table_add(seen, cell_row(other, i)->file) ||
            !g_str_has_suffix(cell_row(other, i)->file, "#0"))
            return 0;
        partners[i] = GPOINTER_TO_SIZE(g_hash_table_lookup(places, cell_row(other, i)->file)) - 1;
        found += partners[i] != SIZE_MAX;
    }
    return found;
}

size_t *pair_rows(const Cell *baseline, const Cell *other) {
    size_t count = other->rows->len;
    g_autofree size_t *partners = g_new(size_t, count);
    if (2 * pair_by_name(baseline, other, partners) > MAX(count, baseline->rows->len))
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
