#include "stats/experiment/pivot.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "stats/experiment/pairs.h"

// Unless metrics are chosen: the lead, the program's own results, and how long it took.
static bool is_featured(const Results *results, const Row *row, const Measure *measure) {
    size_t lead = strlen(results->lead);
    return results->query->names->len || measure->is_value ||
           (strncmp(measure->name, results->lead, lead) == 0 && strchr("@", measure->name[lead])) ||
           (g_str_equal(measure->name, "duration") && !row->cropped);
}

static void choose_metrics(Pivot *pivot) {
    const Results *results = pivot->results;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    // A run that lacks one must not change their order.
    FOR_EACH (char, name, results->query->names)
        if (rows_measure(results->rows, name) &&
            g_hash_table_add(listed, (char *)rows_measure(results->rows, name)->name))
            g_ptr_array_add(pivot->metrics, (Measure *)rows_measure(results->rows, name));
    const Measure *lead = rows_measure(results->rows, results->lead);
    if (lead && g_hash_table_add(listed, (char *)lead->name))
        g_ptr_array_add(pivot->metrics, (Measure *)lead);
    for (int featured = 1; featured >= 0; featured--) {
        FOR_EACH (Row, row, results->rows)
            FOR_EACH (Measure, measure, row->measures)
                if (measure->shown && is_featured(results, row, measure) == featured &&
                    g_hash_table_add(listed, (char *)measure->name))
                    g_ptr_array_add(pivot->metrics, measure);
        pivot->featured = featured ? pivot->metrics->len : pivot->featured;
    }
}

size_t pivot_find_metric(const Pivot *pivot, const char *name) {
    const Measure *measure = rows_measure(pivot->results->rows, name);
    for (size_t m = 0; measure && m < pivot->metrics->len; m++)
        if (pivot_metric(pivot, m)->name == measure->name)
            return m;
    return SIZE_MAX;
}

bool pivot_is_baseline(const Pivot *pivot, const Cell *cell) {
    return pivot->baseline &&
           g_strcmp0(levels_get(cell->levels, pivot->baseline->name), pivot->baseline_level) == 0;
}

static void hold_against_baseline(Pivot *pivot, const GPtrArray *keys) {
    const GPtrArray *cells = pivot->results->cells;
    g_autoptr(GHashTable) baselines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    FOR_EACH (Cell, cell, cells)
        if (pivot_is_baseline(pivot, cell))
            g_hash_table_insert(baselines, cell_key(cell, keys, pivot->baseline), cell);
    for (size_t c = 0; c < cells->len; c++) {
        Cell *cell = cells->pdata[c];
        g_autofree char *key = cell_key(cell, keys, pivot->baseline);
        Cell *baseline = g_hash_table_lookup(baselines, key);
        if (pivot->baseline && !baseline)
            g_ptr_array_add(alone, cell->title);
        pivot->baselines[c] = baseline == cell ? NULL : baseline;
        if (pivot->baselines[c] && cells_are_paired(baseline, cell, pivot->results->query))
            pairs_check(baseline, cell, pivot->warnings);
        for (size_t m = 0; m < pivot->metrics->len; m++) {
            Change *change = &pivot->changes[c * pivot->metrics->len + m];
            *change = change_between(baseline == cell ? NULL : baseline, cell, pivot_metric(pivot, m)->name,
                                     pivot->results->query);
            if (baseline == cell && change->other)
                change->contrast.ratio = 1;
        }
    }
    for (size_t m = 0; m < pivot->metrics->len; m++) {
        g_autoptr(GPtrArray) family = g_ptr_array_new();
        for (size_t c = 0; c < cells->len; c++)
            g_ptr_array_add(family, (Change *)pivot_change(pivot, c, m));
        changes_adjust(family);
    }
    if (alone->len)
        warnings_add(pivot->warnings, WARN_MISSING_CELL, "%u cell%s no baseline, and so no ratio, such as %s",
                     alone->len, alone->len == 1 ? " has" : "s have", (char *)alone->pdata[0]);
}

static void add_means(Pivot *pivot, const char *level, const Factor *panel, size_t rank) {
    const GPtrArray *cells = pivot->results->cells;
    for (size_t m = 0; m < pivot->metrics->len; m++) {
        g_autoptr(GArray) contrasts = g_array_new(false, false, sizeof(Contrast));
        for (size_t c = 0; c < cells->len; c++) {
            const Cell *cell = cells->pdata[c];
            if (g_strcmp0(levels_get(cell->levels, pivot->baseline->name), level) == 0 &&
                (!panel || cell_rank(cell, panel) == rank) &&
                !isnan(pivot_change(pivot, c, m)->contrast.ratio))
                g_array_append_vals(contrasts, &pivot_change(pivot, c, m)->contrast, 1);
        }
        if (contrasts->len)
            g_array_append_val(
                pivot->means,
                ((GeometricMean){level, panel ? panel->levels->pdata[rank] : NULL, m, contrasts->len,
                                 geometric_mean_of(&g_array_index(contrasts, Contrast, 0), contrasts->len)}));
    }
}

