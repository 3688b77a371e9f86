#include "stats/experiment/pivot.h"

// Unless metrics are chosen: the primary metric, the program's own results, and how long it took.
static bool is_featured(const Results *results, const Row *row, const Measure *measure) {
    size_t primary = strlen(results->primary);
    return results->query->names->len || measure->is_value ||
           (strncmp(measure->name, results->primary, primary) == 0 && strchr("@", measure->name[primary])) ||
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
    pivot->named = pivot->metrics->len;
    const Measure *primary = rows_measure(results->rows, results->primary);
    if (primary && g_hash_table_add(listed, (char *)primary->name))
        g_ptr_array_add(pivot->metrics, (Measure *)primary);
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
    return g_hash_table_contains(pivot->references, cell);
}

static void add_metric(Pivot *pivot, const char *name) {
    const Measure *measure = name ? rows_measure(pivot->results->rows, name) : NULL;
    if (measure && pivot_find_metric(pivot, name) == SIZE_MAX)
        g_ptr_array_add(pivot->metrics, (Measure *)measure);
}

static void find_baselines(Pivot *pivot, const GPtrArray *keys) {
    g_autoptr(GHashTable) baselines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    FOR_EACH (Cell, cell, pivot->results->cells)
        if (pivot_is_baseline(pivot, cell))
            g_hash_table_insert(baselines, cell_key(cell, keys, pivot->baseline), cell);
    for (size_t c = 0; pivot->baseline && c < pivot_cell_count(pivot); c++) {
        Cell *cell = pivot_cell(pivot, c);
        g_autofree char *key = cell_key(cell, keys, pivot->baseline);
        Cell *baseline = g_hash_table_lookup(baselines, key);
        if (!baseline)
            g_ptr_array_add(alone, cell->title);
        pivot->baselines[c] = baseline == cell ? NULL : baseline;
    }
    if (alone->len)
        warnings_add(pivot->warnings, WARN_MISSING_CELL, "%u cell%s no baseline, and so no ratio, such as %s",
                     alone->len, alone->len == 1 ? " has" : "s have", (char *)alone->pdata[0]);
}

static void add_to_family(GPtrArray *family, const Pivot *pivot, Change *changes, size_t metric) {
    for (size_t c = 0; c < pivot_cell_count(pivot); c++)
        g_ptr_array_add(family, &changes[c * pivot->metrics->len + metric]);
}

// The metrics of --metric are one family, and any other is one by itself. Metrics that are only shown must
// not dilute a gate, so the gated ones are corrected last, and for each other alone.
static void adjust(const Pivot *pivot, Change *changes) {
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_autoptr(GPtrArray) gated = g_ptr_array_new();
    for (size_t m = 0; m < pivot->metrics->len; m++) {
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        add_to_family(m < pivot->named ? named : own, pivot, changes, m);
        changes_adjust(own);
        if (query_gates(pivot->results->query, pivot_metric(pivot, m)->name))
            add_to_family(gated, pivot, changes, m);
    }
    changes_adjust(named);
    changes_adjust(gated);
}

static bool keeps_odd(const Cell *cell) {
    return cell->odd_count && !cell->drops_odd;
}

static Change *compare_all(const Pivot *pivot, bool without_odd) {
    size_t width = pivot->metrics->len;
    Change *changes = g_new(Change, pivot_cell_count(pivot) * width);
    for (size_t c = 0; c < pivot_cell_count(pivot); c++) {
        for (size_t m = 0; m < width; m++) {
            Change *change = &changes[c * width + m];
            *change = (without_odd ? change_without_odd
                                   : change_between)(pivot->baselines[c], pivot_cell(pivot, c),
                                                     pivot_metric(pivot, m)->name, pivot->results->query);
            if (pivot_is_baseline(pivot, pivot_cell(pivot, c)) && change->other)
                change->contrast.ratio = 1;
        }
    }
    adjust(pivot, changes);
    return changes;
}

