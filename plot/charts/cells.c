#include "plot/charts/cells.h"

#include "ingest/base/text.h"
#include "plot/layout/marks.h"

#define GROUP_WIDTH 0.78

typedef struct {
    Panel *panel;
    size_t series;
    GArray *data;
} Trace;

typedef struct {
    const MarkKind *kind;
    const Results *results;
    Drawing *drawing;
    Figure *figure;
    const Factor *x, *series; // `x` is NULL where a metric lies along that axis
    size_t x_metric;
    GArray *metrics; // size_t: the pivot's, a tier of panels for each
    GPtrArray *categories;
    GArray *wanted, *traces;
    GArray *drawn;            // size_t: the ranks of the series that have any of those metrics
    size_t missing, unplaced; // places without a figure, and figures without a place
    size_t unmatched;         // cells without a baseline
} Plot;

static void plot_clear(Plot *plot) {
    for (size_t i = 0; i < plot->traces->len; i++)
        g_array_unref(g_array_index(plot->traces, Trace, i).data);
    g_array_unref(plot->traces);
    g_array_unref(plot->wanted);
    g_array_unref(plot->metrics);
    g_array_unref(plot->drawn);
    g_ptr_array_unref(plot->categories);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plot, plot_clear)

// A line runs along numbers, if any vary.
static const Factor *likely_x(const Plot *plot, const GPtrArray *keys) {
    FOR_EACH (Factor, factor, plot->results->factors)
        if (!plot->kind->side_by_side && factor->numeric && factor->varies &&
            !g_ptr_array_find((GPtrArray *)keys, factor, NULL))
            return factor;
    return results_next_varying(plot->results, keys);
}

static bool choose_x(Plot *plot, const char *name, GPtrArray *keys, GError **error) {
    const Results *results = plot->results;
    if (name && !results_find_factor(results, name) && rows_measure(results->rows, name))
        return !plot->kind->side_by_side ||
               FAIL(error, "--x %s is a metric, and bars stand over a factor; use 'plot scatter'", name);
    plot->x = name                    ? results_factor(results, "--x", name, error)
              : plot->kind->shows_all ? NULL
                                      : likely_x(plot, keys);
    if (!plot->x)
        return !name && FAIL(error, "nothing lies along the x axis; name a %s with --x",
                             plot->kind->shows_all ? "metric" : "factor");
    if (g_ptr_array_find(keys, plot->x, NULL) && plot->x != plot->series)
        return FAIL(error, "%s is given to both --x and --panel; give it one place", plot->x->name);
    if (plot->figure->style.log_x && !plot->x->numeric)
        return FAIL(error, "--logx: the levels of %s are no numbers; leave it out", plot->x->name);
    g_ptr_array_add(keys, (Factor *)plot->x);
    return true;
}

static bool make_pivot(Plot *plot, const Mapping *mapping, GError **error) {
    const Results *results = plot->results;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    if (mapping->series && !(plot->series = results_factor(results, "--series", mapping->series, error)))
        return false;
    if (plot->series && plot->series->levels->len > MOST_SERIES)
        return FAIL(error,
                    "%s has %u levels, and more than %d series cannot be told apart; use --panel, or keep "
                    "fewer with --where",
                    plot->series->name, plot->series->levels->len, MOST_SERIES);
    if (plot->series)
        g_ptr_array_add(keys, (Factor *)plot->series);
    if (plot->drawing->panel)
        g_ptr_array_add(keys, (Factor *)plot->drawing->panel);
    if (!choose_x(plot, mapping->x, keys, error))
        return false;
    // A line over a metric runs through the levels of the one factor that is left.
    for (Factor *next = NULL;
         (plot->kind->shows_all || !plot->x) && (next = results_next_varying(results, keys));) {
        g_ptr_array_add(keys, next);
        if (!plot->kind->shows_all)
            break;
    }
    PivotPlan plan = {.keys = keys,
                      .across = plot->series != plot->x ? plot->series : NULL,
                      .panel = plot->drawing->panel,
                      .baseline = mapping->baseline,
                      .also = plot->x ? NULL : mapping->x};
    return results_check_apart(results, keys, "give it to --series or --panel (--rows, in a table)", error) &&
           (plot->drawing->pivot = pivot_new(results, &plan, error));
}