static void gather_warnings(Pivot *pivot) {
    g_autoptr(GPtrArray) with_odd = g_ptr_array_new();
    size_t odd = 0;
    FOR_EACH (Cell, cell, pivot->results->cells) {
        warnings_gather(pivot->warnings, cell->warnings, *cell->title ? cell->title : NULL);
        cell_note_modes(cell, pivot->warnings);
        for (size_t i = 0; !cell->drops_odd && i < cell->rows->len; i++)
            if (is_odd(&cell->oddness[i]))
                g_ptr_array_add(with_odd, odd++ < 4 ? cell_row(cell, i)->name : NULL);
        for (size_t m = 0; cell->cropped && m < pivot->featured; m++)
            if (g_str_equal(pivot_metric(pivot, m)->name, "duration"))
                warnings_add(pivot->warnings, WARN_CROPPED,
                             "duration is the length of the part that is kept, not of the whole run");
    }
    const Factor *phase = results_factor(pivot->results, "", FACTOR_PHASE, NULL);
    for (size_t m = 0; phase && phase->varies && m < pivot->featured; m++)
        if (pivot_metric(pivot, m)->is_value && pivot->results->by_phase)
            warnings_add(pivot->warnings, WARN_COUNTER_MEANING,
                         "%s is a value of the whole run, and so is the same in each of its phases",
                         pivot_metric(pivot, m)->name);
    g_ptr_array_set_size(with_odd, (int)MIN(odd, 4));
    g_autofree char *names = text_join_briefly(with_odd);
    if (odd)
        warnings_add(
            pivot->warnings, WARN_ODD_RUNS,
            "%zu odd run%s in (%s%s); 'bwlens runs' with --where says why, and --drop-odd leaves them out",
            odd, odd == 1 ? " stays" : "s stay", names, odd > 4 ? ", …" : "");
}

Pivot *pivot_new(const Results *results, const PivotPlan *plan, GError **error) {
    g_autoptr(Pivot) pivot = g_new(Pivot, 1);
    *pivot = (Pivot){.results = results,
                     .metrics = g_ptr_array_new(),
                     .means = g_array_new(false, false, sizeof(GeometricMean)),
                     .warnings = warnings_new()};
    if (plan->baseline &&
        !results_baseline(results, plan->baseline, &pivot->baseline, &pivot->baseline_level, error))
        return NULL;
    if (results->query->paired && !pivot->baseline)
        return FAIL_NULL(error, "--paired is for ratios; add --baseline FACTOR=LEVEL");
    if (pivot->baseline && !pivot->baseline->varies)
        return FAIL_NULL(error,
                         "--baseline: %s has only the level %s, so there is nothing to hold against it; name "
                         "a factor that varies",
                         pivot->baseline->name, pivot->baseline_level);
    if (pivot->baseline && !g_ptr_array_find((GPtrArray *)plan->keys, pivot->baseline, NULL))
        return FAIL_NULL(error, "--baseline: %s is not shown; add it to --rows, --cols, --x or --series",
                         pivot->baseline->name);
    choose_metrics(pivot);
    if (plan->also && pivot_find_metric(pivot, plan->also) == SIZE_MAX &&
        rows_measure(results->rows, plan->also))
        g_ptr_array_add(pivot->metrics, (Measure *)rows_measure(results->rows, plan->also));
    pivot->changes = g_new(Change, (size_t)results->cells->len * pivot->metrics->len);
    pivot->baselines = g_new0(Cell *, results->cells->len);
    hold_against_baseline(pivot, plan->keys);
    for (size_t rank = 0; pivot->baseline && pivot->baseline == plan->across &&
                          rank < (plan->panel ? plan->panel->levels->len : 1);
         rank++)
        FOR_EACH (char, level, pivot->baseline->levels)
            if (level != pivot->baseline_level)
                add_means(pivot, level, plan->panel, rank);
    gather_warnings(pivot);
    return g_steal_pointer(&pivot);
}

void pivot_free(Pivot *pivot) {
    g_ptr_array_unref(pivot->metrics);
    g_array_unref(pivot->means);
    g_ptr_array_unref(pivot->warnings);
    g_free(pivot->changes);
    g_free(pivot->baselines);
    g_free(pivot);
}

const GeometricMean *pivot_mean(const Pivot *pivot, const char *level, const char *panel, size_t metric) {
    for (size_t i = 0; i < pivot->means->len; i++) {
        const GeometricMean *mean = &g_array_index(pivot->means, GeometricMean, i);
        if (mean->metric == metric && g_strcmp0(mean->level, level) == 0 &&
            g_strcmp0(mean->panel, panel) == 0)
            return mean;
    }
    return NULL;
}

void pivot_count_runs(const Pivot *pivot, size_t *fewest, size_t *most) {
    *fewest = SIZE_MAX;
    *most = 0;
    for (size_t c = 0; c < pivot->results->cells->len; c++) {
        for (size_t m = 0; m < pivot->featured; m++) {
            const Aggregate *aggregate = pivot_change(pivot, c, m)->other;
            *fewest = aggregate ? MIN(*fewest, aggregate->estimate.n) : *fewest;
            *most = aggregate ? MAX(*most, aggregate->estimate.n) : *most;
        }
    }
}
