#include "ingest/metrics/columns.h"

#include "ingest/base/base.h"
#include "ingest/base/parallel.h"
#include "ingest/base/text.h"
#include "ingest/metrics/counted.h"

#define BLOCK CURVE_BLOCK

typedef struct {
    // A long series that is a counter by itself is not copied, but converted as it is read.
    const double *printed;
    double factor;
    bool amount;
    double *stored;   // for any other
    Integral *blocks; // of each whole block, so that a mean need not read them again
} Column;

static Column *column_at(const Columns *columns, size_t slot) {
    return &g_array_index(columns->list, Column, slot);
}

// Adds the part's values for the samples [from, to).
WIDE_VECTORS static void add_part(Part part, size_t from, size_t to, double *column) {
    const Series *series = part.series;
    const double *values = series->values;
    size_t offset = series->first, first = CLAMP(offset, from, to), end = CLAMP(series_end(series), from, to);
    for (size_t i = first; i < end; i++)
        column[i] += values[i - offset] * part.factor;
    if (!isnan(series->absent))
        return;
    for (size_t i = from; i < first; i++)
        column[i] = NAN;
    for (size_t i = end; i < to; i++)
        column[i] = NAN;
}

typedef struct {
    const Term *counter;
    double *column;
} Adding;

// Counts of CPUs add up over scopes; other ratios and levels average.
bool counter_is_averaged(const Term *counter) {
    return term_event(counter)->unit.kind >= KIND_RATIO && !counter->summed &&
           !text_is_one_of(counter->name, "ratio.cpus|ratio.cpu");
}

// Before a process or device appears and after it goes, it has no ratio, and the mean is of the others.
static void average_present(const Term *counter, Share share, double *column) {
    g_autofree guint *alive = g_new0(guint, share.end - share.first);
    for (size_t p = 0; p < counter->parts->len; p++) {
        Part part = g_array_index(counter->parts, Part, p);
        size_t first = CLAMP(part.series->first, share.first, share.end);
        // A log that lacks a row only in its last sample was cut there.
        bool is_cut = series_end(part.series) + 1 == track_length(part.series->event->track);
        size_t end = CLAMP(series_end(part.series) + is_cut, first, share.end);
        add_part(part, first, end, column);
        for (size_t i = first; i < end; i++)
            alive[i - share.first]++;
    }
    for (size_t i = share.first; i < share.end; i++)
        column[i] = alive[i - share.first] ? column[i] / alive[i - share.first] : NAN;
}

static void add_parts(Share share, void *data) {
    const Term *counter = ((Adding *)data)->counter;
    const Event *event = term_event(counter);
    const Nanos *edges = track_edges(event->track);
    double *column = ((Adding *)data)->column, constant = 0;
    memset(column + share.first, 0, (share.end - share.first) * sizeof *column);
    const Series *one = g_array_index(counter->parts, Part, 0).series;
    if (counter_is_averaged(counter) && one->scope.kind >= SCOPE_DEVICE && isnan(one->absent)) {
        average_present(counter, share, column);
        return;
    }
    for (size_t p = 0; p < counter->parts->len; p++) {
        Part part = g_array_index(counter->parts, Part, p);
        add_part(part, share.first, share.end, column);
        if (part.series->count == 0)
            constant += part.series->absent * part.factor;
    }
    double parts = counter_is_averaged(counter) ? counter->parts->len : 1;
    for (size_t i = share.first; i < share.end; i++)
        column[i] = (column[i] + constant) /
                    (event->unit.kind == KIND_AMOUNT ? (double)(edges[i + 1] - edges[i]) * 1e-9 : parts);
}

// A counter's value per second, or its ratio or level, in each sample of its own track.
static double *counter_column(const Term *counter) {
    size_t length = track_length(term_event(counter)->track);
    Adding adding = {counter, prefer_huge_pages(g_new(double, length))};
    parallel_pass(0, length, BLOCK, add_parts, &adding);
    counted_correct(counter, adding.column);
    return adding.column;
}