// Unless metrics are chosen, only the primary metric is drawn.
static bool choose_metrics(Plot *plot, const Mapping *mapping, GError **error) {
    const Pivot *pivot = plot->drawing->pivot;
    plot->x_metric = plot->x ? SIZE_MAX : pivot_find_metric(pivot, mapping->x);
    for (size_t m = 0; m < pivot->featured; m++)
        if (mapping->metric
                ? g_str_equal(pivot_metric(pivot, m)->name, mapping->metric)
                : m != plot->x_metric && (plot->results->query->names->len || plot->metrics->len == 0 ||
                                          strchr(pivot_metric(pivot, m)->name, '@')))
            g_array_append_val(plot->metrics, m);
    return plot->metrics->len ||
           FAIL(error, "nothing lies along the y axis; choose a --metric other than that of --x");
}

static bool closes_with_mean(const Plot *plot) {
    return plot->kind->side_by_side && plot->drawing->pivot->means->len && plot->x &&
           plot->x->levels->len > 1;
}

static Axis make_x_axis(Plot *plot) {
    const Query *query = plot->results->query;
    if (!plot->x) {
        const Measure *measure = pivot_metric(plot->drawing->pivot, plot->x_metric);
        return axis_from_zero(axis_name(plot->figure, query, measure->label), measure->unit,
                              plot->figure->style.log_x);
    }
    if (plot->x->numeric && !plot->kind->side_by_side)
        return factor_axis(plot->figure, query, plot->x, plot->wanted);
    // Names such as those of benchmarks say what they are.
    bool titled = plot->x->numeric || query_label(query, plot->x->name) != plot->x->name ||
                  !g_str_equal(plot->x->name, FACTOR_GROUP);
    Axis axis = axis_empty(titled ? axis_name(plot->figure, query, plot->x->name) : "", "1");
    FOR_EACH (char, level, plot->x->levels)
        g_ptr_array_add(plot->categories, (char *)query_label(query, level));
    if (closes_with_mean(plot))
        g_ptr_array_add(plot->categories, (char *)query_label(query, "Geomean"));
    axis.categories = plot->categories;
    return axis;
}

static double place_of(const Plot *plot, size_t rank) {
    double number = (double)rank;
    if (plot->categories->len == 0)
        level_number(plot->x->levels->pdata[rank], &number);
    return number;
}

static Datum datum_for(Plot *plot, size_t cell, size_t metric) {
    const Pivot *pivot = plot->drawing->pivot;
    const Change *change = pivot_change(pivot, cell, metric);
    const Aggregate *along = plot->x ? NULL : pivot_change(pivot, cell, plot->x_metric)->other;
    double x = plot->x ? place_of(plot, cell_rank(plot->results->cells->pdata[cell], plot->x))
               : along ? along->estimate.mean
                       : NAN;
    Datum datum = pivot->baseline ? datum_of_ratio(x, &change->contrast) : datum_of(x, change->other);
    if (along) {
        datum.x_low = estimate_floor(&along->estimate);
        datum.x_high = along->estimate.high;
        datum.run_count = 0;
    }
    const Style *style = &plot->figure->style;
    bool no_place = (style->log_x && x <= 0) || (style->log_y && datum.y <= 0);
    plot->unplaced += no_place;
    *(pivot->baseline && change->other && !isnan(x) ? &plot->unmatched : &plot->missing) +=
        isnan(x + datum.y) != 0;
    return isnan(x) || no_place ? datum_at(NAN, NAN) : datum;
}

static bool is_at(const Cell *cell, const Factor *factor, size_t rank) {
    return !factor || cell_rank(cell, factor) == rank;
}

static int compare_data(const void *a, const void *b) {
    return (((const Datum *)a)->x > ((const Datum *)b)->x) - (((const Datum *)a)->x < ((const Datum *)b)->x);
}

