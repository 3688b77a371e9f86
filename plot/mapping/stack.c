#include "plot/mapping/cells.h"

#include <gsl/gsl_sort_double.h>

#include "ingest/base/text.h"

// So many differ in both shade and hatching, in grey too.
#define MOST_PARTS 7

const Marks stacked_marks = {.noun = "part",
                             .arrangement = ARRANGE_STACKS,
                             .swatch = SWATCH_AREA,
                             .ink = ink_for_bars,
                             .draw = trace_draw_bars};

static bool counts(const LongTable *table, const Entry *entry) {
    return entry_has_place(table, entry) && !isnan(entry->datum.y);
}

static size_t bar_of(const LongTable *table, const Entry *entry) {
    return (entry->tier * facet_count(table->drawing) + entry->facet) * table->x.titles->len +
           entry_x(table, entry);
}

static bool lie_at_one_x(const LongTable *table, const Entry *one, const Entry *other) {
    FOR_EACH (Factor, factor, table->x.factors)
        if (g_strcmp0(levels_get(pivot_cell(table->pivot, one->cell)->levels, factor->name),
                      levels_get(pivot_cell(table->pivot, other->cell)->levels, factor->name)) != 0)
            return false;
    return one->slot == other->slot && one->facet == other->facet;
}

// The bar whose whole it is a part of, or NO_PLACE. A hidden part still is one, so the others keep their
// size.
static size_t whole_of(const LongTable *table, const Entry *entry) {
    if (counts(table, entry))
        return bar_of(table, entry);
    const Levels *levels = pivot_cell(table->pivot, entry->cell)->levels;
    if (isnan(entry->datum.y) ||
        !levels_are_hidden(&table->drawing->figure->style, &table->study->plan.query, levels))
        return NO_PLACE;
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *other = long_table_entry(table, i);
        if (counts(table, other) && lie_at_one_x(table, entry, other))
            return bar_of(table, other);
    }
    return NO_PLACE;
}

// Keeps the parts with the largest shares, in their order.
static void gather_small_parts(LongTable *table, const double *totals) {
    size_t count = table->series.titles->len;
    g_autofree double *shares = g_new0(double, count);
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        if (counts(table, entry) && entry->datum.y > 0)
            shares[entry_series(table, entry)] += entry->datum.y / totals[bar_of(table, entry)];
    }
    size_t largest[MOST_PARTS - 1];
    g_autofree size_t *moves = g_new(size_t, count);
    gsl_sort_largest_index(largest, G_N_ELEMENTS(largest), shares, 1, count);
    for (size_t part = 0, next = 0; part < count; part++) {
        bool kept = false;
        for (size_t i = 0; i < G_N_ELEMENTS(largest); i++)
            kept |= largest[i] == part;
        moves[part] = kept ? next++ : MOST_PARTS - 1;
    }
    channel_rearrange(&table->series, moves, MOST_PARTS, table->metrics->len);
    table->series.titles->pdata[MOST_PARTS - 1] =
        (char *)figure_text(table->drawing->figure, "other (%zu)", count - G_N_ELEMENTS(largest));
    // Those that are left must differ, whatever colours they have among all.
    for (size_t part = 0; part < MOST_PARTS; part++) {
        Key *key = &g_array_index(table->series.keys, Key, part);
        if (part == MOST_PARTS - 1)
            *key = key_named(table->series.titles->pdata[part], "other");
        key->hue = part;
        key->shade = NAN;
    }
}

