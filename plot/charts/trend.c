// Each build's mean, with the lasting levels as steps through them.
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/cells.h"

// Past this many, the builds' own intervals would be a thicket.
#define MOST_WITH_INTERVALS 60

static double place_of(const Factor *along, const Cell *cell) {
    if (along->numeric)
        return factor_number(along, levels_get(cell->levels, along->name));
    return (double)cell_rank(cell, along);
}

static Phrase step_label(const Plateau *plateau) {
    return isnan(plateau->change.ratio) ? (Phrase){"from 0"} : quantity_change(plateau->change.ratio);
}

static void draw_plateaus(Figure *figure, const Panel *panel, const Trend *trend, const History *history) {
    Scene *scene = figure->scene;
    GArray *steps = points_new();
    double edge = place_of(trend->along, history->cells->pdata[0]);
    for (size_t i = 0; i < history->plateaus->len; i++) {
        const Plateau *plateau = &g_array_index(history->plateaus, Plateau, i);
        double last = place_of(trend->along, history->cells->pdata[plateau->to - 1]),
               x = panel_x(panel, edge);
        points_add(steps, edge, plateau->level);
        edge = plateau->to < history->cells->len
                   ? (last + place_of(trend->along, history->cells->pdata[plateau->to])) / 2
                   : last;
        points_add(steps, edge, plateau->level);
        if (i == 0)
            continue;
        Phrase change = step_label(plateau);
        scene_line(scene, (Point){x, panel->area.y}, (Point){x, panel->area.y + panel->area.height},
                   ink_line(MID_GREY, 0.5, DASH_DOTTED));
        double room =
            (plateau->to < history->cells->len ? panel_x(panel, edge) : panel->area.x + panel->area.width) -
            x;
        if (scene_text_width(scene, change.text) + 3 * scene->pen < room)
            scene_text(scene, change.text, x + 2 * scene->pen, panel->area.y + 0.5 * scene->line, 0);
    }
    draw_polyline(figure, panel, steps, ink_line(figure->style.grey ? BLACK : VERMILION, 1.2, DASH_SOLID));
}

static void write_caption(Figure *figure, const Trend *trend, const GPtrArray *shown) {
    size_t fewest = 0, most = 0;
    pivot_count_runs(trend->pivot, &fewest, &most);
    g_string_printf(figure->caption,
                    "Each point is %sn = %s run%s at one level of %s%s. The line gives the lasting levels",
                    most > 1 ? "the mean of " : "", count_range(fewest, most).text, plural(most),
                    trend->along->name,
                    most > 1 && ((History *)shown->pdata[0])->cells->len <= MOST_WITH_INTERVALS
                        ? ", with its 95% t interval"
                        : "");
    size_t changes = 0;
    FOR_EACH (History, history, shown) {
        for (size_t i = 1; i < history->plateaus->len && changes++ < 6; i++) {
            const Plateau *plateau = &g_array_index(history->plateaus, Plateau, i);
            g_string_append_printf(figure->caption, "%s %s %s %s at %s", changes == 1 ? ":" : ";",
                                   pivot_metric(trend->pivot, history->metric)->name,
                                   isnan(plateau->change.ratio) ? "rises" : "changes by",
                                   step_label(plateau).text,
                                   ((Cell *)history->cells->pdata[plateau->from])->title);
        }
    }
    if (!changes)
        g_string_append_printf(figure->caption, "; there is no lasting change in %s",
                               pivot_metric(trend->pivot, ((History *)shown->pdata[0])->metric)->name);
    g_string_append(figure->caption, changes || ((History *)shown->pdata[0])->metric ==
                                                    ((History *)shown->pdata[shown->len - 1])->metric
                                         ? "."
                                         : " or the other metrics drawn.");
    FOR_EACH (History, history, shown)
        if (history_unsettled(history) < history->cells->len)
            g_string_append_printf(
                figure->caption,
                " Since %s, %s has been different, but for too few builds to count as lasting.",
                ((Cell *)history->cells->pdata[history_unsettled(history)])->title,
                pivot_metric(trend->pivot, history->metric)->name);
    bool raised = false;
    FOR_EACH (Panel, panel, figure->panels)
        raised |= panel->y.low > 0;
    g_string_append_printf(figure->caption, " Open marks are blips, which the line ignores.%s",
                           raised ? " The value axis does not begin at 0." : "");
}

