#include "plot/mapping/long_table.h"

#include "ingest/base/text.h"

#include <gsl/gsl_sort_double.h>

LongTable long_table_new(Study *study, Drawing *drawing) {
    return (LongTable){.study = study,
                       .drawing = drawing,
                       .x = channel_new(),
                       .series = channel_new(),
                       .x_metric = SIZE_MAX,
                       .loose = g_ptr_array_new(),
                       .metrics = g_array_new(false, false, sizeof(size_t)),
                       .scales = g_array_new(false, false, sizeof(Scale)),
                       .entries = g_array_new(false, false, sizeof(Entry)),
                       .median = study->plan.query.median};
}

void long_table_clear(LongTable *table) {
    channel_clear(&table->x);
    channel_clear(&table->series);
    g_ptr_array_unref(table->loose);
    g_array_unref(table->metrics);
    g_array_unref(table->scales);
    g_array_unref(table->entries);
}

static Factor *likely_x(const Results *results, Placing placing, const GPtrArray *keys) {
    FOR_EACH (Factor, factor, results->factors)
        if (placing == PLACE_ALONG_NUMBERS && factor->numeric && factor->varies &&
            !g_ptr_array_find((GPtrArray *)keys, factor, NULL))
            return factor;
    return placing == PLACE_AS_POINTS ? NULL : results_next_varying(results, keys);
}

static bool choose_x(LongTable *table, const char *name, Placing placing, GPtrArray *keys, GError **error) {
    const Results *results = table->study->results;
    Channel *x = &table->x;
    if (!channel_read(x, results, "--x", name, error))
        return false;
    Factor *likely = name ? NULL : likely_x(results, placing, keys);
    if (likely)
        g_ptr_array_add(x->factors, likely);
    // One group of bars needs no axis.
    bool may_lack = placing == PLACE_ALONG_NAMES && channel_is_used(&table->series);
    if (!channel_is_used(x) && !may_lack)
        return FAIL(error, "the figure needs an x axis; name a %s with --x",
                    placing == PLACE_AS_POINTS ? "metric" : "factor");
    if (g_ptr_array_find(x->factors, table->drawing->panel, NULL) &&
        !g_ptr_array_find(table->series.factors, table->drawing->panel, NULL))
        return FAIL(error, "%s is given to both --x and --panel; give it to only one",
                    table->drawing->panel->name);
    if (table->drawing->figure->style.log_x && !(channel_factor(x) && channel_factor(x)->numeric))
        return FAIL(error, "--logx: the levels of %s are no numbers; leave it out",
                    channel_name(x, table->drawing->figure, results->query));
    g_ptr_array_extend(keys, x->factors, NULL, NULL);
    return true;
}

bool long_table_map(LongTable *table, const Mapping *mapping, const char *series_flag, Placing placing,
                    GError **error) {
    const Results *results = table->study->results;
    Drawing *drawing = table->drawing;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    if (!channel_read(&table->series, results, series_flag, mapping->series, error))
        return false;
    g_ptr_array_extend(keys, table->series.factors, NULL, NULL);
    if (drawing->panel)
        g_ptr_array_add(keys, (Factor *)drawing->panel);
    bool along_metric =
        mapping->x && !results_find_factor(results, mapping->x) && rows_measure(results->rows, mapping->x);
    if (along_metric && placing == PLACE_ALONG_NAMES)
        return FAIL(error, "--x %s is a metric, and bars stand over a factor; use 'plot scatter'",
                    mapping->x);
    if (!along_metric && !choose_x(table, mapping->x, placing, keys, error))
        return false;
    // A line over a metric runs through the levels of the one factor that is left.
    size_t most_loose = placing == PLACE_AS_POINTS ? SIZE_MAX : along_metric;
    FOR_EACH (Factor, factor, results->factors)
        if (factor->varies && table->loose->len < most_loose && !g_ptr_array_find(keys, factor, NULL))
            g_ptr_array_add(table->loose, factor);
    g_ptr_array_extend(keys, table->loose, NULL, NULL);
    const Factor *series = channel_factor(&table->series);
    PivotPlan plan = {.keys = keys,
                      .across = series != channel_factor(&table->x) ? series : NULL,
                      .panel = drawing->panel,
                      .baseline = mapping->baseline,
                      .also = along_metric ? mapping->x : NULL};
    if (!results_check_apart(results, keys, "give it to --series or --panel (--rows, in a table)", error))
        return false;
    if (!(table->pivot = drawing->pivot = pivot_new(results, &plan, error)))
        return false;
    drawing->warnings = g_ptr_array_ref(table->pivot->warnings);
    // All its ratios are 1.
    if (drawing->panel && drawing->panel == table->pivot->baseline && drawing->facets->len > 1)
        g_ptr_array_remove(drawing->facets, (char *)table->pivot->baseline_level);
    table->x_metric = along_metric ? pivot_find_metric(table->pivot, mapping->x) : SIZE_MAX;
    return true;
}

