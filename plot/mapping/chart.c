#include "plot/mapping/chart.h"

void drawing_clear(Drawing *drawing) {
    figure_free(drawing->figure);
    g_free(drawing->shares);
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

bool chart_draw(const Chart *chart, Study *study, const Mapping *mapping, const Style *style,
                Drawing *drawing, GError **error) {
    drawing->figure = figure_new(style);
    // Each metric has panels of its own anyway.
    bool by_metric = g_strcmp0(mapping->panel, METRIC_AS_FACTOR) == 0 &&
                     !results_find_factor(study->results, METRIC_AS_FACTOR);
    if (mapping->panel && !by_metric &&
        !(drawing->panel = results_factor(study->results, "--panel", mapping->panel, error)))
        return false;
    if (drawing->panel && drawing->panel->levels->len > MOST_PANELS)
        return FAIL(error, "%s has %u levels, past the limit of %d panels; keep fewer with --where",
                    mapping->panel, drawing->panel->levels->len, MOST_PANELS);
    return chart->draw(study, mapping, drawing, error);
}

const char *axis_name(Figure *figure, const Query *query, const char *name) {
    bool plain_word = strlen(name) > 2 && !name[strspn(name, G_CSET_a_2_z " ")];
    if (query_label(query, name) != name || !plain_word)
        return query_label(query, name);
    return figure_text(figure, "%c%s", g_ascii_toupper(*name), name + 1);
}

const char *shared_quantity(const char *unit) {
    static const char *const labels[][2] = {{"B/s", "Bandwidth"}, {"%", "Share"},  {"s", "Time"},
                                            {"W", "Power"},       {"B", "Volume"}, {"J", "Energy"},
                                            {"1/s", "Rate"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_str_equal(unit, labels[i][0]))
            return labels[i][1];
    return "Value";
}

const char *level_title(Figure *figure, const Query *query, const Factor *factor, const char *level) {
    if (query_label(query, level) != level || !factor->numeric)
        return query_label(query, level);
    return figure_text(figure, "%s = %s", axis_name(figure, query, factor->name), level);
}

Phrase count_range(size_t fewest, size_t most) {
    return fewest >= most ? phrase("%zu", most) : phrase("%zu to %zu", fewest, most);
}

size_t facet_count(const Factor *factor) {
    return factor ? factor->levels->len : 1;
}

long facet_of(const Factor *factor, const Levels *levels, Figure *figure) {
    const char *level = factor ? levels_get(levels, factor->name) : NULL;
    if (factor && !level)
        warnings_add(figure->scene->warnings, WARN_MISSING_CELL,
                     "runs without a level of %s have no panel, and are left out", factor->name);
    return !factor ? 0 : level ? (long)GPOINTER_TO_SIZE(g_hash_table_lookup(factor->ranks, level)) : -1;
}

Panel *facet_add_panel(Drawing *drawing, const Query *query, size_t facet, size_t tier, double weight) {
    Figure *figure = drawing->figure;
    Panel *panel = figure_add_panel(figure, facet, weight);
    panel->x_share = figure->style.free_x ? facet + 1 : 1;
    panel->y_share = figure->style.free_y ? 0 : tier + 1;
    if (drawing->panel)
        panel->title = level_title(figure, query, drawing->panel, drawing->panel->levels->pdata[facet]);
    return panel;
}
