#include "cli/present/findings.h"

#include "cli/present/digits.h"
#include "cli/present/json.h"
#include "cli/present/verdict.h"
#include "ingest/base/text.h"

#define MOST_MOVES_TOLD 4

typedef enum { SHOW_MEAN, SHOW_RATIO, SHOW_RUNS, SHOW_BOTTLENECK } Shown;

// One column of figures.
typedef struct {
    Shown shown;
    size_t metric, rank; // `rank` is of the level across
    Prefix prefix;
    int decimals; // the most that a cell has
} Slot;

typedef struct {
    const Pivot *pivot;
    const GPtrArray *rows;
    const Factor *across;
    size_t width;   // levels across, and one more if some cells have none
    GArray *places; // per row and level across: the cell's index, or -1
    GArray *slots, *columns;
    GStringChunk *texts;
    bool odd;
} Layout;

static const char *label(const Layout *layout, const char *text) {
    return query_label(layout->pivot->results->query, text);
}

static Cell *cell_at(const Layout *layout, long index) {
    return layout->pivot->results->cells->pdata[index];
}

static int compare_rows(const void *a, const void *b, void *data) {
    const Layout *layout = data;
    const Cell *left = cell_at(layout, *(const long *)a), *right = cell_at(layout, *(const long *)b);
    FOR_EACH (Factor, factor, layout->rows)
        if (cell_rank(left, factor) != cell_rank(right, factor))
            return cell_rank(left, factor) < cell_rank(right, factor) ? -1 : 1;
    return 0;
}

static void place_cells(Layout *layout) {
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(long));
    layout->width = 1;
    for (long c = 0; c < layout->pivot->results->cells->len; c++) {
        g_array_append_val(order, c);
        layout->width =
            MAX(layout->width, layout->across ? cell_rank(cell_at(layout, c), layout->across) + 1 : 1);
    }
    g_array_sort_with_data(order, compare_rows, layout);
    for (size_t i = 0; i < order->len; i++) {
        const long *index = &g_array_index(order, long, i);
        for (size_t rank = 0; (i == 0 || compare_rows(index - 1, index, layout)) && rank < layout->width;
             rank++)
            g_array_append_val(layout->places, ((long){-1}));
        size_t rank = layout->across ? cell_rank(cell_at(layout, *index), layout->across) : 0;
        g_array_index(layout->places, long, layout->places->len - layout->width + rank) = *index;
    }
}

static const Change *change_at(const Layout *layout, size_t row, const Slot *slot) {
    long index = g_array_index(layout->places, long, row * layout->width + slot->rank);
    const Change *change = index < 0 ? NULL : pivot_change(layout->pivot, (size_t)index, slot->metric);
    return change && change->other ? change : NULL;
}

static const char *level_across(const Layout *layout, size_t rank) {
    return layout->across && rank < layout->across->levels->len ? layout->across->levels->pdata[rank] : NULL;
}

// Takes `heading`. It stands over a column for each level across, or else is one column's own.
static void add_columns(Layout *layout, Slot slot, char *heading) {
    const Pivot *pivot = layout->pivot;
    const char *kept = g_string_chunk_insert(layout->texts, heading);
    g_free(heading);
    for (slot.rank = 0; slot.rank < layout->width; slot.rank++) {
        const char *level = level_across(layout, slot.rank);
        if (slot.shown == SHOW_RATIO && layout->across == pivot->baseline && level == pivot->baseline_level)
            continue;
        slot.decimals = 0;
        for (size_t row = 0; row < layout->places->len / layout->width; row++) {
            const Change *change = change_at(layout, row, &slot);
            const Estimate *estimate = change ? &change->other->estimate : NULL;
            if (estimate)
                slot.decimals = MAX(
                    slot.decimals, fitting_decimals(estimate->mean / slot.prefix.divisor,
                                                    (estimate->high - estimate->mean) / slot.prefix.divisor));
        }
        g_array_append_val(layout->slots, slot);
        Column column = {.name = kept, .numeric = true};
        if (slot.shown == SHOW_BOTTLENECK)
            column = (Column){.name = kept, .audience = FOR_SCREENS};
        if (layout->across) {
            column.over = kept;
            column.name = level ? label(layout, level) : "–";
        }
        g_array_append_val(layout->columns, column);
    }
}

