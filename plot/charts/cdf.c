// The share of the runs, or of the time, that lies at or under each value.
#include "plot/charts/registry.h"

#include "plot/mapping/samples.h"

// A step is drawn for each such share at the most, which is finer than a printer's dot.
#define FINEST_SHARE 0.0005

typedef struct {
    Key key;
    size_t facet;
    GArray *weighted; // Point: a value, and its weight
} Sample;

static void sample_clear(void *data) {
    g_array_unref(((Sample *)data)->weighted);
}

static void draw_stairs(Figure *figure, const Trace *trace) {
    GArray *points = points_new();
    double below = 0;
    for (size_t i = 0; i < trace->data->len; i++) {
        const Datum *datum = &g_array_index(trace->data, Datum, i);
        points_add(points, datum->x, below);
        points_add(points, datum->x, datum->y);
        below = datum->y;
    }
    draw_polyline(figure, trace->panel, points, trace->ink);
}

static int compare_values(const void *a, const void *b) {
    return compare_numbers(((const Point *)a)->x, ((const Point *)b)->x);
}

static GArray *accumulate(GArray *weighted) {
    g_array_sort(weighted, compare_values);
    const Point *points = &g_array_index(weighted, Point, 0);
    double total = 0, sum = 0, drawn = -1;
    for (size_t i = 0; i < weighted->len; i++)
        total += points[i].y;
    GArray *data = g_array_new(false, false, sizeof(Datum));
    for (size_t i = 0; i < weighted->len; i++) {
        sum += points[i].y;
        bool last = i + 1 == weighted->len;
        if (!last && (points[i + 1].x == points[i].x || sum / total - drawn < FINEST_SHARE))
            continue;
        drawn = sum / total;
        Datum datum = datum_at(points[i].x, drawn);
        g_array_append_val(data, datum);
    }
    return data;
}

static Sample *sample_for(GArray *samples, Key key, size_t facet) {
    for (size_t i = 0; i < samples->len; i++) {
        Sample *sample = &g_array_index(samples, Sample, i);
        if (sample->facet == facet && g_str_equal(sample->key.title, key.title) &&
            g_strcmp0(sample->key.pattern_title, key.pattern_title) == 0)
            return sample;
    }
    g_array_append_val(samples, ((Sample){key, facet, points_new()}));
    return &g_array_index(samples, Sample, samples->len - 1);
}

static void add_cell(Sample *sample, Cell *cell, const char *name, bool of_samples) {
    const Aggregate *aggregate = cell_aggregate(cell, name);
    for (size_t run = 0; aggregate && run < aggregate->count; run++) {
        if (isnan(aggregate->values[run]))
            continue;
        if (!of_samples)
            points_add(sample->weighted, aggregate->values[run], 1);
        Curve curve = of_samples ? row_curve(cell_row(cell, run), name) : (Curve){0};
        for (size_t i = 0; i < curve.count; i++)
            if (!isnan(curve.values[i]))
                points_add(sample->weighted, curve.values[i],
                           to_seconds(curve.edges[i + 1] - curve.edges[i]));
    }
}

static bool gather(const Plot *plot, const GPtrArray *series, const Metric *model, bool of_samples,
                   GArray *samples, GError **error) {
    const Results *results = plot->study->results;
    g_autoptr(GPtrArray) keys = array_of(plot->drawing->panel);
    g_ptr_array_extend(keys, (GPtrArray *)series, NULL, NULL);
    if (!results_check_apart(results, keys, "give it to --series or --panel", error))
        return false;
    FOR_EACH (Cell, cell, results->cells) {
        long facet = facet_of(plot->drawing, cell->levels);
        bool placed = facet >= 0 && !levels_are_hidden(&plot->figure->style, results->query, cell->levels);
        FOR_EACH (Factor, factor, series)
            placed &= levels_get(cell->levels, factor->name) != NULL;
        if (!placed)
            continue;
        Key key = series->len ? key_of_levels(plot->figure, results->query, series, cell->levels)
                              : key_named("", model->name);
        add_cell(sample_for(samples, key, (size_t)facet), cell, model->name, of_samples);
    }
    return samples->len || FAIL(error, "--hide leaves nothing to draw; hide less");
}

static bool draw_series(Plot *plot, const GPtrArray *series, GError **error) {
    static const Marks stairs = {.swatch = SWATCH_LINE, .ink = ink_for_series, .draw = draw_stairs};
    const Results *results = plot->study->results;
    const Metric *model = NULL;
    FOR_EACH (Analysis, analysis, plot->study->analyses)
        model = model ? model : analysis_metric(analysis, results->primary);
    if (!model)
        return FAIL(error, "these logs give no metric to draw; choose an event with --metric");
    bool of_samples = model->timed && !model->per_run && model->samples > 1;
    g_autoptr(GArray) samples = g_array_new(false, false, sizeof(Sample));
    g_array_set_clear_func(samples, sample_clear);
    if (!gather(plot, series, model, of_samples, samples, error))
        return false;
    Axis y = axis_from_zero(of_samples ? "Share of time" : "Share of runs", "%", false);
    y.exact = true;
    plot_add_tier(plot, y, 1);
    for (size_t i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        Trace *trace =
            plot_add_trace(plot, (Trace){.marks = &stairs,
                                         .facet = sample->facet,
                                         .ink = ink_for_series(plot_colour(plot, model->name, BLUE), 0),
                                         .data = accumulate(sample->weighted)});
        if (series->len)
            plot_key(plot, trace, sample->key);
    }
    Axis x = axis_empty(axis_name(plot->figure, results->query, model->label),
                        of_samples ? model->unit : metric_value_unit(model));
    x.log = plot->figure->style.log_x;
    plot_add_panels(plot, x, 0);
    if (!plot_draw(plot, error))
        return false;
    g_string_printf(plot->figure->caption, "Cumulative distribution of %s, over %sn = %u run%s.", model->name,
                    of_samples ? "the samples, weighted by their length, of " : "", results->rows->len,
                    plural(results->rows->len));
    plot_end_caption(plot);
    return true;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    g_auto(Plot) plot = plot_new(study, drawing);
    Channel series = channel_new();
    check_one_metric(plot.figure, &study->plan.query);
    bool drawn = channel_read(&series, study->results, "--series", mapping->series, error);
    g_autoptr(GPtrArray) taken = array_of(drawing->panel);
    Factor *likely = mapping->series ? NULL : results_next_varying(study->results, taken);
    if (likely)
        g_ptr_array_add(series.factors, likely);
    drawn = drawn && draw_series(&plot, series.factors, error);
    channel_clear(&series);
    return drawn;
}

const Chart cdf_chart = {.name = "cdf", .view = VIEW_EXPERIMENT, .draw = draw};