void long_table_adopt(LongTable *table, const Pivot *pivot, const Factor *x) {
    table->pivot = pivot;
    if (!table->drawing->warnings)
        table->drawing->warnings = g_ptr_array_ref(pivot->warnings);
    if (x)
        g_ptr_array_add(table->x.factors, (Factor *)x);
}

Scale *long_table_add_metric(LongTable *table, size_t metric) {
    const Measure *measure = pivot_metric(table->pivot, metric);
    Scale tier = {.label = axis_name(table->drawing->figure, &table->study->plan.query, measure->label),
                  .unit = measure->unit};
    g_array_append_val(table->metrics, metric);
    g_array_append_val(table->scales, tier);
    return &g_array_index(table->scales, Scale, table->scales->len - 1);
}

bool long_table_choose_metrics(LongTable *table, const Mapping *mapping, GError **error) {
    const Pivot *pivot = table->pivot;
    bool chosen = pivot->results->query->names->len > 0;
    for (size_t m = 0; m < (mapping->metric ? pivot->listed : pivot->featured); m++) {
        const char *name = pivot_metric(pivot, m)->name;
        bool on_right = mapping->right && m == pivot_find_metric(pivot, mapping->right);
        bool hidden = is_hidden(&table->drawing->figure->style, pivot->results->query, NULL, name);
        bool wanted = m != table->x_metric && !on_right && !hidden &&
                      (chosen || table->metrics->len == 0 || strchr(name, '@'));
        if (mapping->metric ? g_str_equal(name, mapping->metric) : wanted)
            long_table_add_metric(table, m)->ratios = pivot->baseline != NULL;
    }
    if (table->metrics->len == 0)
        return FAIL(error, "the figure needs a y axis; choose a --metric other than that of --x or --right");
    if (!mapping->right)
        return true;
    if (table->x.by_metric || table->series.by_metric)
        return FAIL(
            error,
            "--right cannot be used where metric is given to --x, --series or --stack; use --panel metric");
    long_table_add_metric(table, pivot_find_metric(pivot, mapping->right))->on_right = true;
    return true;
}

static bool differ_in_size(const LongTable *table) {
    const Scale *first = &g_array_index(table->scales, Scale, 0);
    double least = INFINITY, most = 0;
    for (size_t slot = 0; slot < table->metrics->len; slot++) {
        double highest = 0;
        if (first->ratios || !g_str_equal(first[slot].unit, first->unit))
            return false;
        for (size_t c = 0; c < pivot_cell_count(table->pivot); c++) {
            const Aggregate *own =
                pivot_change(table->pivot, c, g_array_index(table->metrics, size_t, slot))->other;
            highest = fmax(highest, own ? fabs(own->estimate.mean) : 0);
        }
        least = highest > 0 ? fmin(least, highest) : least;
        most = fmax(most, highest);
    }
    return !table->drawing->figure->style.log_y && most > UNLIKE_SIZES * least;
}

static bool unite_tiers(LongTable *table, GError **error) {
    Scale *first = &g_array_index(table->scales, Scale, 0);
    for (size_t i = 1; i < table->scales->len; i++)
        if (!first->ratios && !g_str_equal(first[i].unit, first->unit))
            return FAIL(error,
                        "%s and %s have different units, and so cannot share an axis; use --panel metric",
                        first->label, first[i].label);
    if (table->scales->len > 1)
        first->label = shared_quantity(first->unit);
    g_array_set_size(table->scales, 1);
    return true;
}

static Datum datum_for(const LongTable *table, const Entry *entry) {
    const Scale *tier = &g_array_index(table->scales, Scale, entry->tier);
    const Change *change = entry_change(table, entry);
    Contrast contrast = tier->inverted ? contrast_inverted(change->contrast) : change->contrast;
    Datum datum = tier->ratios ? datum_of_ratio(NAN, &contrast) : datum_of(NAN, change->other, table->median);
    datum.cell = entry->cell + 1;
    datum.is_baseline =
        tier->ratios && pivot_is_baseline(table->pivot, pivot_cell(table->pivot, entry->cell));
    if (table->x_metric != SIZE_MAX) {
        Datum along =
            datum_of(NAN, pivot_change(table->pivot, entry->cell, table->x_metric)->other, table->median);
        datum.x = along.y;
        datum.x_low = along.low;
        datum.x_high = along.high;
        datum.run_count = 0;
    }
    g_autoptr(GString) name = g_string_new("");
    FOR_EACH (Factor, factor, table->loose) {
        const char *level = levels_get(pivot_cell(table->pivot, entry->cell)->levels, factor->name);
        if (level)
            text_list_add(name, ", ", query_label(&table->study->plan.query, level));
    }
    datum.name = name->len ? figure_text(table->drawing->figure, "%s", name->str) : NULL;
    return datum;
}