// By level of the baseline's factor: a table from each baseline cell to the Contrast against it.
static GHashTable *contrasts_by_level(const Pivot *pivot, size_t metric, const Factor *panel, size_t rank) {
    GHashTable *columns =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
    for (size_t c = 0; c < pivot_cell_count(pivot); c++) {
        const Cell *cell = pivot_cell(pivot, c);
        const char *level = levels_get(cell->levels, pivot->baseline->name);
        const Contrast *contrast = &pivot_change(pivot, c, metric)->contrast;
        if (!level || !pivot->baselines[c] || isnan(contrast->ratio) ||
            (panel && cell_rank(cell, panel) != rank))
            continue;
        GHashTable *column = g_hash_table_lookup(columns, level);
        if (!column)
            g_hash_table_insert(columns, (char *)level, column = g_hash_table_new(NULL, NULL));
        g_hash_table_insert(column, pivot->baselines[c], (Contrast *)contrast);
    }
    return columns;
}

// Means of different rows cannot be held against each other, so a row counts only if every column has it.
static GPtrArray *common_rows(Pivot *pivot, GHashTable *columns) {
    GPtrArray *rows = g_ptr_array_new();
    g_autoptr(GList) all = g_hash_table_get_values(columns);
    FOR_EACH (Cell, baseline, pivot->results->cells) {
        size_t having = 0;
        for (const GList *column = all; column; column = column->next)
            having += g_hash_table_contains(column->data, baseline) != 0;
        if (having == g_hash_table_size(columns))
            g_ptr_array_add(rows, baseline);
        else if (having)
            warnings_add(
                pivot->warnings, WARN_MISSING_CELL,
                "the geometric means leave out the row of %s, since not every level of %s has a ratio there",
                baseline->title, pivot->baseline->name);
    }
    return rows;
}

static void add_means(Pivot *pivot, size_t metric, const Factor *panel, size_t rank) {
    g_autoptr(GHashTable) columns = contrasts_by_level(pivot, metric, panel, rank);
    g_autoptr(GPtrArray) rows = common_rows(pivot, columns);
    g_autofree Contrast *contrasts = g_new(Contrast, rows->len);
    FOR_EACH (char, level, pivot->baseline->levels) {
        GHashTable *column = g_hash_table_lookup(columns, level);
        if (!column || rows->len == 0)
            continue;
        for (size_t i = 0; i < rows->len; i++)
            contrasts[i] = *(Contrast *)g_hash_table_lookup(column, rows->pdata[i]);
        GeometricMean mean = {.level = level,
                              .panel = panel ? panel->levels->pdata[rank] : NULL,
                              .metric = metric,
                              .n = rows->len,
                              .contrast = geometric_mean_of(contrasts, rows->len)};
        g_array_append_val(pivot->means, mean);
    }
}

static int compare_means(const void *a, const void *b, void *ranks) {
    size_t left = GPOINTER_TO_SIZE(g_hash_table_lookup(ranks, ((const GeometricMean *)a)->level));
    size_t right = GPOINTER_TO_SIZE(g_hash_table_lookup(ranks, ((const GeometricMean *)b)->level));
    return (left > right) - (left < right);
}

static void add_means_of_panel(Pivot *pivot, const Factor *panel, size_t rank) {
    guint first = pivot->means->len;
    for (size_t metric = 0; metric < pivot->listed; metric++)
        add_means(pivot, metric, panel, rank);
    if (pivot->means->len > first)
        g_qsort_with_data(&g_array_index(pivot->means, GeometricMean, first),
                          (int)(pivot->means->len - first), sizeof(GeometricMean), compare_means,
                          pivot->baseline->ranks);
}

static bool choose_baseline(Pivot *pivot, const PivotPlan *plan, GError **error) {
    const Results *results = pivot->results;
    if (plan->references) {
        const Cell *first = plan->references->pdata[0];
        guint index = 0;
        g_ptr_array_find(results->cells, first, &index);
        pivot->reference = index;
        pivot->baseline = plan->along;
        if (!plan->along)
            return true;
        pivot->baseline_level = levels_get(first->levels, plan->along->name);
        FOR_EACH (Cell, cell, plan->references)
            g_hash_table_add(pivot->references, cell);
        return true;
    }
    if (!plan->baseline)
        return !results->query->paired || FAIL(error, "--paired is for ratios; add --baseline FACTOR=LEVEL");
    Factor *factor = NULL;
    if (!results_baseline(results, plan->baseline, &factor, &pivot->baseline_level, error))
        return false;
    pivot->baseline = factor;
    FOR_EACH (Cell, cell, results->cells)
        if (g_strcmp0(levels_get(cell->levels, factor->name), pivot->baseline_level) == 0)
            g_hash_table_add(pivot->references, cell);
    if (!pivot->baseline->varies)
        return FAIL(error,
                    "--baseline: %s has only the level %s, so there is nothing to compare with it; name "
                    "a factor that varies",
                    pivot->baseline->name, pivot->baseline_level);
    return g_ptr_array_find((GPtrArray *)plan->keys, pivot->baseline, NULL) ||
           FAIL(error, "--baseline: %s is not shown; add it to --rows, --cols, --x or --series",
                pivot->baseline->name);
}

