// Groups side by side: every run, the mean with its interval, and the change. A panel per metric.
#include "plot/charts/estimates.h"
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"

// With more groups, the figures move from under each row to a column beside it.
#define MOST_ROOMY 6

typedef struct {
    Figure *figure;
    const Pivot *pivot;
    GPtrArray *groups;  // Cell, with the baseline first
    GPtrArray *metrics; // names, one per panel
    bool roomy;
} Plot;

static void choose_metrics(Plot *plot) {
    Cell *baseline = plot->groups->pdata[0];
    bool chosen = cell_analysis(baseline, 0)->query->names->len > 0;
    FOR_EACH (Aggregate, aggregate, baseline->aggregates)
        if (chosen || plot->metrics->len == 0 || (g_str_equal(aggregate->name, "duration") && plot->roomy))
            g_ptr_array_add(plot->metrics, (char *)aggregate->name);
}

static Phrase describe_change(const Plot *plot, size_t group, const char *metric) {
    const Change *change = pivot_find_change(plot->pivot, pivot_group(plot->pivot, group), metric);
    if (!change || isnan(change->contrast.ratio))
        return (Phrase){""};
    const Contrast *contrast = &change->contrast;
    const char *doubt = change_is_tested(change) && !change_is_significant(change) ? " n.s." : "";
    if (!change_is_tested(change) || !plot->roomy)
        return phrase("%s%s", quantity_change(contrast->ratio).text, doubt);
    return phrase("%s [%s, %s]%s", quantity_change(contrast->ratio).text, quantity_change(contrast->low).text,
                  quantity_change(contrast->high).text, doubt);
}

// Names too long for the axis move to the legend, and letters stand for them.
static GPtrArray *name_rows(const Plot *plot) {
    Figure *figure = plot->figure;
    GPtrArray *rows = g_ptr_array_new_with_free_func(g_free);
    bool keyed = false;
    FOR_EACH (Cell, group, plot->groups) {
        g_auto(GStrv) lines = scene_wrap(figure->scene, group->title, figure_row_name_width(figure), 3);
        keyed |= g_strv_length(lines) > (plot->roomy ? 2U : 1U);
    }
    FOR_EACH (Cell, group, plot->groups) {
        Phrase key = rows->len < 26 ? phrase("%c", 'A' + rows->len) : phrase("%u", rows->len + 1);
        g_autofree char *entry = g_strdup_printf("%s: %s", key.text, group->title);
        if (keyed)
            legend_add(figure->legend, SWATCH_NONE, (Ink){.width = 0}, entry);
        g_ptr_array_add(rows, g_strdup(keyed ? key.text : group->title));
    }
    return rows;
}

static void plan_panel(Plot *plot, const char *metric) {
    Panel *panel = figure_add_panel(plot->figure, 0, 0);
    panel->x.log = plot->figure->style.log_x;
    panel->rows = name_rows(plot);
    panel->row_lines = plot->roomy ? 2.7 : 1.35;
    panel->row_anchor = plot->roomy ? 0.4 : 0.5;
    for (size_t g = 0; g < plot->groups->len; g++) {
        Cell *group = plot->groups->pdata[g];
        const Aggregate *aggregate = cell_aggregate(group, metric);
        if (!aggregate)
            continue;
        panel->x.quantity = aggregate->label;
        panel->x.unit = aggregate->unit;
        for (size_t i = 0; i < group->rows->len; i++)
            axis_include(&panel->x, aggregate->values[i]);
        axis_include(&panel->x, estimate_floor(&aggregate->estimate));
        axis_include(&panel->x, aggregate->estimate.high);
        double width = scene_text_width(plot->figure->scene, describe_change(plot, g, metric).text) +
                       plot->figure->scene->font_size / 2;
        if (!plot->roomy)
            plot->figure->right_margin = fmax(plot->figure->right_margin, width);
    }
    // No point sits on the axis's end.
    axis_pad(&panel->x, 0.03);
}

static void label_row(Plot *plot, const Panel *panel, size_t group, const Aggregate *aggregate, double y) {
    Scene *scene = plot->figure->scene;
    Phrase change = describe_change(plot, group, aggregate->name);
    if (!plot->roomy) {
        scene_text(scene, change.text, panel->area.x + panel->area.width + plot->figure->right_margin,
                   y - scene->line / 2, 1);
        return;
    }
    Phrase mean =
        quantity_with_error(aggregate->estimate.mean, aggregate->estimate.high - aggregate->estimate.mean,
                            fmax(fabs(panel->x.low), fabs(panel->x.high)), aggregate->unit);
    g_autofree char *both = g_strconcat(mean.text, *change.text ? ": " : "", change.text, NULL);
    double room = panel->area.width - 4 * scene->pen;
    g_auto(GStrv) lines = scene_wrap(
        scene, scene_text_width(scene, both) <= room || !*change.text ? both : change.text, room, 1);
    double half = scene_text_width(scene, lines[0]) / 2, left = panel->area.x + 3 * scene->pen;
    scene_text(scene, lines[0],
               fmin(fmax(panel_x(panel, aggregate->estimate.mean), left + half),
                    panel->area.x + panel->area.width - half),
               y + 0.33 * scene->line, 0.5);
}

