#include "plot/layout/figure.h"

#include "plot/layout/ticks.h"
#include "plot/layout/titles.h"

// Labels depend on the panels' size, and that on the labels. Margins only grow, so they soon settle.
#define MOST_PASSES 6

typedef struct {
    double left, gap, right;
} Margins;

static size_t count_rows(const Figure *figure) {
    return ((Panel *)figure->panels->pdata[figure->panels->len - 1])->row + 1;
}

static void choose_labelled(Figure *figure) {
    FOR_EACH (Panel, panel, figure->panels) {
        const Panel *below = figure_panel_at(figure, panel->row + 1, panel->column),
                    *left = panel->column ? figure_panel_at(figure, panel->row, panel->column - 1) : NULL;
        panel->labels_x = !below || !panel->x_share || below->x_share != panel->x_share;
        panel->labels_y = !left || !panel->y_share || left->y_share != panel->y_share;
    }
}

static void copy_ticks(Axis *axis, const Axis *from) {
    axis_clear(axis);
    *axis = *from;
    g_array_ref(axis->ticks);
}

// The first panel that has this one's x or y axis; itself, if it is the first.
static const Panel *first_to_share(const Figure *figure, const Panel *panel, bool x) {
    FOR_EACH (Panel, other, figure->panels)
        if (x ? panel->x_share && other->x_share == panel->x_share
              : panel->y_share && other->y_share == panel->y_share)
            return other;
    return panel;
}

static bool place_columns(Figure *figure, Margins margins, GError **error) {
    Scene *scene = figure->scene;
    double columns = (double)figure->columns,
           width =
               (figure->style.width - margins.left - margins.right - (columns - 1) * margins.gap) / columns;
    if (width < (figure->columns > 1 ? 3.5 : 5) * scene->font_size)
        return FAIL_LAYOUT(error, "the labels leave no room for the chart; give a wider --size, or --wide%s",
                           figure->columns > 1 ? ", or fewer panels across with --grid" : "");
    FOR_EACH (Panel, panel, figure->panels) {
        const Panel *first = first_to_share(figure, panel, true);
        panel->area.x = margins.left + (double)panel->column * (width + margins.gap);
        panel->area.width = width;
        if (first != panel)
            copy_ticks(&panel->x, &first->x);
        else if (!axis_choose_ticks(&panel->x, scene, width - (panel->x.categories ? 0 : scene->font_size),
                                    true))
            return FAIL_LAYOUT(error,
                               "%u names do not fit along the x axis; give --wide or a wider --size, or keep "
                               "fewer with --where",
                               panel->x.categories->len);
    }
    return true;
}

static double room_above(Figure *figure, size_t row) {
    double lines = 0;
    FOR_EACH (Panel, panel, figure->panels) {
        g_auto(GStrv) title = panel->row == row ? panel_title_lines(figure, panel) : NULL;
        lines = fmax(lines, title && *title ? g_strv_length(title) + 0.3 : 0);
    }
    return lines * figure->scene->line;
}

// Labels over an empty place in the grid need no room of their own.
static double room_below(Figure *figure, size_t row) {
    Scene *scene = figure->scene;
    const Panel *first = figure_panel_at(figure, row, 0), *below = figure_panel_at(figure, row + 1, 0);
    if (!first->labels_x)
        return (below->title ? 0.7 : 1.25) * scene->line;
    g_auto(GStrv) title = x_title_lines(figure, row);
    return x_label_drop(scene) + axis_label_height(&first->x, scene) +
           (0.15 + g_strv_length(title)) * scene->line +
           (below ? (*title ? 0.7 : 0.35) * scene->line : MARGIN);
}

static double natural_height(const Figure *figure, const Panel *panel) {
    double line = figure->scene->line,
           main = fmax(fmin(0.44 * figure->style.width, 130 * figure->scene->pen), 8 * line);
    if (figure->columns > 1)
        main = fmin(main, fmax(0.55 * figure->style.width / (double)figure->columns, 5.5 * line));
    return panel->rows ? fmax(panel->rows->len * panel->row_lines * line, panel->weight * main)
                       : fmax(panel->weight * main, 4.5 * line);
}

static double least_height(const Figure *figure, const Panel *panel) {
    return panel->rows && panel->row_lines >= 1
               ? 0.88 * panel->rows->len * panel->row_lines * figure->scene->line
               : 2.5 * figure->scene->line;
}

static bool place_rows(Figure *figure, GError **error) {
    size_t rows = count_rows(figure);
    g_autofree double *heights = g_new0(double, rows);
    double top = flow_head(figure, 0, false), fixed = top, natural = 0, least_scale = 0;
    FOR_EACH (Panel, panel, figure->panels)
        heights[panel->row] = fmax(heights[panel->row], natural_height(figure, panel));
    FOR_EACH (Panel, panel, figure->panels)
        least_scale = fmax(least_scale, least_height(figure, panel) / heights[panel->row]);
    for (size_t row = 0; row < rows; row++) {
        fixed += room_above(figure, row) + room_below(figure, row);
        natural += heights[row];
    }
    double height = figure->style.height > 0 ? figure->style.height
                                             : ceil(fmin(fixed + natural, floor(figure->style.highest))),
           scale = (height - fixed) / natural;
    if (scale < least_scale)
        return FAIL_LAYOUT(error,
                           "the chart needs a height of %.1f in, and has %.1f; give a larger --size, or "
                           "fewer metrics, runs or groups%s",
                           ceil((fixed + least_scale * natural) / 7.2) / 10, height / 72,
                           ((Panel *)figure->panels->pdata[0])->title ? ", or --wide" : "");
    figure->scene->height = height;
    for (size_t row = 0; row < rows; row++) {
        top += room_above(figure, row);
        FOR_EACH (Panel, panel, figure->panels)
            if (panel->row == row)
                panel->area = (Box){panel->area.x, top, panel->area.width, scale * heights[row]};
        top += scale * heights[row] + room_below(figure, row);
    }
    return true;
}