static void list_metrics(Pivot *pivot, const PivotPlan *plan) {
    const GPtrArray *gated = pivot->results->query->extra, *drawn = pivot->results->query->drawn;
    choose_metrics(pivot);
    pivot->shown = pivot->metrics->len;
    add_metric(pivot, plan->also);
    pivot->listed = pivot->metrics->len;
    for (size_t i = 0; gated && i < gated->len; i++)
        add_metric(pivot, gated->pdata[i]);
    for (size_t i = 0; drawn && i < drawn->len; i++)
        add_metric(pivot, drawn->pdata[i]);
    // The warnings look at it, whether it is shown or not.
    add_metric(pivot, "duration");
}

Pivot *pivot_new(const Results *results, const PivotPlan *plan, GError **error) {
    g_autoptr(Pivot) pivot = g_new(Pivot, 1);
    *pivot = (Pivot){.results = results,
                     .metrics = g_ptr_array_new(),
                     .references = g_hash_table_new(NULL, NULL),
                     .baselines = g_new0(Cell *, results->cells->len),
                     .means = g_array_new(false, false, sizeof(GeometricMean)),
                     .warnings = warnings_new()};
    if (!choose_baseline(pivot, plan, error))
        return NULL;
    list_metrics(pivot, plan);
    find_baselines(pivot, plan->keys);
    pivot->changes = compare_all(pivot, false);
    FOR_EACH (Cell, cell, results->cells)
        if (pivot->baseline && keeps_odd(cell) && !pivot->without_odd)
            pivot->without_odd = compare_all(pivot, true);
    bool has_means = pivot->baseline && pivot->baseline == plan->across;
    for (size_t rank = 0; has_means && rank < (plan->panel ? plan->panel->levels->len : 1); rank++)
        add_means_of_panel(pivot, plan->panel, rank);
    cautions_add(pivot, pivot->warnings);
    return g_steal_pointer(&pivot);
}

Pivot *pivot_of_cells(const Results *results, GError **error) {
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_autoptr(GPtrArray) references = array_of(results->cells->pdata[0]);
    return pivot_new(results, &(PivotPlan){.keys = keys, .references = references}, error);
}

const Change *pivot_find_change(const Pivot *pivot, size_t cell, const char *metric) {
    size_t index = pivot_find_metric(pivot, metric);
    const Change *change = index == SIZE_MAX ? NULL : pivot_change(pivot, cell, index);
    return change && change->baseline && change->other ? change : NULL;
}

const Change *pivot_without_odd(const Pivot *pivot, const Change *change) {
    size_t index = (size_t)(change - pivot->changes), cell = index / pivot->metrics->len;
    const Cell *baseline = pivot->baselines[cell];
    return baseline && (keeps_odd(baseline) || keeps_odd(pivot_cell(pivot, cell)))
               ? &pivot->without_odd[index]
               : NULL;
}

bool pivot_has_pairs(const Pivot *pivot) {
    for (size_t i = 0; i < pivot_cell_count(pivot) * pivot->metrics->len; i++)
        if (pivot->changes[i].paired)
            return true;
    return false;
}

void pivot_free(Pivot *pivot) {
    g_ptr_array_unref(pivot->metrics);
    g_array_unref(pivot->means);
    g_ptr_array_unref(pivot->warnings);
    g_hash_table_unref(pivot->references);
    g_free(pivot->changes);
    g_free(pivot->without_odd);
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