static void add_mean(const Plot *plot, GArray *data, size_t facet, size_t series, size_t metric) {
    const Pivot *pivot = plot->drawing->pivot;
    const char *level = plot->series->levels->pdata[series];
    const GeometricMean *mean = pivot_mean(
        pivot, level, plot->drawing->panel ? plot->drawing->panel->levels->pdata[facet] : NULL, metric);
    double x = plot->categories->len - 1.0;
    Datum datum =
        mean ? datum_of_ratio(x, &mean->contrast) : datum_at(x, level == pivot->baseline_level ? 1 : NAN);
    g_array_append_val(data, datum);
}

// Over a factor, every level has a place, so that a missing cell is a gap.
static GArray *gather(Plot *plot, size_t facet, size_t series, size_t metric) {
    GArray *data = g_array_new(false, false, sizeof(Datum));
    bool every_level = plot->x && !plot->kind->shows_all;
    size_t found = 0;
    for (size_t rank = 0; every_level && rank < plot->x->levels->len; rank++)
        g_array_append_vals(data, (Datum[]){datum_at(place_of(plot, rank), NAN)}, 1);
    for (size_t c = 0; c < plot->results->cells->len; c++) {
        const Cell *cell = plot->results->cells->pdata[c];
        if (!is_at(cell, plot->drawing->panel, facet) || !is_at(cell, plot->series, series) ||
            (plot->x && is_at(cell, plot->x, plot->x->levels->len)))
            continue;
        Datum datum = datum_for(plot, c, metric);
        found++;
        if (!every_level)
            g_array_append_val(data, datum);
        else if (!isnan(datum.y))
            g_array_index(data, Datum, cell_rank(cell, plot->x)) = datum;
    }
    bool expected = !plot->series ||
                    (plot->series != plot->x && (plot->series != plot->drawing->panel || series == facet));
    plot->missing += every_level && expected ? data->len - found : 0;
    if (every_level)
        g_array_sort(data, compare_data);
    if (closes_with_mean(plot))
        add_mean(plot, data, facet, series, metric);
    return data;
}

static void choose_series(Plot *plot) {
    for (size_t series = 0; series < facet_count(plot->series); series++) {
        bool given = !plot->series;
        for (size_t c = 0; !given && c < plot->results->cells->len; c++)
            for (size_t m = 0;
                 is_at(plot->results->cells->pdata[c], plot->series, series) && m < plot->metrics->len; m++)
                given |=
                    pivot_change(plot->drawing->pivot, c, g_array_index(plot->metrics, size_t, m))->other !=
                    NULL;
        if (given)
            g_array_append_val(plot->drawn, series);
        else
            warnings_add(plot->drawing->warnings, WARN_MISSING_CELL,
                         "%s gives nothing that is drawn, and is left out",
                         (char *)plot->series->levels->pdata[series]);
    }
}

static size_t side_by_side(const Plot *plot) {
    return plot->kind->side_by_side && plot->series != plot->x ? MAX(plot->drawn->len, 1) : 1;
}

static Axis make_y_axis(Plot *plot, size_t metric) {
    const Pivot *pivot = plot->drawing->pivot;
    const Measure *measure = pivot_metric(pivot, metric);
    const char *name = axis_name(plot->figure, plot->results->query, measure->label);
    return axis_from_zero(pivot->baseline ? figure_text(plot->figure, "%s ratio", name) : name,
                          pivot->baseline ? "1" : measure->unit, plot->figure->style.log_y);
}

static void add_guides(Plot *plot, const Panel *panel, size_t metric) {
    const Pivot *pivot = plot->drawing->pivot;
    const Peak *peak = &((Row *)plot->results->rows->pdata[0])->peak;
    if (pivot->baseline) {
        figure_add_guide(plot->figure, panel, 1, "", DASH_SOLID);
    } else if (peak->rate > 0 &&
               text_is_one_of(pivot_metric(pivot, metric)->name, "bandwidth|bandwidth.read")) {
        figure_add_guide(plot->figure, panel, peak->rate, peak_label(peak).text, DASH_DASHED);
    }
}