// Returns the width of its labels.
static double fit_y_axis(Figure *figure, Panel *panel) {
    Scene *scene = figure->scene;
    const Panel *first = first_to_share(figure, panel, false);
    double labels = 0, free = fmin(panel->headroom * scene->line / panel->area.height, 0.5);
    for (size_t row = 0; panel->rows && row < panel->rows->len; row += row_stride(figure, panel)) {
        g_auto(GStrv) lines = row_name_lines(figure, panel, row);
        for (char **line = lines; *line; line++)
            labels = fmax(labels, scene_text_width(scene, *line));
    }
    if (panel->rows)
        return labels;
    if (free > 0 && !panel->y.exact)
        axis_widen(&panel->y,
                   axis_value_at(&panel->y, axis_place(&panel->y, panel->headroom_over) / (1 - free)));
    if (first != panel)
        copy_ticks(&panel->y, &first->y);
    else
        axis_choose_ticks(&panel->y, scene, panel->area.height, false);
    return axis_widest_label(&panel->y, scene);
}

// Returns the room that the axis at its right takes, with its title.
static double fit_twin(Figure *figure, Panel *panel) {
    Scene *scene = figure->scene;
    Panel *twin = panel->twin;
    twin->area = panel->area;
    twin->x = panel->x;
    twin->labels_y = !panel->y_share || !figure_panel_at(figure, panel->row, panel->column + 1);
    axis_choose_ticks(&twin->y, scene, panel->area.height, false);
    g_auto(GStrv) title = right_title_lines(figure, panel);
    return tick_room(scene) + axis_widest_label(&twin->y, scene) +
           (g_strv_length(title) + 0.25) * scene->line;
}

static Margins measure_margins(Figure *figure) {
    Scene *scene = figure->scene;
    double titles = 0, outer = 0, inner = 0, before = 0, after = 0, beside = 0, middle = 0;
    FOR_EACH (Panel, panel, figure->panels) {
        double labels = fit_y_axis(figure, panel), left = 0, right = 0;
        outer = fmax(outer, panel->column == 0 ? labels : 0);
        inner = fmax(inner, panel->column > 0 && panel->labels_y ? labels + 0.4 * scene->font_size : 0);
        axis_overhang(&panel->x, scene, panel->area.width, &left, &right);
        before = fmax(before, left);
        after = fmax(after, right);
        double twin = panel->twin ? fit_twin(figure, panel) : 0;
        beside = fmax(beside, twin);
        if (twin > 0 && !panel->y_share)
            inner += panel->column == 1 ? twin : 0;
    }
    for (size_t row = 0; row < count_rows(figure); row++) {
        g_auto(GStrv) title = y_title_lines(figure, row, &middle);
        titles = fmax(titles, *title ? (g_strv_length(title) + 0.25) * scene->line : 0);
    }
    // Tilted names slide under those of the panel before, and under the y axis's title.
    bool tilted = ((Panel *)figure->panels->pdata[0])->x.tilt > 0;
    double between = tilted ? 0 : before + after + 0.5 * scene->font_size;
    return (Margins){MARGIN + fmax(titles + outer + tick_room(scene), before + (tilted ? 0 : titles)),
                     fmax(inner + tick_room(scene) + 0.4 * scene->font_size, between),
                     MARGIN + fmax(figure->right_margin + beside, after) + legend_side_width(figure)};
}

// Choosing ticks widens an axis, so each pass begins from the range of the data.
static void restore(Axis *axis, const Axis *settled) {
    axis_clear(axis);
    *axis = *settled;
}

bool figure_lay_out(Figure *figure, GError **error) {
    if (!figure_settle_ranges(figure, error))
        return false;
    choose_labelled(figure);
    g_autofree Panel *settled = g_new(Panel, figure->panels->len);
    for (size_t i = 0; i < figure->panels->len; i++)
        settled[i] = *(Panel *)figure->panels->pdata[i];
    Margins margins = {MARGIN, 0, MARGIN};
    for (int pass = 1;; pass++) {
        for (size_t i = 0; i < figure->panels->len; i++) {
            restore(&((Panel *)figure->panels->pdata[i])->x, &settled[i].x);
            restore(&((Panel *)figure->panels->pdata[i])->y, &settled[i].y);
        }
        if (!place_columns(figure, margins, error) || !place_rows(figure, error))
            return false;
        Margins needed = measure_margins(figure);
        if (pass == MOST_PASSES ||
            (needed.left <= margins.left && needed.gap <= margins.gap && needed.right <= margins.right))
            break;
        // Rounding up spares a pass for each fraction by which a narrower axis moves its labels.
        margins = (Margins){fmax(margins.left, ceil(needed.left)), fmax(margins.gap, ceil(needed.gap)),
                            fmax(margins.right, ceil(needed.right))};
    }
    flow_head(figure, margins.left, true);
    return true;
}