// From a finer log to the metric's samples. One that it does not cover whole is a gap.
static double *resample(const Track *track, const double *column, const Curve *grid) {
    Curve own = {track_edges(track), column, track_length(track)};
    double *resampled = g_new(double, grid->count);
    for (size_t i = 0; i < grid->count; i++) {
        Nanos measured = 0;
        double mean = curve_mean(&own, grid->edges[i], grid->edges[i + 1], &measured);
        resampled[i] = measured == grid->edges[i + 1] - grid->edges[i] ? mean : NAN;
    }
    return resampled;
}

static void add_counter(Columns *columns, Term *counter, Column column) {
    counter->slot = columns->counters++;
    g_array_append_val(columns->list, column);
}

// A thread's metric has samples only over its life. The time before and after it is one sample each, of
// zeros.
static bool keep_to_life(Columns *columns, const GPtrArray *counters, const Track *track) {
    size_t first = SIZE_MAX, end = 0, length = track_length(track);
    FOR_EACH (Term, counter, counters) {
        const Series *series = g_array_index(counter->parts, Part, 0).series;
        if (!track->sparse || counter->parts->len > 1 || series->event->track != track ||
            series->absent != 0 || series->scope.kind != SCOPE_PROCESS)
            return false;
        first = series->count ? MIN(first, series->first) : first;
        end = MAX(end, series_end(series));
    }
    if (counters->len == 0)
        return false;
    first = first > 0 && end > 0 ? first - 1 : 0;
    end += end < length;
    Nanos *edges = g_memdup2(track_edges(track) + first, (end - first + 1) * sizeof(Nanos));
    edges[0] = track_edges(track)[0];
    edges[end - first] = track_end(track);
    columns->edges = columns->own_edges = edges;
    columns->count = end - first;
    FOR_EACH (Term, counter, counters) {
        Part part = g_array_index(counter->parts, Part, 0);
        bool amount = part.series->event->unit.kind == KIND_AMOUNT;
        double *values = g_new(double, end - first);
        for (size_t i = 0; i < end - first; i++)
            values[i] = series_at(part.series, first + i) * part.factor /
                        (amount ? to_seconds(edges[i + 1] - edges[i]) : 1);
        add_counter(columns, counter, (Column){.stored = values});
    }
    return true;
}

static Column column_of(const Term *counter, const Track *grid, bool of_passes) {
    Part part = g_array_index(counter->parts, Part, 0);
    const Event *event = part.series->event;
    const Track *track = event->track;
    size_t length = track_length(track);
    if (track == grid && length > BLOCK && counter->parts->len == 1 && part.series->first == 0 &&
        part.series->count == length && !track_counting_shares(track))
        return (Column){
            .printed = part.series->values, .factor = part.factor, .amount = event->unit.kind == KIND_AMOUNT};
    g_autofree double *values = counter_column(counter);
    // Each pass did the same work, however long it took, so its amounts are kept whole.
    bool whole = of_passes && length == 1 && track_length(grid) == 1;
    if (whole && event->unit.kind < KIND_RATIO)
        values[0] *= (double)track_step(track) / (double)track_step(grid);
    if (track == grid || whole)
        return (Column){.stored = g_steal_pointer(&values)};
    return (Column){.stored = resample(track, values, &(Curve){track_edges(grid), NULL, track_length(grid)})};
}

static void share_gaps(const Columns *columns, size_t count, double *values) {
    for (size_t slot = 1; slot < columns->counters; slot++)
        for (size_t i = 0; i < count; i++)
            values[i] = isnan(values[slot * count + i]) ? NAN : values[i];
    for (size_t slot = 1; slot < columns->counters; slot++)
        for (size_t i = 0; i < count; i++)
            values[slot * count + i] = isnan(values[i]) ? NAN : values[slot * count + i];
}

