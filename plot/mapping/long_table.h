// What every chart of cells draws: one long table, with an entry per cell and metric, and the channels that
// give each its place.
#pragma once

#include "plot/mapping/channel.h"
#include "plot/mapping/estimates.h"

// What a tier of panels shows.
typedef struct {
    const char *label, *unit;
    bool ratios;   // against the baseline, in place of the values
    bool inverted; // those ratios are turned over
    bool on_right; // it shares the first tier's panels
    double weight; // as in Panel; 0 for the usual
} Scale;

typedef struct {
    size_t cell, slot; // `slot` counts the table's metrics
    size_t tier, facet;
    Datum datum; // `x` is not set where that is a channel's place
} Entry;

// How the factors that no flag names are treated.
typedef enum {
    PLACE_ALONG_NUMBERS, // one lies along x, a numeric one if there is any; others must not vary
    PLACE_ALONG_NAMES,   // the first lies along x; others must not vary
    PLACE_AS_POINTS,     // each cell is a point, whatever varies
} Placing;

typedef struct {
    Study *study;
    Drawing *drawing;
    const Pivot *pivot;
    Channel x, series;
    size_t x_metric;  // the pivot's, if that lies along x; else SIZE_MAX
    GPtrArray *loose; // Factor: those that vary, but have no channel
    GArray *metrics;  // size_t: the pivot's
    GArray *scales;   // one for each of those, unless a channel tells them apart
    GArray *entries;  // metric by metric, and cell by cell
    bool median, stacks;
    bool weighed_by_time; // see stack.h
} LongTable;

LongTable long_table_new(Study *study, Drawing *drawing);
void long_table_clear(LongTable *table);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LongTable, long_table_clear)

// There are two ways to begin. The first reads the user's mapping, and makes the pivot. `series_flag` is the
// flag that `mapping->series` came from. The second is for a preset that has its own pivot, and one factor
// along x, or none.
bool long_table_map(LongTable *table, const Mapping *mapping, const char *series_flag, Placing placing,
                    GError **error);
void long_table_adopt(LongTable *table, const Pivot *pivot, const Factor *x);

// Adds the pivot's metric, and returns its tier, which may be changed.
Scale *long_table_add_metric(LongTable *table, size_t metric);
// Adds those that were chosen, or else the primary one.
bool long_table_choose_metrics(LongTable *table, const Mapping *mapping, GError **error);
// Makes the entries, once the metrics are there.
bool long_table_fill(LongTable *table, GError **error);
// Puts the places along x in the order of their values, the largest first.
void long_table_sort(LongTable *table, bool by_sum);

// What a page says of the datum, whose value lies on that axis.
const char *long_table_reading(const LongTable *table, const Datum *datum, const Axis *axis);

static inline Entry *long_table_entry(const LongTable *table, size_t index) {
    return &g_array_index(table->entries, Entry, index);
}

static inline size_t entry_x(const LongTable *table, const Entry *entry) {
    return channel_place(&table->x, entry->cell, entry->slot);
}

static inline size_t entry_series(const LongTable *table, const Entry *entry) {
    return channel_place(&table->series, entry->cell, entry->slot);
}

static inline const Change *entry_change(const LongTable *table, const Entry *entry) {
    return pivot_change(table->pivot, entry->cell, g_array_index(table->metrics, size_t, entry->slot));
}

// False for a cell that lacks a level of a factor that is shown.
static inline bool entry_has_place(const LongTable *table, const Entry *entry) {
    return entry->facet != NO_PLACE && entry_x(table, entry) != NO_PLACE &&
           entry_series(table, entry) != NO_PLACE;
}
