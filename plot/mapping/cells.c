#include "plot/mapping/cells.h"

#include "ingest/base/text.h"
#include "plot/layout/marks.h"

static bool has_coloured_level(const LongTable *table, const char *name) {
    const Factor *factor = name ? results_find_factor(table->study->results, name) : NULL;
    guint32 rgb = 0;
    for (size_t i = 0; factor && i < factor->levels->len; i++)
        if (colour_is_chosen(&table->drawing->figure->style, &table->study->plan.query, name,
                             factor->levels->pdata[i], &rgb))
            return true;
    return false;
}

bool cells_read(Cells *cells, const Mapping *asked, Placing placing, GError **error) {
    LongTable *table = &cells->table;
    bool stacks = cells->marks->arrangement == ARRANGE_STACKS;
    Mapping own = *asked;
    const Mapping *mapping = &own;
    // Bars take the colours of their own levels once --colour names one.
    if (placing == PLACE_ALONG_NAMES && !own.series && !own.baseline && has_coloured_level(table, own.x))
        own.series = own.x;
    table->stacks = stacks;
    if (!long_table_map(table, mapping, stacks ? "--stack" : "--series", placing, error) ||
        !long_table_choose_metrics(table, mapping, error) || !long_table_fill(table, error))
        return false;
    const Factor *x = channel_factor(&table->x);
    bool by_number = table->x_metric != SIZE_MAX || (x && x->numeric && placing != PLACE_ALONG_NAMES);
    if (mapping->sort && by_number)
        return FAIL(error, "--sort is for names along the x axis, and this one has numbers; use 'plot bar'");
    if (mapping->sort)
        long_table_sort(table, stacks);
    return true;
}

static void caption_subject(const Cells *cells, GString *caption) {
    const LongTable *table = &cells->table;
    const Pivot *pivot = table->pivot;
    const Query *query = &table->study->plan.query;
    Figure *figure = table->drawing->figure;
    for (size_t i = 0; i < table->metrics->len; i++)
        text_list_add(
            caption, i + 1 == table->metrics->len ? " and " : ", ",
            axis_name(figure, query, pivot_metric(pivot, g_array_index(table->metrics, size_t, i))->label));
    const char *x = table->x_metric != SIZE_MAX ? pivot_metric(pivot, table->x_metric)->label
                                                : channel_name(&table->x, figure, query);
    if (*x && !table->x.by_metric)
        g_string_append_printf(caption, " %s %s", cells->categories->len ? "by" : "against", x);
    const char *series = channel_name(&table->series, figure, query);
    if (table->series.factors->len && !g_str_equal(series, x))
        g_string_append_printf(caption, ", %s %s",
                               cells->marks->arrangement == ARRANGE_STACKS ? "stacked by" : "for each",
                               series);
    if (table->drawing->panel)
        g_string_append_printf(caption, ", with a panel per %s",
                               query_label(query, table->drawing->panel->name));
    if (pivot->baseline)
        g_string_append_printf(caption, ", as ratios to %s",
                               level_title(figure, query, pivot->baseline, pivot->baseline_level));
    g_string_append_c(caption, '.');
    if (table->weighed_by_time)
        g_string_append(caption,
                        " The parts ran in turn, so each is weighted by its share of the time, and a bar "
                        "is the mean over them all.");
    FOR_EACH (Factor, factor, table->loose)
        g_string_append_printf(caption, " Points differ in %s.", query_label(query, factor->name));
}

static void caption_statistic(const Cells *cells, GString *caption) {
    const LongTable *table = &cells->table;
    const Marks *marks = cells->marks;
    size_t fewest = 0, most = 0;
    pivot_count_runs(table->pivot, &fewest, &most);
    Phrase runs = count_range(fewest, most);
    const char *centre = table->median ? "the median" : "the mean";
    bool dots = MAX(fewest, 2) <= MOST_RUNS_DRAWN && table->x_metric == SIZE_MAX;
    if (most < 2)
        g_string_append_printf(caption, " Each %s is one run (n = 1), so there are no intervals.",
                               marks->noun);
    else if (marks->statistic)
        g_string_append_printf(caption, " Each %s is of n = %s runs: %s.", marks->noun, runs.text,
                               marks->statistic);
    else if (marks->arrangement == ARRANGE_STACKS || !marks->draw)
        g_string_append_printf(caption, " Each %s is %s of n = %s runs; intervals are not shown.",
                               marks->noun, centre, runs.text);
    else if (table->pivot->baseline)
        g_string_append_printf(
            caption,
            " Each %s is a ratio of geometric means of n = %s runs; error bars are 95%% %s intervals.",
            marks->noun, runs.text, pivot_has_pairs(table->pivot) ? "paired t" : "Welch");
    else
        g_string_append_printf(caption, " Each %s is %s of n = %s runs; error bars are %s%s.", marks->noun,
                               centre, runs.text, table->median ? "quartiles" : "95% t intervals",
                               dots ? ", and small dots single runs" : "");
}