static void draw_group(Plot *plot, const Panel *panel, size_t index, const char *metric) {
    Figure *figure = plot->figure;
    Cell *group = plot->groups->pdata[index];
    const Aggregate *aggregate = cell_aggregate(group, metric);
    if (!aggregate)
        return;
    double height = panel_row_height(panel), y = panel->area.y + ((double)index + panel->row_anchor) * height;
    guint32 colour = figure->style.grey ? BLACK : index == 0 ? BLUE : VERMILION;
    size_t shape = index > 0, count = group->rows->len;
    for (size_t i = 0; i < count; i++) {
        // Runs fan out above the mean in their order, so that equal values stay countable.
        double lift = height * (plot->roomy ? 0.15 + 0.2 * (double)i / (double)count : 0.3);
        if (!isnan(aggregate->values[i]))
            draw_marker(figure, panel, (Point){panel_x(panel, aggregate->values[i]), y - lift}, shape, 1.3,
                        ink_line(colour, 0.5, DASH_SOLID));
    }
    const Estimate *estimate = &aggregate->estimate;
    draw_interval(figure, panel, y, estimate_floor(estimate), estimate->high, true,
                  ink_line(colour, 1, DASH_SOLID));
    draw_marker(figure, panel, (Point){panel_x(panel, estimate->mean), y}, shape, 2.2, ink_fill(colour, 1));
    label_row(plot, panel, index, aggregate, y);
}

static void write_caption(const Plot *plot) {
    const Cell *baseline = plot->groups->pdata[0];
    size_t fewest = SIZE_MAX, most = 0;
    FOR_EACH (Cell, group, plot->groups) {
        fewest = MIN(fewest, cell_kept(group));
        most = MAX(most, cell_kept(group));
    }
    g_string_printf(plot->figure->caption,
                    "Open marks are single runs (n = %s per group); filled marks and bars are means with "
                    "95%% t intervals.",
                    count_range(fewest, most).text);
    if (plot->groups->len > 1)
        g_string_append_printf(
            plot->figure->caption,
            " Changes are ratios of geometric means against %s%s; n.s. marks one that is not shown at the "
            "5%% level (%s test on logarithms, with Holm's correction).",
            baseline->title, plot->roomy ? ", with unadjusted 95% intervals" : "",
            pivot_has_pairs(plot->pivot) ? "a paired t" : "Welch's");
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    Figure *figure = drawing->figure;
    const Style *style = &figure->style;
    g_autoptr(Pivot) pivot = pivot_of_groups(study->results, mapping->baseline, error);
    if (!pivot)
        return false;
    drawing->warnings = g_ptr_array_ref(pivot->warnings);
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (size_t place = 0; place < pivot_cell_count(pivot); place++)
        g_ptr_array_add(groups, pivot_cell(pivot, pivot_group(pivot, place)));
    Plot plot = {.figure = figure,
                 .pivot = pivot,
                 .groups = groups,
                 .metrics = metrics,
                 .roomy =
                     groups->len <= (style->height > 0 ? style->height / style->font_size / 9 : MOST_ROOMY)};
    choose_metrics(&plot);
    if (metrics->len == 0)
        return FAIL(error, "the first group gives no metric to draw; choose an event with --metric");
    legend_add(figure->legend, SWATCH_MARKER, ink_line(BLACK, 0.5, DASH_SOLID), "Run");
    legend_add(figure->legend, SWATCH_MARKER, ink_fill(BLACK, 1), "Mean with 95% CI");
    FOR_EACH (char, metric, metrics)
        plan_panel(&plot, metric);
    if (!figure_lay_out(figure, error))
        return false;
    for (size_t m = 0; m < metrics->len; m++)
        for (size_t group = 0; group < groups->len; group++)
            draw_group(&plot, figure->panels->pdata[m], group, metrics->pdata[m]);
    figure_finish(figure);
    write_caption(&plot);
    caption_treatment(figure, study);
    return true;
}

const Chart compare_chart = {.name = "compare", .view = VIEW_GROUPS, .draw = draw};
