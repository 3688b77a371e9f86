#include "plot/layout/colour_bar.h"

#include "plot/layout/ticks.h"

#define BAR_WIDTH 0.8 // in font sizes

void colour_bar_clear(ColourBar *colours) {
    axis_clear(&colours->scale);
    g_strfreev(colours->title);
}

bool colour_bar_plan(Figure *figure, ColourBar *colours, bool in_grid, GError **error) {
    Scene *scene = figure->scene;
    if (!figure_limit(figure, &colours->scale, "--ylim", g_steal_pointer(&figure->style.ylim), error))
        return false;
    // The bar's margin must be known before its height is, so room is kept for the most that a low bar needs.
    double least =
        figure->style.height > 0 ? fmax(0.5 * figure->style.height, 3 * scene->line) : 7.2 * scene->line;
    least = in_grid ? 4.5 * scene->line : least;
    axis_choose_ticks(&colours->scale, scene, least, false);
    g_autofree char *title = axis_title(&colours->scale);
    colours->title = scene_wrap(scene, title, least + scene->line, 3);
    figure->right_margin = (0.6 + BAR_WIDTH) * scene->font_size + 3.5 * scene->pen +
                           axis_widest_label(&colours->scale, scene) +
                           (g_strv_length(colours->title) + 0.2) * scene->line;
    return true;
}

void colour_bar_draw(Figure *figure, const ColourBar *colours) {
    Scene *scene = figure->scene;
    const Panel *panel = figure->panels->pdata[MIN(figure->columns, figure->panels->len) - 1];
    const Axis *scale = &colours->scale;
    char **title = colours->title;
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