static void add_tier(Plot *plot, size_t tier, const Axis *x) {
    size_t metric = g_array_index(plot->metrics, size_t, tier), across = side_by_side(plot);
    Axis y = make_y_axis(plot, metric);
    for (size_t facet = 0; facet < facet_count(plot->drawing->panel); facet++) {
        Panel *panel = facet_add_panel(plot->drawing, plot->results->query, facet, tier,
                                       plot->metrics->len > 1 ? 0.75 : 1);
        panel->x = *x;
        panel->y = y;
        for (size_t slot = 0; slot < plot->drawn->len; slot++) {
            size_t series = g_array_index(plot->drawn, size_t, slot);
            Trace trace = {panel, series, gather(plot, facet, series, metric)};
            for (size_t i = 0; across > 1 && i < trace.data->len; i++)
                g_array_index(trace.data, Datum, i).x +=
                    GROUP_WIDTH * (((double)slot + 0.5) / (double)across - 0.5);
            panel_include(panel, trace.data);
            g_array_append_val(plot->traces, trace);
        }
        // No marker sits on an axis's end.
        axis_pad(&panel->x, 0.04);
        axis_pad(&panel->y, 0.02);
        if (facet == 0)
            add_guides(plot, panel, metric);
    }
}

static void caption_subject(const Plot *plot, GString *caption) {
    const Pivot *pivot = plot->drawing->pivot;
    const Query *query = plot->results->query;
    for (size_t i = 0; i < plot->metrics->len; i++)
        text_list_add(caption, i + 1 == plot->metrics->len ? " and " : ", ",
                      axis_name(plot->figure, query,
                                pivot_metric(pivot, g_array_index(plot->metrics, size_t, i))->label));
    g_string_append_printf(caption, " %s %s", plot->categories->len ? "by" : "against",
                           plot->x ? query_label(query, plot->x->name)
                                   : pivot_metric(pivot, plot->x_metric)->label);
    if (plot->series && plot->series != plot->x)
        g_string_append_printf(caption, ", for each %s", query_label(query, plot->series->name));
    if (plot->drawing->panel)
        g_string_append_printf(caption, ", with a panel per %s",
                               query_label(query, plot->drawing->panel->name));
    if (pivot->baseline)
        g_string_append_printf(caption, ", as ratios to %s",
                               level_title(plot->figure, query, pivot->baseline, pivot->baseline_level));
    g_string_append_c(caption, '.');
}

static void caption_means(const Plot *plot, GString *caption) {
    const GArray *means = plot->drawing->pivot->means;
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < means->len; i++) {
        fewest = MIN(fewest, g_array_index(means, GeometricMean, i).n);
        most = MAX(most, g_array_index(means, GeometricMean, i).n);
    }
    g_string_append_printf(caption, " The last group is the geometric mean of %s ratios.",
                           count_range(fewest, most).text);
}

static void write_caption(const Plot *plot) {
    const Pivot *pivot = plot->drawing->pivot;
    GString *caption = plot->figure->caption;
    size_t fewest = 0, most = 0;
    pivot_count_runs(pivot, &fewest, &most);
    caption_subject(plot, caption);
    FOR_EACH (Factor, factor, plot->results->factors)
        if (plot->kind->shows_all && factor->varies && factor != plot->x && factor != plot->series &&
            factor != plot->drawing->panel)
            g_string_append_printf(caption, " Points differ in %s.",
                                   query_label(plot->results->query, factor->name));
    if (most < 2)
        g_string_append_printf(caption, " Each %s is one run (n = 1), so there are no intervals.",
                               plot->kind->noun);
    else
        g_string_append_printf(
            caption, " Each %s is %s of n = %s runs; error bars are 95%% %s intervals%s.", plot->kind->noun,
            pivot->baseline ? "a ratio of geometric means" : "the mean", count_range(fewest, most).text,
            !pivot->baseline         ? "t"
            : pivot_has_pairs(pivot) ? "paired t"
                                     : "Welch",
            MAX(fewest, 2) <= MOST_RUNS_DRAWN && !pivot->baseline && plot->x ? ", and small dots single runs"
                                                                             : "");
    if (closes_with_mean(plot))
        caption_means(plot, caption);
    if (plot->missing)
        g_string_append_printf(caption, " %zu %s%s not measured, and left as a gap.", plot->missing,
                               plot->kind->noun, plot->missing == 1 ? " was" : "s were");
    if (plot->unmatched)
        g_string_append_printf(caption, " %zu %s no ratio, for want of a baseline.", plot->unmatched,
                               plot->unmatched == 1 ? "has" : "have");
    if (plot->series && plot->drawn->len < plot->series->levels->len)
        g_string_append_printf(caption, " Levels of %s that were not measured in this way are left out.",
                               query_label(plot->results->query, plot->series->name));
    if (plot->unplaced) {
        g_string_append_printf(caption, " %zu of 0 or less cannot be shown on a logarithmic axis.",
                               plot->unplaced);
        warnings_add(plot->drawing->warnings, WARN_MISSING_CELL,
                     "%zu cell%s of 0 or less left out, since a logarithmic axis has no place for that",
                     plot->unplaced, plot->unplaced == 1 ? " is" : "s are");
    }
}