static Ink ink_of_builds(guint32 rgb, G_GNUC_UNUSED size_t pattern) {
    return ink_line(rgb == BLACK ? MID_GREY : rgb, 0.6, DASH_SOLID);
}

static void mark_builds(LongTable *table, const GPtrArray *histories) {
    g_autoptr(GHashTable) blips = g_hash_table_new(NULL, NULL); // of their aggregates
    bool crowded = false;
    FOR_EACH (History, history, histories) {
        crowded |= history->cells->len > MOST_WITH_INTERVALS;
        for (size_t i = 0; i < history->cells->len; i++)
            if (history->blips[i])
                g_hash_table_add(blips,
                                 (void *)cell_aggregate(history->cells->pdata[i],
                                                        pivot_metric(table->pivot, history->metric)->name));
    }
    for (size_t i = 0; i < table->entries->len; i++) {
        Entry *entry = long_table_entry(table, i);
        entry->datum.hollow = g_hash_table_contains(blips, entry_change(table, entry)->other);
        entry->datum.run_count = 0;
        if (crowded)
            entry->datum.low = entry->datum.high = NAN;
    }
}

static int compare_places(const void *a, const void *b, void *panel) {
    const History *left = *(History *const *)a, *right = *(History *const *)b;
    if (left->metric != right->metric || !panel)
        return left->metric < right->metric ? -1 : 1;
    return cell_rank(left->cells->pdata[0], panel) < cell_rank(right->cells->pdata[0], panel) ? -1 : 1;
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks marks = {.noun = "point",
                                .off_zero = true,
                                .least_width = 20,
                                .ink = ink_of_builds,
                                .draw = trace_draw_points};
    Figure *figure = drawing->figure;
    const Trend *trend = drawing->trend = trend_new(study->results, mapping->x, error);
    if (!trend)
        return false;
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    g_ptr_array_add(keys, (Factor *)trend->along);
    if (drawing->panel)
        g_ptr_array_add(keys, (Factor *)drawing->panel);
    if (drawing->panel && drawing->panel == trend->along)
        return FAIL(error, "%s is given to both --x and --panel; give it to only one", trend->along->name);
    if (!results_check_apart(study->results, keys, "give it to --panel", error))
        return false;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    size_t tiers = study->results->query->names->len ? trend->pivot->featured : 1;
    FOR_EACH (History, history, trend->histories)
        if (history->metric < tiers && facet_of(drawing, ((Cell *)history->cells->pdata[0])->levels) >= 0)
            g_ptr_array_add(shown, history);
    if (shown->len != tiers * facet_count(drawing) || shown->len == 0)
        return FAIL(error,
                    "not every panel has a history to draw; choose a --metric, or keep fewer with --where");
    g_ptr_array_sort_with_data(shown, compare_places, (Factor *)drawing->panel);
    g_auto(Cells) cells = cells_new(&marks, study, drawing);
    long_table_adopt(&cells.table, trend->pivot, trend->along);
    for (size_t metric = 0; metric < tiers; metric++)
        long_table_add_metric(&cells.table, metric);
    if (!long_table_fill(&cells.table, error))
        return false;
    mark_builds(&cells.table, shown);
    if (!cells_add_panels(&cells, error))
        return false;
    for (size_t i = 0; i < shown->len; i++) {
        Panel *panel = figure->panels->pdata[i];
        // Builds are counted in tens, and as many commits are named as fit.
        panel->x.binary = panel->x.sizes;
        panel->x.may_thin = true;
        axis_pad(&panel->y, 0.02);
        panel->headroom = ((History *)shown->pdata[i])->plateaus->len > 1 ? 1.2 : 0;
        panel->headroom_over = panel->y.high;
    }
    if (!figure_lay_out(figure, error))
        return false;
    plot_draw_traces(&cells.plot);
    for (size_t i = 0; i < shown->len; i++)
        draw_plateaus(figure, figure->panels->pdata[i], trend, shown->pdata[i]);
    figure_finish(figure);
    write_caption(figure, trend, shown);
    cells_end_caption(&cells);
    return true;
}

const Chart trend_chart = {.name = "trend", .view = VIEW_CELLS, .draw = draw};