static void plan_metric(Layout *layout, size_t metric) {
    const Pivot *pivot = layout->pivot;
    const Measure *measure = pivot_metric(pivot, metric);
    size_t count = pivot->results->cells->len;
    g_autofree double *means = g_new(double, count);
    for (size_t c = 0; c < count; c++)
        means[c] = pivot_change(pivot, c, metric)->other
                       ? fabs(pivot_change(pivot, c, metric)->other->estimate.mean)
                       : NAN;
    Prefix prefix = column_prefix(means, count, measure->unit);
    add_columns(layout, (Slot){SHOW_MEAN, metric, .prefix = prefix}, column_heading(measure->label, &prefix));
    if (!pivot->baseline || metric >= pivot->featured)
        return;
    const char *baseline = label(layout, pivot->baseline_level);
    g_autofree char *against =
        pivot->baseline->numeric ? g_strdup_printf("%s = %s", label(layout, pivot->baseline->name), baseline)
                                 : g_strdup(baseline);
    add_columns(layout, (Slot){SHOW_RATIO, metric, .prefix = prefix},
                pivot->featured > 1 ? g_strdup_printf("%s, ratio to %s", measure->label, against)
                                    : g_strconcat("Ratio to ", against, NULL));
}

static void add_figure(Layout *layout, Table *table, size_t row, const Slot *slot) {
    const Change *change = change_at(layout, row, slot);
    long index = g_array_index(layout->places, long, row * layout->width + slot->rank);
    if (slot->shown == SHOW_BOTTLENECK) {
        table_text(table, index < 0 ? "" : consensus_label(cell_at(layout, index)).text);
    } else if (!change) {
        table_number(table, NAN, (Phrase){""});
    } else if (slot->shown == SHOW_RUNS) {
        table_count(table, change->other->estimate.n);
    } else if (slot->shown == SHOW_RATIO) {
        table_number(table, change->contrast.ratio,
                     ratio_with_interval(&change->contrast, change_is_significant(change)));
    } else {
        const Cell *cell = cell_at(layout, index);
        bool odd = cell->odd_count && !cell->drops_odd && slot->metric == 0;
        layout->odd |= odd;
        const Estimate *estimate = &change->other->estimate;
        bool median = layout->pivot->results->query->median;
        Phrase text = median ? median_with_quartiles(estimate, &slot->prefix)
                             : mean_with_interval(estimate, &slot->prefix, slot->decimals);
        table_number(table, estimate_centre(estimate, median), phrase("%s%s", odd ? "†" : "", text.text));
    }
}

static void add_row(Layout *layout, Table *table, size_t row) {
    const long *places = &g_array_index(layout->places, long, row * layout->width);
    while (*places < 0)
        places++;
    FOR_EACH (Factor, factor, layout->rows) {
        const char *level = levels_get(cell_at(layout, *places)->levels, factor->name);
        table_text(table, level ? label(layout, level) : "–");
    }
    for (size_t i = 0; i < layout->slots->len; i++) {
        const Slot *slot = &g_array_index(layout->slots, Slot, i);
        long index = g_array_index(layout->places, long, row * layout->width + slot->rank);
        add_figure(layout, table, row, slot);
        if (index >= 0)
            table_own_entry(table, (size_t)index);
    }
}

