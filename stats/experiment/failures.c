#include "stats/experiment/failures.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

#define MOST_FAILURES 1e9

// Adds each failing configuration's name to `names`, which may be NULL. Returns the number of runs.
static size_t count_failures(const GPtrArray *rows, bool own_only, GPtrArray *names) {
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t all = 0;
    FOR_EACH (Row, row, rows) {
        FOR_EACH (Fact, fact, row->facts) {
            double number = 0;
            const char *configuration =
                g_str_equal(fact->key, FACT_FAILED) ? fact_split(fact, &number) : NULL;
            if (!configuration || !(number >= 1 && number < MOST_FAILURES) ||
                (own_only && g_strcmp0(configuration, facts_text(row->facts, FACT_CONFIGURATION)) != 0))
                continue;
            // Logs from before more rounds were added know of fewer.
            char *key = g_strconcat(configuration, "\n", facts_text(row->facts, FACT_RECORDING), NULL);
            size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)),
                   count = MAX(known, (size_t)number);
            g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count));
            all += count - known;
            if (names && known == 0 &&
                !g_ptr_array_find_with_equal_func(names, configuration, g_str_equal, NULL))
                g_ptr_array_add(names, (char *)configuration);
        }
    }
    return all;
}

void failures_note(const GPtrArray *rows, Warnings *warnings) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t count = count_failures(rows, false, names);
    text_sort_naturally(names);
    g_autofree char *list = text_join_briefly(names);
    if (count)
        warnings_add(warnings, WARN_FAILED_RUNS,
                     "%zu run%s of %s failed, and %s not counted; the recording's folder 'failed' says why",
                     count, plural(count), list, count == 1 ? "is" : "are");
}

size_t failures_among(const GPtrArray *rows) {
    return count_failures(rows, true, NULL);
}

const char *failures_lost(const GPtrArray *rows) {
    FOR_EACH (Row, row, rows)
        if (facts_text(row->facts, FACT_LOST))
            return facts_text(row->facts, FACT_LOST);
    return NULL;
}