// The first entry of a part in a bar stands for all that were gathered into it.
static void pile_up(LongTable *table, const double *totals, size_t bars, bool as_shares) {
    size_t parts = table->series.titles->len;
    g_autofree double *sizes = g_new0(double, bars *parts);
    g_autofree bool *drawn = g_new0(bool, bars *parts);
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        double whole = counts(table, entry) && as_shares ? totals[bar_of(table, entry)] : 1;
        if (counts(table, entry) && whole > 0)
            sizes[bar_of(table, entry) * parts + entry_series(table, entry)] += entry->datum.y / whole;
    }
    for (size_t i = 0; i < table->entries->len; i++) {
        Entry *entry = long_table_entry(table, i);
        if (!counts(table, entry))
            continue;
        size_t first = bar_of(table, entry) * parts, own = first + entry_series(table, entry);
        double base = 0;
        for (size_t below = first; below < own; below++)
            base += sizes[below];
        entry->datum = datum_at(NAN, base + (drawn[own] ? 0 : sizes[own]));
        entry->datum.base = base;
        entry->datum.cell = entry->cell + 1;
        drawn[own] = true;
    }
}

static double seconds_of(const LongTable *table, const Entry *entry) {
    return cell_estimate(pivot_cell(table->pivot, entry->cell), "duration").mean;
}

static bool is_rate(const LongTable *table, const Entry *entry) {
    const Measure *measure =
        rows_measure(table->pivot->results->rows, entry_change(table, entry)->other->name);
    return !measure->amount && !measure->per_run;
}

// The IPC of two regions together is no mean of theirs by time.
static bool averages_over_time(const Aggregate *aggregate) {
    return unit_parse(aggregate->unit).kind == KIND_RATE ||
           text_is_one_of(aggregate->name, "cpu|cpu.busy|utilisation");
}

// Regions and phases run in turn, so their rates do not add up. Each adds its part of the mean over them all.
static bool weigh_by_time(LongTable *table, size_t bars, GError **error) {
    const Factor *factor = channel_factor(&table->series);
    if (!factor || !text_is_one_of(factor->name, FACTOR_REGION "|" FACTOR_PHASE))
        return true;
    g_autofree double *seconds = g_new0(double, bars);
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        size_t bar = whole_of(table, entry);
        if (bar != NO_PLACE)
            seconds[bar] += seconds_of(table, entry);
    }
    for (size_t i = 0; i < table->entries->len; i++) {
        Entry *entry = long_table_entry(table, i);
        size_t bar = whole_of(table, entry);
        if (bar == NO_PLACE || !is_rate(table, entry) || !(seconds[bar] > 0))
            continue;
        const Aggregate *aggregate = entry_change(table, entry)->other;
        if (!averages_over_time(aggregate))
            return FAIL(error, "%s is a ratio, whose parts do not add up to a whole; use --series %s",
                        aggregate->name, factor->name);
        entry->datum.y *= seconds_of(table, entry) / seconds[bar];
        table->weighed_by_time = true;
    }
    return true;
}

bool stack_entries(LongTable *table, bool as_shares, GError **error) {
    size_t bars = table->scales->len * facet_count(table->drawing) * table->x.titles->len;
    size_t width = table->pivot->metrics->len, figures = pivot_cell_count(table->pivot) * width;
    g_autofree double *totals = g_new0(double, bars);
    if (!weigh_by_time(table, bars, error))
        return false;
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        if (entry->datum.y < 0)
            return FAIL(error, "%s is below 0 in %s, and so cannot be stacked; use --series",
                        entry_change(table, entry)->other->name,
                        pivot_cell(table->pivot, entry->cell)->title);
        size_t bar = whole_of(table, entry);
        if (bar != NO_PLACE)
            totals[bar] += entry->datum.y;
    }
    double *shares = table->drawing->shares = g_new(double, figures);
    for (size_t i = 0; i < figures; i++)
        shares[i] = NAN;
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        if (counts(table, entry))
            shares[entry_change(table, entry) - table->pivot->changes] =
                entry->datum.y / totals[bar_of(table, entry)];
    }
    if (table->series.titles->len > MOST_PARTS)
        gather_small_parts(table, totals);
    pile_up(table, totals, bars, as_shares);
    for (size_t t = 0; as_shares && t < table->scales->len; t++) {
        Scale *tier = &g_array_index(table->scales, Scale, t);
        if (!g_str_equal(tier->label, "Share"))
            tier->label = figure_text(table->drawing->figure, "%s, share", tier->label);
        tier->unit = "%";
    }
    return true;
}
