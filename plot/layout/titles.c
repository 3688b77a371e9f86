#include "plot/layout/titles.h"

#define MOST_TITLE_LINES 3

static char **lines_of(Scene *scene, const char *text, double width, int most) {
    return text && *text ? scene_wrap(scene, text, width, most) : g_new0(char *, 1);
}

char **panel_title_lines(Figure *figure, const Panel *panel) {
    return lines_of(figure->scene, panel->title, panel->area.width, 2);
}

char **x_title_lines(Figure *figure, size_t row) {
    const Panel *panel = figure_panel_at(figure, row, 0), *below = figure_panel_at(figure, row + 1, 0);
    g_autofree char *title = below && g_str_equal(below->x.quantity, panel->x.quantity) ? NULL
                             : !below && figure->style.xlabel ? g_strdup(figure->style.xlabel)
                                                              : axis_title(&panel->x);
    return lines_of(figure->scene, title, figure->style.width - 2 * MARGIN, MOST_TITLE_LINES);
}

char **y_title_lines(Figure *figure, size_t row, double *middle) {
    const Panel *panel = figure_panel_at(figure, row, 0),
                *above = row ? figure_panel_at(figure, row - 1, 0) : NULL, *last = panel;
    for (const Panel *next = NULL; panel->title && (next = figure_panel_at(figure, last->row + 1, 0)) &&
                                   g_str_equal(next->y.quantity, panel->y.quantity);)
        last = next;
    g_autofree char *title = panel->title && above && g_str_equal(above->y.quantity, panel->y.quantity) ? NULL
                             : !above && figure->style.ylabel ? g_strdup(figure->style.ylabel)
                                                              : axis_title(&panel->y);
    double height = last->area.y + last->area.height - panel->area.y;
    *middle = panel->area.y + height / 2;
    // It may reach a little into the gaps between panels.
    return lines_of(figure->scene, title, height + figure->scene->line, MOST_TITLE_LINES);
}

char **row_name_lines(Figure *figure, const Panel *panel, size_t row) {
    return scene_wrap(figure->scene, panel->rows->pdata[row], figure_row_name_width(figure),
                      MAX(1, (int)(panel_row_height(panel) / figure->scene->line)));
}

size_t row_stride(const Figure *figure, const Panel *panel) {
    return (size_t)ceil(figure->scene->line / panel_row_height(panel) - 1e-6);
}

void draw_lines(Scene *scene, char **lines, double x, double top, double anchor) {
    for (size_t i = 0; lines[i]; i++)
        scene_text(scene, lines[i], x, top + (double)i * scene->line, anchor);
}

char **right_title_lines(Figure *figure, const Panel *panel) {
    g_autofree char *title = axis_title(&panel->twin->y);
    return lines_of(figure->scene, title, panel->area.height + figure->scene->line, MOST_TITLE_LINES);
}

static Box flow_at_side(Figure *figure, Point corner, bool draw) {
    return legend_flow(figure->legend, figure->scene, (Box){corner.x, corner.y, 0.4 * figure->style.width, 0},
                       true, draw);
}

double legend_side_width(Figure *figure) {
    if (figure->style.legend != LEGEND_RIGHT || figure->legend->len == 0)
        return 0;
    return flow_at_side(figure, (Point){0, 0}, false).width + 0.7 * figure->scene->font_size;
}

// It lines up with the panels if that costs no further row.
static double flow_on_top(Figure *figure, Box frame, double left, bool draw) {
    Box indented = {left, frame.y, frame.width + MARGIN - left, 0};
    double height = legend_flow(figure->legend, figure->scene, frame, false, false).height;
    bool fits = legend_flow(figure->legend, figure->scene, indented, false, false).height <= height;
    if (draw)
        legend_flow(figure->legend, figure->scene, fits ? indented : frame, false, true);
    return height;
}

double flow_head(Figure *figure, double left, bool draw) {
    Scene *scene = figure->scene;
    Box frame = {MARGIN, MARGIN, figure->style.width - 2 * MARGIN, 0};
    if (figure->style.title) {
        g_auto(GStrv) lines = scene_wrap(scene, figure->style.title, frame.width, MOST_TITLE_LINES);
        if (draw)
            draw_lines(scene, lines, figure->style.width / 2, frame.y, 0.5);
        frame.y += (g_strv_length(lines) + 0.2) * scene->line;
    }
    if (figure->style.legend == LEGEND_TOP)
        frame.y += flow_on_top(figure, frame, left, draw);
    if (figure->style.legend == LEGEND_RIGHT && draw) {
        double width = flow_at_side(figure, (Point){0, 0}, false).width;
        Box filled = flow_at_side(
            figure, (Point){figure->style.width - MARGIN - width, frame.y + scene->line / 2}, true);
        figure->legend_has_no_room = filled.y + filled.height > scene->height;
    }
    if (figure->has_strip)
        return frame.y + 1.6 * scene->line;
    return frame.y + (((Panel *)figure->panels->pdata[0])->title ? 0.15 : 0.65) * scene->line;
}
