#include "plot/mapping/chart.h"

void drawing_clear(Drawing *drawing) {
    g_clear_pointer(&drawing->figure, figure_free);
    g_clear_pointer(&drawing->facets, g_ptr_array_unref);
    g_clear_pointer(&drawing->shares, g_free);
    g_clear_pointer(&drawing->trend, trend_free);
    g_clear_pointer(&drawing->pivot, pivot_free);
    g_clear_pointer(&drawing->warnings, g_ptr_array_unref);
}

GPtrArray *chart_uses(const Chart *chart) {
    GPtrArray *names = g_ptr_array_new();
    for (const char *const *name = chart->uses; name && *name; name++)
        g_ptr_array_add(names, (char *)*name);
    return names;
}

static bool choose_facets(Drawing *drawing, const Query *query, GError **error) {
    const Factor *panel = drawing->panel;
    FOR_EACH (char, level, panel->levels)
        if (!is_hidden(&drawing->figure->style, query, panel->name, level))
            g_ptr_array_add(drawing->facets, level);
    if (drawing->facets->len > MOST_PANELS)
        return FAIL(error, "%s has %u levels, past the limit of %d panels; keep fewer with --where",
                    panel->name, drawing->facets->len, MOST_PANELS);
    return drawing->facets->len || FAIL(error, "--hide leaves nothing to draw; hide less");
}

static bool names_something(const Study *study, const char *text) {
    Style alone = {.hidden = (char *[]){(char *)text, NULL}};
    const Query *query = &study->plan.query;
    FOR_EACH (Row, row, study->results->rows) {
        if (levels_are_hidden(&alone, query, row->levels) || is_hidden(&alone, query, NULL, row->name))
            return true;
        FOR_EACH (Measure, measure, row->measures)
            if (is_hidden(&alone, query, NULL, measure->name))
                return true;
    }
    return g_str_equal(text, "phases");
}

bool chart_draw(const Chart *chart, Study *study, const Mapping *mapping, const Style *style,
                Drawing *drawing, GError **error) {
    drawing->figure = figure_new(style);
    drawing->facets = g_ptr_array_new();
    if (!check_colours(style, error))
        return false;
    for (char **text = style->hidden; text && *text; text++)
        if (!names_something(study, *text))
            warnings_add(drawing->figure->scene->warnings, WARN_UNUSED_FLAG,
                         "--hide '%s' names no level, metric or run of these logs", *text);
    // Each metric has panels of its own anyway.
    bool by_metric = g_strcmp0(mapping->panel, METRIC_AS_FACTOR) == 0 &&
                     !results_find_factor(study->results, METRIC_AS_FACTOR);
    if (mapping->panel && !by_metric &&
        !(drawing->panel = results_factor(study->results, "--panel", mapping->panel, error)))
        return false;
    if (drawing->panel && !choose_facets(drawing, &study->plan.query, error))
        return false;
    if (!chart->draw(study, mapping, drawing, error))
        return false;
    if (!drawing->figure->legend_has_no_room)
        return true;
    Style on_top = *style;
    on_top.legend = LEGEND_TOP;
    drawing_clear(drawing);
    bool drawn = chart_draw(chart, study, mapping, &on_top, drawing, error);
    warnings_add(drawing->figure->scene->warnings, WARN_FIGURE_ROOM,
                 "the legend has no room there, and stands on top; make some with --ylim or a larger --size");
    return drawn;
}

Phrase count_range(size_t fewest, size_t most) {
    return fewest >= most ? phrase("%zu", most) : phrase("%zu to %zu", fewest, most);
}

size_t facet_count(const Drawing *drawing) {
    return drawing->panel ? drawing->facets->len : 1;
}

long facet_of(const Drawing *drawing, const Levels *levels) {
    if (!drawing->panel)
        return 0;
    const char *level = levels_get(levels, drawing->panel->name);
    guint facet = 0;
    if (level)
        return g_ptr_array_find_with_equal_func(drawing->facets, level, g_str_equal, &facet) ? (long)facet
                                                                                             : -1;
    warnings_add(drawing->figure->scene->warnings, WARN_MISSING_CELL,
                 "runs without a level of %s have no panel, and are left out", drawing->panel->name);
    return -1;
}

Panel *facet_add_panel(Drawing *drawing, const Query *query, size_t facet, size_t tier, double weight) {
    Figure *figure = drawing->figure;
    Panel *panel = figure_add_panel(figure, facet, weight);
    panel->x_share = figure->style.free_x ? facet + 1 : 1;
    panel->y_share = figure->style.free_y ? 0 : tier + 1;
    if (drawing->panel)
        panel->title = level_title(figure, query, drawing->panel, drawing->facets->pdata[facet]);
    return panel;
}
