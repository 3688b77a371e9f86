#include "stats/experiment/pairs.h"

typedef enum { BY_ROUND, BY_FILE, BY_FILE_WITHOUT_LEVELS } Naming;

// The levels that were pooled, and the run's round or its file's name: as it is, or without the cell's
// levels, as
// "-3.csv" of "old-3.csv". NULL for a run that has no round.
static char *name_for_pairing(const Cell *cell, size_t index, Naming naming) {
    const Row *row = cell_row(cell, index);
    const char *round = facts_text(row->facts, FACT_ROUND),
               *recording = facts_text(row->facts, FACT_RECORDING);
    if (naming == BY_ROUND && !(round && recording))
        return NULL;
    GString *name = g_string_new(naming == BY_ROUND ? round : row->file);
    if (naming == BY_ROUND)
        g_string_append_printf(name, " of %s", recording);
    FOR_EACH (FactorLevel, entry, row->levels->list) {
        if (!levels_get(cell->levels, entry->factor))
            g_string_append_printf(name, "\n%s", entry->level);
        else if (naming == BY_FILE_WITHOUT_LEVELS && *entry->level)
            g_string_replace(name, entry->level, "", 1);
    }
    return g_string_free(name, false);
}

// False unless most runs have a partner, and no name stands twice.
static bool pair_by_name(const Cell *baseline, const Cell *other, Naming naming, size_t *partners) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t found = 0;
    for (size_t i = 0; i < baseline->rows->len; i++) {
        char *name = name_for_pairing(baseline, i, naming);
        if (!name || !g_hash_table_insert(places, name, GSIZE_TO_POINTER(i + 1)))
            return false;
    }
    for (size_t i = 0; i < other->rows->len; i++) {
        char *name = name_for_pairing(other, i, naming);
        if (!name)
            return false;
        partners[i] = GPOINTER_TO_SIZE(g_hash_table_lookup(places, name)) - 1;
        found += partners[i] != SIZE_MAX;
        // Runs within one file are numbered by place, so a missing one shifts their names too.
        bool numbered = naming != BY_ROUND && !g_str_has_suffix(cell_row(other, i)->file, "#0");
        if (!g_hash_table_add(seen, name) || numbered)
            return false;
    }
    // A round is no guess, so it pairs however many runs have failed.
    size_t all = naming == BY_ROUND ? MIN(other->rows->len, baseline->rows->len)
                                    : MAX(other->rows->len, baseline->rows->len);
    return 2 * found > all;
}

size_t *pair_rows(const Cell *baseline, const Cell *other) {
    size_t count = other->rows->len;
    g_autofree size_t *partners = g_new(size_t, count);
    for (Naming naming = BY_ROUND; naming <= BY_FILE_WITHOUT_LEVELS; naming++)
        if (pair_by_name(baseline, other, naming, partners))
            return g_steal_pointer(&partners);
    for (size_t i = 0; i < count; i++)
        partners[i] = i;
    return count == baseline->rows->len ? g_steal_pointer(&partners) : NULL;
}

bool cells_are_paired(const Cell *baseline, const Cell *other, const Query *query) {
    if (query->paired || query->unpaired)
        return query->paired;
    if (!facts_text(cell_row(other, 0)->facts, FACT_PAIRED))
        return false;
    g_autofree size_t *partners = g_new(size_t, other->rows->len);
    return pair_by_name(baseline, other, BY_ROUND, partners);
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
        warnings_add(warnings, WARN_UNPAIRED,
                     "the runs of %s and %s are paired by their rounds or their files' names; %zu without a "
                     "partner are left out "
                     "of the ratio",
                     baseline->title, other->title, baseline->rows->len + other->rows->len - 2 * pairs);
    return partners != NULL;
}