static void add_means(const Layout *layout, Table *table) {
    const GArray *means = layout->pivot->means;
    size_t count = g_array_index(means, GeometricMean, 0).n;
    for (size_t i = 0; i < means->len; i++)
        if (g_array_index(means, GeometricMean, i).metric < layout->pivot->featured &&
            g_array_index(means, GeometricMean, i).n != count)
            count = 0;
    for (size_t i = 0; i < layout->rows->len; i++)
        table_text(table, i ? "" : count ? phrase("Geometric mean of %zu", count).text : "Geometric mean");
    for (size_t i = 0; i < layout->slots->len; i++) {
        const Slot *slot = &g_array_index(layout->slots, Slot, i);
        const GeometricMean *mean =
            slot->shown == SHOW_RATIO
                ? pivot_mean(layout->pivot, level_across(layout, slot->rank), NULL, slot->metric)
                : NULL;
        if (mean)
            table_number(table, mean->contrast.ratio,
                         phrase("%s%s", ratio_with_interval(&mean->contrast, false).text,
                                count ? "" : phrase(" of %zu", mean->n).text));
        else
            table_text(table, "");
    }
    table->closing_rows = 1;
}

static void write_key(const Layout *layout, Table *table, size_t fewest, size_t most) {
    g_autoptr(GString) key = g_string_new("");
    if (most < 2)
        g_string_append(key, "Each figure is of one run, so there are no intervals.");
    else
        g_string_printf(key, "%s, of n = %s runs.",
                        layout->pivot->results->query->median ? "Medians with their quartiles"
                                                              : "Means ± their 95% t intervals",
                        fewest == most ? phrase("%zu", most).text : phrase("%zu to %zu", fewest, most).text);
    if (layout->pivot->baseline && most >= 2)
        g_string_append_printf(key,
                               " Ratios are of geometric means, with unadjusted 95%% intervals; * marks p < "
                               "0.05 (%s test on logarithms, with Holm's correction over %s).",
                               pivot_has_pairs(layout->pivot) ? "a paired t" : "Welch's",
                               layout->pivot->results->query->names->len > 1 ? "all cells and metrics"
                                                                             : "a metric's cells");
    if (layout->odd)
        g_string_append(key, " † An odd run is included.");
    if (warnings_have(layout->pivot->warnings, WARN_DROPPED_ODD))
        g_string_append(key, " Odd runs are left out.");
    table_set_key(table, key->str);
}

static void lay_out_for_people(Document *document, const Pivot *pivot, const GPtrArray *rows,
                               const Factor *across) {
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(long));
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(Slot));
    g_autoptr(GArray) columns = g_array_new(true, false, sizeof(Column));
    g_autoptr(GStringChunk) texts = g_string_chunk_new(256);
    Layout layout = {pivot, rows, across, 1, places, slots, columns, texts};
    size_t fewest = 0, most = 0;
    pivot_count_runs(pivot, &fewest, &most);
    place_cells(&layout);
    FOR_EACH (Factor, factor, rows)
        g_array_append_val(columns, ((Column){label(&layout, factor->name), factor->numeric}));
    for (size_t metric = 0; metric < pivot->featured; metric++)
        plan_metric(&layout, metric);
    const GPtrArray *asides = pivot->baseline && across ? NULL : pivot->results->query->asides;
    for (size_t i = 0; asides && i < asides->len; i++)
        if (pivot_find_metric(pivot, asides->pdata[i]) != SIZE_MAX &&
            pivot_find_metric(pivot, asides->pdata[i]) >= pivot->featured)
            plan_metric(&layout, pivot_find_metric(pivot, asides->pdata[i]));
    if (fewest < most)
        add_columns(&layout, (Slot){SHOW_RUNS, .prefix.divisor = 1}, g_strdup("Runs"));
    add_columns(&layout, (Slot){SHOW_BOTTLENECK, .prefix.divisor = 1}, g_strdup("Bottleneck"));
    Table *table = document_table(document, "cells", &g_array_index(columns, Column, 0));
    table->audience = FOR_PEOPLE;
    for (size_t row = 0; row < places->len / layout.width; row++)
        add_row(&layout, table, row);
    if (pivot->means->len && places->len > layout.width)
        add_means(&layout, table);
    write_key(&layout, table, fewest, most);
}