static void check_levels(Plot *plot) {
    const Factor *factors[] = {plot->x, plot->series, plot->drawing->panel};
    FOR_EACH (Cell, cell, plot->results->cells) {
        for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
            if (!factors[i] || levels_get(cell->levels, factors[i]->name))
                continue;
            warnings_add(plot->drawing->warnings, WARN_MISSING_CELL,
                         "runs without a level of %s have no place in the figure, and are left out",
                         factors[i]->name);
            g_string_append_printf(plot->figure->caption, " Runs without a level of %s are left out.",
                                   factors[i]->name);
            return;
        }
    }
}

bool draw_cells(const MarkKind *kind, Study *study, const Mapping *mapping, Drawing *drawing,
                GError **error) {
    Figure *figure = drawing->figure;
    g_auto(Plot) plot = {kind,
                         study->results,
                         drawing,
                         figure,
                         .metrics = g_array_new(false, false, sizeof(size_t)),
                         .drawn = g_array_new(false, false, sizeof(size_t)),
                         .categories = g_ptr_array_new(),
                         .wanted = g_array_new(false, false, sizeof(Tick)),
                         .traces = g_array_new(false, false, sizeof(Trace))};
    if (!make_pivot(&plot, mapping, error) || !choose_metrics(&plot, mapping, error))
        return false;
    drawing->warnings = g_ptr_array_ref(drawing->pivot->warnings);
    choose_series(&plot);
    Axis x = make_x_axis(&plot);
    figure_wrap(figure, facet_count(drawing->panel), plot.metrics->len,
                plot.categories->len * fmax(1.45 * figure->scene->line, 4.0 * (double)side_by_side(&plot)));
    for (size_t tier = 0; tier < plot.metrics->len; tier++)
        add_tier(&plot, tier, &x);
    for (size_t slot = 0; plot.series && slot < plot.drawn->len; slot++) {
        size_t series = g_array_index(plot.drawn, size_t, slot);
        legend_add(
            figure->legend, kind->swatch,
            kind->swatch == SWATCH_MARKER ? ink_for_marker(kind->ink(&figure->style, series))
                                          : kind->ink(&figure->style, series),
            level_title(figure, study->results->query, plot.series, plot.series->levels->pdata[series]));
    }
    if (!figure_lay_out(figure, error))
        return false;
    FOR_EACH (Panel, panel, figure->panels) {
        double edge = panel_x(panel, plot.categories->len - 1.5);
        if (closes_with_mean(&plot))
            scene_line(figure->scene, (Point){edge, panel->area.y},
                       (Point){edge, panel->area.y + panel->area.height},
                       ink_line(MID_GREY, 0.5, DASH_DOTTED));
    }
    for (size_t i = 0; i < plot.traces->len; i++) {
        const Trace *trace = &g_array_index(plot.traces, Trace, i);
        kind->draw(figure, trace->panel, trace->data, GROUP_WIDTH / (double)side_by_side(&plot),
                   kind->ink(&figure->style, trace->series));
    }
    figure_finish(figure);
    write_caption(&plot);
    check_levels(&plot);
    caption_treatment(figure, study);
    if (figure->guides->len && !drawing->pivot->baseline &&
        ((Row *)study->results->rows->pdata[0])->peak.rate > 0)
        caption_peak(figure, &((Row *)study->results->rows->pdata[0])->peak);
    return true;
}
