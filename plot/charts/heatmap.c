// One metric per channel, socket, core or process, over time.
#include "plot/charts/charts.h"
#include "plot/layout/marks.h"

#define MOST_ROWS 512
#define SHADES 64
#define BAR_WIDTH 0.8 // in font sizes
// Cells overlap by this many points, or a viewer shows seams between them.
#define OVERLAP 0.25

static GPtrArray *choose_rows(Analysis *analysis) {
    static const Level levels[] = {LEVEL_CHANNEL, LEVEL_SOCKET, LEVEL_CORE, LEVEL_PROCESS};
    const Query *query = analysis->query;
    const char *names[] = {analysis->shape ? analysis->shape->name : "cpu", "cpu", "ipc"};
    for (size_t l = 0; l < G_N_ELEMENTS(levels); l++) {
        for (size_t n = 0; n < (query->names->len ? 1 : G_N_ELEMENTS(names)) &&
                           (query->by == LEVEL_SYSTEM || query->by == levels[l]);
             n++) {
            g_autoptr(GPtrArray) rows = analysis_per_scope(analysis, names[n], levels[l]);
            if (rows->len > (query->by == LEVEL_SYSTEM))
                return g_steal_pointer(&rows);
        }
    }
    return NULL;
}

static int shade_of(const Axis *scale, double value) {
    return isnan(value) ? -1 : (int)lround(fmin(fmax(axis_place(scale, value), 0), 1) * (SHADES - 1));
}

// Samples narrower than a point share a cell, which shows their highest, so that no spike is lost.
static void draw_row(Figure *figure, const Panel *panel, const Axis *scale, const Curve *curve, size_t row) {
    double height = panel_row_height(panel), right_edge = panel->area.x + panel->area.width;
    Box cell = {panel_x(panel, to_seconds(curve->edges[0])), panel->area.y + (double)row * height, 0,
                height + (row + 1 < panel->rows->len ? OVERLAP : 0)};
    double left = cell.x, highest = NAN;
    int open_shade = -1;
    for (size_t i = 0; i <= curve->count; i++) {
        double right = panel_x(panel, to_seconds(curve->edges[MIN(i + 1, curve->count)]));
        highest = i < curve->count ? fmax(highest, curve->values[i]) : NAN;
        if (right - left < 1 && i + 1 < curve->count)
            continue;
        int shade = shade_of(scale, highest);
        if (shade != open_shade) {
            cell.width = fmin(left + (shade < 0 ? 0 : OVERLAP), right_edge) - cell.x;
            if (open_shade >= 0)
                scene_box(figure->scene, cell,
                          ink_fill(colour_for_level((double)open_shade / (SHADES - 1)), 1));
            cell.x = left;
            open_shade = shade;
        }
        left = right;
        highest = NAN;
    }
}

static void draw_colour_bar(Figure *figure, const Panel *panel, const Axis *scale, char **title) {
    Scene *scene = figure->scene;
    Box bar = {panel->area.x + panel->area.width + 0.6 * scene->font_size, panel->area.y,
               BAR_WIDTH * scene->font_size, panel->area.height};
    double step = bar.height / SHADES, labels = bar.x + bar.width + 3.5 * scene->pen;
    for (int i = 0; i < SHADES; i++)
        scene_box(scene, (Box){bar.x, bar.y + i * step, bar.width, step + (i + 1 < SHADES ? OVERLAP : 0)},
                  ink_fill(colour_for_level(1 - (double)i / (SHADES - 1)), 1));
    Ink ink = ink_line(BLACK, 0.5, DASH_SOLID);
    scene_box(scene, bar, ink);
    for (size_t i = 0; i < scale->ticks->len; i++) {
        const Tick *tick = &g_array_index(scale->ticks, Tick, i);
        double y = bar.y + (1 - axis_place(scale, tick->value)) * bar.height;
        scene_line(scene, (Point){bar.x + bar.width, y}, (Point){labels - 1.5 * scene->pen, y}, ink);
        scene_text(scene, tick->label.text, labels, y - scene->line / 2, 0);
    }
    for (size_t i = 0; title[i]; i++)
        scene_text_turned(scene, title[i],
                          labels + axis_widest_label(scale, scene) + ((double)i + 0.2) * scene->line,
                          bar.y + bar.height / 2);
}

// "socket0.channel3" is too long to stand beside every row.
static char *row_name(const char *scope) {
    GString *name = g_string_new(scope);
    if (g_str_has_prefix(scope, "socket") && strchr(scope, '.')) {
        g_string_replace(name, "socket", "S", 1);
        g_string_replace(name, ".channel", " ch", 1);
        g_string_replace(name, ".", " ", 0);
    }
    return g_string_free(name, false);
}

Figure *chart_heatmap(Analysis *analysis, const Style *style, GError **error) {
    g_autoptr(GPtrArray) rows = choose_rows(analysis);
    if (!rows)
        return FAIL_NULL(error,
                         "%s: the log has no such figures per channel, socket or core; collect with perf "
                         "stat -A, --per-socket or --no-merge, or with PCM",
                         analysis->run->name);
    if (rows->len > MOST_ROWS)
        return FAIL_NULL(error, "%u rows pass a heat map's limit of %d; choose a coarser --by", rows->len,
                         MOST_ROWS);
    const Metric *first = rows->pdata[0];
    g_autoptr(Figure) figure = figure_new(style);
    Scene *scene = figure->scene;
    Panel *panel = figure_add_panel(figure, 0.9);
    if (!chart_require_curve(analysis, first, error) ||
        !chart_time_axis(&panel->x, analysis->run, style, error))
        return NULL;
    g_autofree char *quantity_name =
        g_strndup(first->label, strlen(first->label) - strlen(first->scope) - strlen(", "));
    Axis scale = {.quantity = quantity_name, .unit = first->unit};
    panel->rows = g_ptr_array_new_with_free_func(g_free);
    panel->row_lines = fmin(rows->len > 16 ? 0.99 : 1.02, 18.0 / rows->len);
    FOR_EACH (Metric, metric, rows) {
        g_ptr_array_add(panel->rows, row_name(metric->scope));
        axis_include_curve(&scale, &metric->curve);
    }
    if (!figure_limit(figure, &scale, error))
        return NULL;
    // The bar's margin must be known before its height is, so room is kept for the most that a low bar needs.
    double least_bar = style->height > 0 ? fmax(0.5 * style->height, 3 * scene->line) : 7.2 * scene->line;
    axis_choose_ticks(&scale, scene, least_bar, false);
    g_autofree char *title = axis_title(&scale);
    g_auto(GStrv) title_lines = scene_wrap(scene, title, least_bar + scene->line, 3);
    figure->right_margin = (0.6 + BAR_WIDTH) * scene->font_size + 3.5 * scene->pen +
                           axis_widest_label(&scale, scene) +
                           (g_strv_length(title_lines) + 0.2) * scene->line;
    bool fits = figure_lay_out(figure, error);
    for (size_t row = 0; fits && row < rows->len; row++)
        draw_row(figure, panel, &scale, &((Metric *)rows->pdata[row])->curve, row);
    if (fits)
        draw_colour_bar(figure, panel, &scale, title_lines);
    axis_clear(&scale);
    if (!fits)
        return NULL;
    figure_finish(figure);
    g_string_printf(figure->caption,
                    "%s over time for each of %u parts of the machine, in %s (n = 1 run). White is time that "
                    "was not measured.%s",
                    quantity_name, rows->len, run_title(analysis->run),
                    (double)first->curve.count > panel->area.width
                        ? " Where samples are narrower than a cell, it shows their highest."
                        : "");
    return g_steal_pointer(&figure);
}
