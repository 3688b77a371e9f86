#include "stats/experiment/plan.h"

#include "ingest/base/text.h"

bool check_pooled(const StudyPlan *plan, const Results *results, GError **error) {
    g_autoptr(Levels) all = levels_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    FOR_EACH (Row, row, results->rows)
        levels_fill(all, row->levels);
    FOR_EACH (FactorLevel, entry, all->list)
        g_ptr_array_add(names, entry->factor);
    for (char **name = plan->load.selection.pooled; name && *name; name++)
        if (!levels_get(all, *name))
            return refuse_factor("--pool", *name, names, error);
    return true;
}

static bool names_something(const Results *results, const char *text) {
    FOR_EACH (Row, row, results->rows) {
        FOR_EACH (FactorLevel, entry, row->levels->list)
            if (g_str_equal(entry->factor, text) || g_str_equal(entry->level, text))
                return true;
        if (row_measure(row, text) || g_str_equal(row->name, text))
            return true;
    }
    return catalog_find(results->query->catalog, text) != NULL;
}

// The levels in the text of a file that --where keeps closed are unknown.
static bool may_hide_levels(const StudyPlan *plan) {
    const GPtrArray *extractors = plan->where ? plan->load.read.extractors : NULL;
    for (size_t i = 0; extractors && i < extractors->len; i++)
        if (((Extractor *)extractors->pdata[i])->kind == EXTRACT_FACTOR)
            return true;
    return false;
}

// A recipe's labels may be for levels that --where leaves out.
void check_labels(const StudyPlan *plan, const Results *results, const Filter *filter, Warnings *warnings) {
    GHashTable *labels = plan->query.labels;
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    g_autofree void **texts = labels ? g_hash_table_get_keys_as_array(labels, NULL) : NULL;
    for (void **text = texts; text && *text; text++)
        if (!names_something(results, *text) && !filter_has_seen(filter, *text))
            g_ptr_array_add(unused, *text);
    text_sort_naturally(unused);
    g_autofree char *list = text_join_briefly(unused);
    if (unused->len && !may_hide_levels(plan))
        warnings_add(warnings, WARN_UNUSED_LABEL,
                     "--label: no level, factor or metric is called %s; 'bwlens table' lists them", list);
}

void check_level_peaks(const Results *results, const Filter *filter, Warnings *warnings) {
    const GArray *peaks = results->query->level_peaks;
    for (size_t i = 0; i < peaks->len; i++) {
        const LevelPeak *peak = &g_array_index(peaks, LevelPeak, i);
        bool used = false;
        FOR_EACH (Row, row, results->rows)
            used = used || query_level_peak(results->query, row->levels) == peak;
        bool left_out = filter_has_seen(filter, peak->level) && !names_something(results, peak->level);
        if (!used && !left_out)
            warnings_add(
                warnings, WARN_DOUBTFUL_PEAK,
                "--peak: no run has the level %s, so its peak is not used; 'bwlens table' lists the levels",
                peak->level);
    }
}