// Before AVX-512, no vector instruction converts a 64-bit integer. One under 2^52 is the mantissa of 2^52
// plus itself.
WIDE_VECTORS static void find_seconds(const Nanos *edges, size_t count, double *seconds) {
    if (edges[count] - edges[0] >= (Nanos)1 << 52) {
        for (size_t i = 0; i < count; i++)
            seconds[i] = (double)(edges[i + 1] - edges[i]) * 1e-9;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        union {
            Nanos bits;
            double value;
        } sum = {(edges[i + 1] - edges[i]) | 0x4330000000000000};
        seconds[i] = (sum.value - 0x1p52) * 1e-9;
    }
}

WIDE_VECTORS void columns_read(const Columns *columns, size_t first, size_t count, double *out) {
    double seconds[BLOCK];
    bool has_seconds = false;
    const Nanos *edges = columns->edges + first;
    for (size_t slot = 0; slot < columns->list->len; slot++) {
        Column column = *column_at(columns, slot);
        double *values = out + slot * count;
        if (column.stored) {
            memcpy(values, column.stored + first, count * sizeof *values);
        } else if (column.amount) {
            if (!has_seconds)
                find_seconds(edges, count, seconds);
            has_seconds = true;
            for (size_t i = 0; i < count; i++)
                values[i] = column.printed[first + i] * column.factor / seconds[i];
        } else {
            for (size_t i = 0; i < count; i++)
                values[i] = column.printed[first + i] * column.factor;
        }
    }
    if (columns->has_gaps)
        share_gaps(columns, count, out);
}

// Adds to `integrals` what lies within [from, to) of at most a block of samples.
static void integrate(const Columns *columns, size_t first, size_t count, Nanos from, Nanos to,
                      Integral *integrals) {
    g_autofree double *values = g_new(double, columns->list->len *count);
    columns_read(columns, first, count, values);
    for (size_t slot = 0; slot < columns->list->len; slot++) {
        Curve part = {columns->edges + first, values + slot * count, count};
        curve_integrate(&part, from, to, &integrals[slot]);
    }
}

// Several sums at once, since each addition would wait for the last.
static double add_block(const double *values) {
    double sums[8] = {0}, sum = 0;
    for (size_t i = 0; i < BLOCK; i += G_N_ELEMENTS(sums))
        for (size_t lane = 0; lane < G_N_ELEMENTS(sums); lane++)
            sums[lane] += values[i + lane];
    for (size_t lane = 0; lane < G_N_ELEMENTS(sums); lane++)
        sum += sums[lane];
    return sum;
}

WIDE_VECTORS static double weigh_block(const double *values, const Nanos *edges) {
    double weighted[BLOCK];
    find_seconds(edges, BLOCK, weighted);
    for (size_t i = 0; i < BLOCK; i++)
        weighted[i] *= values[i];
    return add_block(weighted);
}

// Printed values without a gap need only be added up. False if that does not serve.
static bool integrate_printed(const Columns *columns, size_t block) {
    const Nanos *edges = columns->edges + block * BLOCK;
    for (size_t slot = 0; slot < columns->list->len; slot++) {
        const Column *column = column_at(columns, slot);
        if (!column->printed)
            return false;
        const double *values = column->printed + block * BLOCK;
        double total = column->amount ? add_block(values) : weigh_block(values, edges);
        if (isnan(total))
            return false;
        column->blocks[block] = (Integral){total * column->factor * 1e9, edges[BLOCK] - edges[0]};
    }
    return true;
}

static void integrate_blocks(Share share, void *data) {
    const Columns *columns = data;
    for (size_t block = share.first / BLOCK; block < share.end / BLOCK; block++) {
        if (integrate_printed(columns, block))
            continue;
        g_autofree Integral *integrals = g_new0(Integral, columns->list->len);
        integrate(columns, block * BLOCK, BLOCK, INT64_MIN, INT64_MAX, integrals);
        for (size_t slot = 0; slot < columns->list->len; slot++)
            column_at(columns, slot)->blocks[block] = integrals[slot];
    }
}

static void prepare_means(Columns *columns) {
    if (columns->list->len == 0 || columns->count < BLOCK)
        return;
    for (size_t slot = 0; slot < columns->list->len; slot++)
        column_at(columns, slot)->blocks =
            g_renew(Integral, column_at(columns, slot)->blocks, columns->count / BLOCK);
    parallel_pass(0, columns->count, BLOCK, integrate_blocks, columns);
}

