#include "stats/experiment/cell.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/base/units.h"

static void aggregate_free(void *data) {
    g_free(((Aggregate *)data)->values);
    g_free(data);
}

// NAN if no run is whole.
static double shortest_whole_run(const Cell *cell) {
    double shortest = NAN;
    FOR_EACH (Row, row, cell->rows)
        if (!row->partial)
            shortest = fmin(shortest, row->seconds);
    return shortest;
}

static Aggregate *aggregate_new(Cell *cell, const Measure *example) {
    size_t count = cell->rows->len;
    Aggregate aggregate = {example->name,  example->label,       example->unit, example->scope,
                           example->title, g_new(double, count), count};
    double shortest = shortest_whole_run(cell);
    for (size_t i = 0; i < count; i++) {
        const Row *row = cell_row(cell, i);
        const Measure *measure = row_measure(row, example->name);
        // A log that was cut early still has the right rates, but neither the run's length nor its totals.
        bool cut = measure && measure->amount && row->partial && row->seconds < shortest;
        bool dropped = cell->drops_odd && is_odd(&cell->oddness[i]);
        aggregate.lacking += !measure || cut;
        aggregate.values[i] = measure && !cut && !dropped ? measure->value : NAN;
    }
    aggregate.estimate = estimate_of(aggregate.values, count);
    if (aggregate.estimate.n == 0) {
        g_free(aggregate.values);
        return NULL;
    }
    if (aggregate.lacking)
        warnings_add(cell->warnings, WARN_MISSING_METRIC,
                     "%s is missing from %zu of %zu runs, and is aggregated over the rest", aggregate.name,
                     aggregate.lacking, count);
    return g_memdup2(&aggregate, sizeof aggregate);
}

const Aggregate *cell_aggregate(Cell *cell, const char *name) {
    const Measure *example = rows_measure(cell->rows, name);
    Aggregate *aggregate = example ? g_hash_table_lookup(cell->by_name, example->name) : NULL;
    if (example && !aggregate && (aggregate = aggregate_new(cell, example)))
        g_hash_table_insert(cell->by_name, (char *)example->name, aggregate);
    return aggregate;
}

Estimate cell_estimate(Cell *cell, const char *name) {
    const Aggregate *aggregate = cell_aggregate(cell, name);
    return aggregate ? aggregate->estimate : estimate_of(NULL, 0);
}

static void judge(Cell *cell) {
    const Measure *primary = rows_measure(cell->rows, cell->primary);
    bool by_duration = g_str_equal(cell->primary, "duration");
    cell->primary_unit = primary ? primary->unit : "1";
    FOR_EACH (Row, row, cell->rows)
        if (!cell->shape)
            cell->shape = by_duration || (primary && primary->per_run) ? row->shape : cell->primary;
    for (size_t i = 0; i < cell->rows->len; i++) {
        const Row *row = cell_row(cell, i);
        const Measure *own = row_measure(row, cell->primary);
        cell->oddness[i] = (Oddness){own ? own->value : NAN, row->seconds,
                                     cell->shape ? row_curve(row, cell->shape) : (Curve){0}};
    }
    judge_oddness(cell->oddness, cell->rows->len, by_duration);
    g_autofree double *values = g_new(double, cell->rows->len);
    for (size_t i = 0; i < cell->rows->len; i++) {
        values[i] = cell->oddness[i].value;
        cell->odd_count += is_odd(&cell->oddness[i]);
        if (!cell_analysis(cell, i))
            cell->oddness[i].curve = (Curve){0};
        row_drop_curve(cell_row(cell, i));
    }
    cell->modes = find_modes(values, cell->rows->len);
}

static void aggregate_shown(Cell *cell) {
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)cell->primary);
    FOR_EACH (Row, row, cell->rows)
        FOR_EACH (Measure, measure, row->measures)
            if (measure->shown)
                g_ptr_array_add(names, (char *)measure->name);
    FOR_EACH (char, metric, names) {
        const Aggregate *aggregate = g_hash_table_add(listed, metric) ? cell_aggregate(cell, metric) : NULL;
        if (aggregate)
            g_ptr_array_add(cell->aggregates, (Aggregate *)aggregate);
    }
}

Cell *cell_new(Levels *levels) {
    Cell *cell = g_new(Cell, 1);
    *cell = (Cell){.levels = levels,
                   .rows = g_ptr_array_new(),
                   .aggregates = g_ptr_array_new(),
                   .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, aggregate_free),
                   .warnings = warnings_new()};
    return cell;
}

void cell_finish(Cell *cell, const char *primary, OddRuns odd_runs) {
    cell->primary = primary;
    cell->oddness = g_new0(Oddness, cell->rows->len);
    FOR_EACH (Row, row, cell->rows) {
        cell->cropped |= row->cropped;
        cell->cut_short |= row->cut_short;
        warnings_gather(cell->warnings, row->warnings, row->name);
    }
    if (odd_runs == ODD_UNSOUGHT)
        return;
    judge(cell);

    cell->drops_odd = odd_runs == ODD_DROPPED && cell->odd_count > 0 && cell->odd_count < cell->rows->len;
    if (odd_runs == ODD_DROPPED && cell->odd_count)
        warnings_add(cell->warnings, WARN_DROPPED_ODD,
                     cell->drops_odd
                         ? "--drop-odd leaves out %zu of %u runs; say so where you report the result"
                         : "--drop-odd leaves out nothing, since %zu of %u runs are odd",
                     cell->odd_count, cell->rows->len);
    aggregate_shown(cell);
}

char *cell_modes_sentence(const Cell *cell) {
    const Modes *modes = &cell->modes;
    if (!modes->counts[0] || cell->drops_odd)
        return NULL;
    return g_strdup_printf(
        "%s%sthe runs' %s has two modes, %zu near %s and %zu near %s, so its mean describes neither",
        cell->title, *cell->title ? ": " : "", cell->primary, modes->counts[0],
        quantity(modes->levels[0], cell->primary_unit).text, modes->counts[1],
        quantity(modes->levels[1], cell->primary_unit).text);
}

bool aggregate_is_time(const Aggregate *aggregate) {
    g_autofree char *first = g_strndup(aggregate->unit, strcspn(aggregate->unit, "/ "));
    return unit_parse(first).dimension.seconds == 1 || text_is_one_of(first, "cycles|cyc");
}

bool aggregate_is_timed(const Aggregate *aggregate) {
    g_auto(GStrv) parts = g_strsplit_set(aggregate->unit, "/ ", -1);
    for (char **part = parts; *part; part++)
        if (unit_parse(*part).dimension.seconds != 0)
            return true;
    return text_is_one_of(aggregate->unit, "W|Hz") ||
           text_is_one_of(aggregate->name, "cpu|cpu.user|cpu.system");
}

void cell_free(Cell *cell) {
    levels_unref(cell->levels);
    g_ptr_array_unref(cell->rows);
    g_ptr_array_unref(cell->aggregates);
    g_hash_table_unref(cell->by_name);
    g_ptr_array_unref(cell->warnings);
    g_free(cell->oddness);
    g_free(cell->name);
    g_free(cell->title);
    g_free(cell);
}

bool cell_is_too_brief(const Cell *cell, const char *metric) {
    const Measure *measure = rows_measure(cell->rows, metric);
    FOR_EACH (Row, row, cell->rows)
        if (row->too_brief && measure && !measure->is_value && !g_str_equal(metric, "duration"))
            return true;
    return false;
}