static void caption_means(const Pivot *pivot, GString *caption) {
    size_t fewest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < pivot->means->len; i++) {
        fewest = MIN(fewest, g_array_index(pivot->means, GeometricMean, i).n);
        most = MAX(most, g_array_index(pivot->means, GeometricMean, i).n);
    }
    g_string_append_printf(caption, " The last group is the geometric mean of %s ratios.",
                           count_range(fewest, most).text);
}

void cells_write_caption(const Cells *cells) {
    const LongTable *table = &cells->table;
    Figure *figure = table->drawing->figure;
    GString *caption = figure->caption;
    caption_subject(cells, caption);
    caption_statistic(cells, caption);
    const Panel *first = figure->panels->pdata[0];
    if (first->y.log && cells->marks->draw == trace_draw_bars)
        g_string_append_printf(caption, " The axis is logarithmic, and the bars begin at %s.",
                               quantity(first->y.low, first->y.unit).text);
    if (cells->closes_with_mean)
        caption_means(table->pivot, caption);
    if (cells->missing)
        g_string_append_printf(caption, " %zu %s%s not measured, and left %s.", cells->missing,
                               cells->marks->noun, cells->missing == 1 ? " was" : "s were",
                               cells->marks->arrangement == ARRANGE_STACKS ? "out of the stacks"
                                                                           : "as a gap");
    if (cells->unmatched)
        g_string_append_printf(caption, " %zu %s no ratio, since there is no baseline to compare with.",
                               cells->unmatched, cells->unmatched == 1 ? "has" : "have");
    if (cells->empty_series)
        g_string_append_printf(caption, " Levels of %s that were not measured in this way are left out.",
                               channel_name(&table->series, figure, &table->study->plan.query));
}

// A factor that is shown, but of which some cell has no level; or NULL.
static const Factor *find_lacking(const LongTable *table) {
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    g_ptr_array_extend(shown, table->x.factors, NULL, NULL);
    g_ptr_array_extend(shown, table->series.factors, NULL, NULL);
    if (table->drawing->panel)
        g_ptr_array_add(shown, (Factor *)table->drawing->panel);
    FOR_EACH (Cell, cell, table->study->results->cells)
        FOR_EACH (Factor, factor, shown)
            if (!levels_get(cell->levels, factor->name))
                return factor;
    return NULL;
}

void cells_end_caption(const Cells *cells) {
    const LongTable *table = &cells->table;
    Drawing *drawing = table->drawing;
    Figure *figure = drawing->figure;
    if (cells->unplaced) {
        g_string_append_printf(figure->caption, " %zu of 0 or less cannot be shown on a logarithmic axis.",
                               cells->unplaced);
        warnings_add(drawing->warnings, WARN_MISSING_CELL,
                     "%zu cell%s of 0 or less left out, since a logarithmic axis has no place for that",
                     cells->unplaced, cells->unplaced == 1 ? " is" : "s are");
    }
    const Factor *lacking = find_lacking(table);
    if (lacking)
        g_string_append_printf(figure->caption, " Runs without a level of %s are left out.", lacking->name);
    // A preset's own engine has warned of them.
    if (lacking && (drawing->pivot || lacking == drawing->panel))
        warnings_add(drawing->warnings, WARN_MISSING_CELL,
                     "runs without a level of %s have no place in the figure, and are left out",
                     lacking->name);
    plot_end_caption(&cells->plot);
}

static void set_mean_apart(const Cells *cells) {
    FOR_EACH (Panel, panel, cells->plot.figure->panels) {
        double edge = panel_x(panel, cells->categories->len - 1.5);
        scene_line(cells->plot.figure->scene, (Point){edge, panel->area.y},
                   (Point){edge, panel->area.y + panel->area.height}, ink_line(MID_GREY, 0.5, DASH_DOTTED));
    }
}

bool cells_draw(Cells *cells, GError **error) {
    Figure *figure = cells->table.drawing->figure;
    if (!cells_add_panels(cells, error))
        return false;
    cells_add_guides(cells);
    double highest = NAN;
    FOR_EACH (Panel, panel, figure->panels)
        highest = fmax(highest, panel->y.high);
    FOR_EACH (Panel, panel, figure->panels) {
        if (!figure->style.annotate || cells->marks->arrangement == ARRANGE_STACKS)
            continue;
        panel->headroom = cells->plot.turns_notes && cells->marks->arrangement == ARRANGE_GROUPS ? 2.4 : 1.3;
        panel->headroom_over = cells->table.scales->len > 1 || figure->style.free_y ? panel->y.high : highest;
    }
    if (!figure_lay_out(figure, error))
        return false;
    plot_draw_traces(&cells->plot);
    if (cells->closes_with_mean)
        set_mean_apart(cells);
    Notes notes = notes_new();
    plot_finish(&cells->plot, &notes);
    cells_write_caption(cells);
    cells_end_caption(cells);
    return true;
}