static void column_clear(void *data) {
    g_free(((Column *)data)->stored);
    g_free(((Column *)data)->blocks);
}

void columns_init(Columns *columns, const GPtrArray *counters, const Track *grid, bool of_passes) {
    *columns = (Columns){.edges = track_edges(grid),
                         .count = track_length(grid),
                         .list = g_array_new(false, false, sizeof(Column)),
                         .has_gaps = true,
                         .counts_each = grid->counts_each};
    g_array_set_clear_func(columns->list, column_clear);
    if (!keep_to_life(columns, counters, grid))
        FOR_EACH (Term, counter, counters)
            add_counter(columns, counter, column_of(counter, grid, of_passes));
    prepare_means(columns);
    Nanos whole = columns->edges[columns->count] - columns->edges[0];
    columns->has_gaps = columns->counters && columns_means(columns, INT64_MIN, INT64_MAX, NULL) < whole;
}

void columns_clear(Columns *columns) {
    g_clear_pointer(&columns->list, g_array_unref);
    g_free(columns->own_edges);
}

size_t columns_add(Columns *columns, double *values) {
    g_array_append_val(columns->list, ((Column){.stored = values}));
    prepare_means(columns);
    return columns->list->len - 1;
}

// Of the occurrences that ended in the stretch. Where none did, `means` stay as they are.
static void weigh_each_alike(const Columns *columns, Nanos from, Nanos to, double *means) {
    size_t slots = columns->list->len;
    Curve grid = {columns->edges, NULL, columns->count};
    size_t end = to >= grid.edges[grid.count] ? grid.count : curve_index(&grid, to);
    g_autofree double *values = g_new(double, slots *BLOCK);
    g_autofree Integral *sums = g_new0(Integral, slots);
    for (size_t at = curve_index(&grid, from); at < end && from < grid.edges[end]; at += BLOCK) {
        size_t count = MIN(BLOCK, end - at);
        columns_read(columns, at, count, values);
        for (size_t i = 0; i < slots * count; i++) {
            sums[i / count].sum += isnan(values[i]) ? 0 : values[i];
            sums[i / count].measured += !isnan(values[i]);
        }
    }
    for (size_t slot = 0; slot < slots; slot++)
        if (sums[slot].measured)
            means[slot] = integral_mean(sums[slot]);
}

Nanos columns_means(const Columns *columns, Nanos from, Nanos to, double *means) {
    size_t slots = columns->list->len;
    if (slots == 0)
        return 0;
    g_autofree Integral *integrals = g_new0(Integral, slots);
    Curve grid = {columns->edges, NULL, columns->count};
    size_t end = MIN(curve_index(&grid, to) + 1, columns->count);
    for (size_t at = curve_index(&grid, from), next = 0; at < end; at = next) {
        next = MIN((at / BLOCK + 1) * BLOCK, end);
        bool whole = next - at == BLOCK && from <= grid.edges[at] && to >= grid.edges[next];
        if (!whole)
            integrate(columns, at, next - at, from, to, integrals);
        for (size_t slot = 0; whole && slot < slots; slot++) {
            integrals[slot].sum += column_at(columns, slot)->blocks[at / BLOCK].sum;
            integrals[slot].measured += column_at(columns, slot)->blocks[at / BLOCK].measured;
        }
    }
    for (size_t slot = 0; means && slot < slots; slot++)
        means[slot] = integral_mean(integrals[slot]);
    if (means && columns->counts_each)
        weigh_each_alike(columns, from, to, means);
    return integrals[0].measured;
}

double *columns_first(const Columns *columns) {
    double *first = g_new(double, columns->count);
    g_autofree double *block = g_new0(double, (size_t)BLOCK * columns->list->len);
    for (size_t at = 0; at < columns->count; at += BLOCK) {
        size_t count = MIN(BLOCK, columns->count - at);
        columns_read(columns, at, count, block);
        memcpy(first + at, block, count * sizeof *first);
    }
    return first;
}