bool long_table_fill(LongTable *table, GError **error) {
    Figure *figure = table->drawing->figure;
    if (table->series.by_metric && !table->stacks && differ_in_size(table)) {
        table->series.by_metric = false;
        warnings_add(
            figure->scene->warnings, WARN_FIGURE_ROOM,
            "the metrics differ too much in size to share an axis, so each has its own panel; --logy puts "
            "them on one, and --right one of them at the right");
    }
    bool united = table->x.by_metric || table->series.by_metric;
    if (united && !unite_tiers(table, error))
        return false;
    channel_fill(&table->x, figure, table->pivot, table->metrics);
    channel_fill(&table->series, figure, table->pivot, table->metrics);
    for (size_t slot = 0; slot < table->metrics->len; slot++) {
        for (size_t c = 0; c < pivot_cell_count(table->pivot); c++) {
            Entry entry = {.cell = c, .slot = slot, .tier = united ? 0 : slot};
            const Levels *levels = pivot_cell(table->pivot, c)->levels;
            bool has_level = !table->drawing->panel || levels_get(levels, table->drawing->panel->name);
            entry.facet = has_level ? (size_t)facet_of(table->drawing, levels) : NO_PLACE;
            entry.datum = datum_for(table, &entry);
            const char *name = pivot_metric(table->pivot, g_array_index(table->metrics, size_t, slot))->name;
            if (cell_is_too_brief(pivot_cell(table->pivot, c), name)) {
                entry.datum = datum_at(NAN, NAN);
                entry.datum.cell = c + 1;
                warnings_add(figure->scene->warnings, WARN_MISSING_CELL,
                             "the figure leaves out the counts of regions that are too short to measure");
            }
            g_array_append_val(table->entries, entry);
        }
    }
    return table->x.titles->len && table->series.titles->len
               ? true
               : FAIL(error, "no run that is not hidden has a level of every factor that is to be shown; "
                             "leave one out");
}

void long_table_sort(LongTable *table, bool by_sum) {
    size_t count = table->x.titles->len;
    g_autofree double *sizes = g_new0(double, count);
    g_autofree double *entries = g_new0(double, count);
    g_autofree size_t *order = g_new(size_t, count);
    g_autofree size_t *moves = g_new0(size_t, count);
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        if (entry->tier > 0 || !entry_has_place(table, entry) || isnan(entry->datum.y))
            continue;
        sizes[entry_x(table, entry)] -= entry->datum.y;
        entries[entry_x(table, entry)]++;
    }
    for (size_t place = 0; place < count; place++)
        sizes[place] = entries[place] == 0 ? INFINITY : sizes[place] / (by_sum ? 1 : entries[place]);
    gsl_sort_index(order, sizes, 1, count);
    for (size_t place = 0; place < count; place++)
        moves[order[place]] = place;
    channel_rearrange(&table->x, moves, count, table->metrics->len);
}

const char *long_table_reading(const LongTable *table, const Datum *datum, const Axis *axis) {
    // A ratio is one of geometric means, with or without --median.
    bool quartiles = table->median && !table->pivot->baseline;
    const char *title = pivot_cell(table->pivot, datum->cell - 1)->title;
    g_autoptr(GString) text = g_string_new(title);
    g_string_append_printf(text, "%s%s %s", *title ? ": " : "", axis->quantity,
                           quantity(datum->y - datum->base, axis->unit).text);
    if (datum->high > datum->low)
        g_string_append_printf(text, " (%s %s)", quartiles ? "quartiles" : "95% interval",
                               quantity_range(datum->low, datum->high, axis->unit).text);
    if (table->x_metric != SIZE_MAX) {
        Cell *cell = pivot_cell(table->pivot, datum->cell - 1);
        const Measure *along = pivot_metric(table->pivot, table->x_metric);
        double of_roof = g_str_equal(along->name, "intensity") ? cell_estimate(cell, "roof_share").mean : NAN;
        g_string_append_printf(text, "; %s %s", along->label, quantity(datum->x, along->unit).text);
        if (!isnan(of_roof))
            g_string_append_printf(text, "; %s of its roof", quantity(of_roof, "%").text);
    }
    return figure_text(table->drawing->figure, "%s", text->str);
}
