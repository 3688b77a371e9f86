#include "stats/experiment/anomalies.h"

#include "stats/math/spread.h"
#include "stats/time/signals.h"

// A metric's mean in one run, over the departure's window or else the whole run.
static double mean_in(const Cell *cell, size_t run, const char *name, const Departure *window) {
    const Metric *metric = analysis_metric(cell_analysis(cell, run), name);
    const Warp *warp = &cell->oddness[run].warp;
    if (!metric)
        return NAN;
    return window ? metric_mean(metric, warp_to_run(warp, window->from), warp_to_run(warp, window->to))
                  : metric->mean;
}

// The median of the others, and in `spread` the width of their range.
static double usual_in(const Cell *cell, size_t run, const char *name, const Departure *window,
                       double *spread) {
    size_t panel[PANEL_SIZE], size = align_panel(cell->rows->len, panel);
    double means[PANEL_SIZE], low = NAN, high = NAN;
    for (size_t m = 0; m < size; m++) {
        means[m] = panel[m] == run || (window && !cell->oddness[panel[m]].aligned)
                       ? NAN
                       : mean_in(cell, panel[m], name, window);
        low = fmin(low, means[m]);
        high = fmax(high, means[m]);
    }
    *spread = high - low;
    return median_of(means, size);
}

static void find_companions(const Cell *cell, size_t run, const Departure *window, GArray *companions) {
    static const struct {
        const char *name;
        double least;
        bool cause;
    } suspects[] = {{"frequency", 0.03, true},
                    {"switch_rate", 0.3, true},
                    {"fault_rate", 0.3, true},
                    {"ipc", 0.05},
                    {"cpu", 0.05},
                    {"llc_mpki", 0.1},
                    {"memory_bound", 0.1},
                    {"bandwidth.read", 0.1},
                    {"bandwidth.write", 0.1},
                    {"power.package", 0.05},
                    {"power.dram", 0.05}};
    for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) {
        const char *name = suspects[i].name;
        double spread = NAN, own = mean_in(cell, run, name, window),
               usual = usual_in(cell, run, name, window, &spread);
        if (isnan(own - usual) || g_str_equal(name, window ? cell->shape : cell->primary))
            continue;
        Companion companion = {analysis_metric(cell_analysis(cell, run), name), own, usual,
                               fabs(own - usual) > fmax(suspects[i].least * fabs(usual), spread),
                               suspects[i].cause};
        g_array_append_val(companions, companion);
    }
}

static void anomaly_clear(void *data) {
    g_array_unref(((Anomaly *)data)->companions);
}

static void add_anomaly(GArray *anomalies, const Cell *cell, size_t run, Anomaly anomaly) {
    const Departure *window = anomaly.kind == ANOMALY_SHAPE ? &cell->oddness[run].shape : NULL;
    anomaly.end = run_end(cell_analysis(cell, run)->run);
    anomaly.companions = g_array_new(false, false, sizeof(Companion));
    if (window || anomalies->len == 0)
        find_companions(cell, run, window, anomaly.companions);
    g_array_append_val(anomalies, anomaly);
}

GArray *anomalies_of(const Cell *cell, size_t run) {
    GArray *anomalies = g_array_new(false, false, sizeof(Anomaly));
    g_array_set_clear_func(anomalies, anomaly_clear);
    const Oddness *oddness = &cell->oddness[run];
    Analysis *analysis = cell_analysis(cell, run);
    double begin = isnan(oddness->seconds) ? NAN : to_seconds(run_begin(analysis->run)),
           end = begin + oddness->seconds, spread = NAN;
    if (oddness->level == OUTLIER_YES)
        add_anomaly(anomalies, cell, run,
                    (Anomaly){ANOMALY_LEVEL, cell->primary, cell->primary_unit, begin, end, oddness->value,
                              oddness->usual_value});
    if (oddness->duration == OUTLIER_YES)
        add_anomaly(anomalies, cell, run,
                    (Anomaly){ANOMALY_DURATION, "duration", "s", begin, end, oddness->seconds,
                              oddness->usual_seconds});
    if (oddness->shape.found)
        add_anomaly(anomalies, cell, run,
                    (Anomaly){ANOMALY_SHAPE, cell->shape, analysis_metric(analysis, cell->shape)->unit,
                              to_seconds(warp_to_run(&oddness->warp, oddness->shape.from)),
                              to_seconds(warp_to_run(&oddness->warp, oddness->shape.to)),
                              mean_in(cell, run, cell->shape, &oddness->shape),
                              usual_in(cell, run, cell->shape, &oddness->shape, &spread)});
    return anomalies;
}

double ratio_to_others(const Cell *cell, size_t run, bool of_length) {
    const Oddness *own = &cell->oddness[run];
    if (of_length || g_str_equal(cell->primary, "duration"))
        return own->seconds / own->usual_seconds;
    return own->value / own->usual_value;
}

static void find_order_effects(const Cell *cell, Repeats *repeats) {
    size_t count = cell->rows->len;
    g_autofree double *values = g_new(double, count);
    double longest_other = 0, shortest_other = INFINITY;
    for (size_t i = 0; i < count; i++) {
        values[i] = is_odd(&cell->oddness[i]) ? NAN : cell->oddness[i].value;
        longest_other = fmax(longest_other, i ? cell->oddness[i].seconds : NAN);
        shortest_other = fmin(shortest_other, i ? cell->oddness[i].seconds : NAN);
    }
    const Oddness *first = &cell->oddness[0];

    if (first->seconds > 1.05 * first->usual_seconds &&
        first->seconds - longest_other > (longest_other - shortest_other) / 2)
        repeats->cold_start = first->seconds / first->usual_seconds;
    double drift = drift_of((const double *[]){values}, &count, 1, &repeats->drift_p);
    if (repeats->drift_p < 0.01 && fabs(drift - 1) > 0.02)
        repeats->drift = drift;
}

static Estimate batch_means_of(const Metric *metric) {
    if (!metric || metric->amount || metric->samples < 100)
        return estimate_of(NULL, 0);
    double means[5];
    Nanos begin = metric->edges[0], fifth = (metric->edges[metric->samples] - begin) / 5;
    for (int i = 0; i < 5; i++)
        means[i] = metric_mean(metric, begin + i * fifth, begin + (i + 1) * fifth);
    return estimate_of(means, 5);
}

static void find_spikiest(const Cell *cell, Repeats *repeats) {
    FOR_EACH (Row, row, cell->rows) {
        Period routine = {0};
        g_autoptr(GArray) spikes = find_spikes(row->analysis ? row->analysis->shape : NULL, &routine);
        if (spikes->len <= repeats->spikes)
            continue;
        repeats->spiky = row;
        repeats->spikes = spikes->len;
    }
}

Repeats repeats_of(const Cell *cell) {
    Repeats repeats = {.primary = g_hash_table_lookup(cell->by_name, cell->primary),
                       .cold_start = NAN,
                       .drift = NAN,
                       .drift_p = NAN};
    size_t count = cell->rows->len;
    if (repeats.primary)
        runs_for_one_percent(repeats.primary->values, count, &repeats.runs_likely, &repeats.runs_sure);
    for (size_t i = 0; i < count; i++) {
        repeats.sampled += cell->oddness[i].curve.count > 1;
        repeats.compared_curves += cell->oddness[i].aligned || cell->oddness[i].shape.found;
    }
    if (count == 1)
        repeats.stretches = batch_means_of(analysis_metric(cell_analysis(cell, 0), cell->primary));
    if (count >= 3)
        find_order_effects(cell, &repeats);
    find_spikiest(cell, &repeats);
    return repeats;
}