static Table *tidy_table(Document *document, const char *name, const GPtrArray *factors,
                         const char *const *figures) {
    g_autoptr(GArray) columns = g_array_new(true, false, sizeof(Column));
    FOR_EACH (Factor, factor, factors) {
        g_autofree char *apart = g_strconcat("factor.", factor->name, NULL);
        g_array_append_val(
            columns, ((Column){g_strv_contains(figures, factor->name) ? text_intern(apart) : factor->name}));
    }
    for (; *figures; figures++)
        g_array_append_val(columns, ((Column){*figures}));
    Table *table = document_table(document, name, &g_array_index(columns, Column, 0));
    table->audience = FOR_PROGRAMS;
    return table;
}

static void add_numbers(Table *table, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        table_quantity(table, numbers[i], "1");
}

static void lay_out_for_programs(Document *document, const Pivot *pivot) {
    const Results *results = pivot->results;
    Table *table = tidy_table(document, "cells", results->factors,
                              (const char *[]){"metric", "unit", "n", "mean", "sd", "median", "ci95_low",
                                               "ci95_high", "ratio", "ratio_low", "ratio_high", "p",
                                               "p_adjusted", "quartile_low", "quartile_high", NULL});
    for (size_t i = 0; i < (size_t)results->cells->len * pivot->metrics->len; i++) {
        const Change *change = &pivot->changes[i];
        if (!change->other || i % pivot->metrics->len >= pivot->listed)
            continue;
        const Estimate *estimate = &change->other->estimate;
        FOR_EACH (Factor, factor, results->factors)
            table_text(table, levels_get(((Cell *)results->cells->pdata[i / pivot->metrics->len])->levels,
                                         factor->name));
        table_text(table, change->other->name);
        table_text(table, base_unit(change->other->unit));
        double numbers[] = {(double)estimate->n,    estimate->mean,       estimate->sd,
                            estimate->median,       estimate->low,        estimate->high,
                            change->contrast.ratio, change->contrast.low, change->contrast.high,
                            change->contrast.p,     change->p_adjusted,   estimate->quartiles[0],
                            estimate->quartiles[1]};
        add_numbers(table, numbers, G_N_ELEMENTS(numbers));
    }
    if (pivot->means->len == 0)
        return;
    g_autoptr(GPtrArray) baseline = array_of(pivot->baseline);
    table = tidy_table(document, "geomeans", baseline,
                       (const char *[]){"metric", "n", "ratio", "ratio_low", "ratio_high", NULL});
    for (size_t i = 0; i < pivot->means->len; i++) {
        const GeometricMean *mean = &g_array_index(pivot->means, GeometricMean, i);
        table_text(table, mean->level);
        table_text(table, pivot_metric(pivot, mean->metric)->name);
        table_count(table, mean->n);
        add_numbers(table, (double[]){mean->contrast.ratio, mean->contrast.low, mean->contrast.high}, 3);
    }
}

static void lay_out_moves(Document *document, const Pivot *pivot) {
    const GPtrArray *cells = pivot->results->cells;
    size_t moves = 0;
    bool guesses = false;
    for (size_t c = 0; c < cells->len; c++) {
        guesses |= consensus_of(cells->pdata[c]).verdict.ground == BY_CLUES;
        g_autofree char *move =
            pivot->baselines[c] ? move_sentence(pivot->baselines[c], cells->pdata[c]) : NULL;
        if (move && ++moves <= MOST_MOVES_TOLD)
            document_add(document, ELEMENT_ITEM, TONE_PLAIN, "%s", move);
    }
    if (moves > MOST_MOVES_TOLD)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN, "It differs from the baseline's in %zu more cell%s.",
                     moves - MOST_MOVES_TOLD, plural(moves - MOST_MOVES_TOLD));
    if (guesses)
        document_add(document, ELEMENT_ITEM, TONE_PLAIN,
                     "A bottleneck with a ? is a guess from IPC and counts of misses; 'bwlens summary' gives "
                     "the evidence.");
}

void lay_out_pivot(Document *document, const Pivot *pivot, const GPtrArray *keys, const Factor *across) {
    g_autoptr(GPtrArray) rows = array_slice(keys, 0, keys->len - (across != NULL));
    lay_out_for_people(document, pivot, rows, across);
    lay_out_moves(document, pivot);
    lay_out_for_programs(document, pivot);
}
