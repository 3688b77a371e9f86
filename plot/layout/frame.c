// figure_finish(): what is drawn over and around the marks.
#include "plot/layout/figure.h"
#include "plot/layout/notes.h"
#include "plot/layout/ticks.h"
#include "plot/layout/titles.h"

static void draw_category(Scene *scene, const Axis *axis, size_t index, Point at) {
    g_auto(GStrv) lines = axis_name_lines(axis, scene, index);
    if (axis->tilt == 0)
        draw_lines(scene, lines, at.x, at.y, 0.5);
    else if (*lines)
        scene_text_tilted(scene, lines[0],
                          (Point){at.x, at.y + scene->line * cos(axis->tilt * G_PI / 180) / 2}, axis->tilt);
}

// Each run of places with one name has that under it, below a rule.
static void draw_groups(Scene *scene, const Panel *panel, double top, Ink ink) {
    const GPtrArray *groups = panel->x.groups;
    for (guint from = 0, to = 1; from < groups->len; from = to++) {
        while (to < groups->len && g_str_equal(groups->pdata[to], groups->pdata[from]))
            to++;
        double left = panel_x(panel, from - 0.42), right = panel_x(panel, to - 0.58);
        g_auto(GStrv) lines = scene_wrap(scene, groups->pdata[from], right - left, 1);
        scene_line(scene, (Point){left, top - 0.15 * scene->line}, (Point){right, top - 0.15 * scene->line},
                   ink);
        if (*lines)
            scene_text(scene, lines[0], (left + right) / 2, top, 0.5);
    }
}

static void draw_right_axis(Figure *figure, const Panel *panel, Ink ink) {
    Scene *scene = figure->scene;
    const Panel *twin = panel->twin;
    double right = panel->area.x + panel->area.width, labels = right + tick_room(scene);
    scene_line(scene, (Point){right, panel->area.y}, (Point){right, panel->area.y + panel->area.height}, ink);
    for (size_t i = 0; i < twin->y.ticks->len; i++) {
        const Tick *tick = &g_array_index(twin->y.ticks, Tick, i);
        double y = panel_y(twin, tick->value);
        scene_line(scene, (Point){right, y}, (Point){right + TICK * scene->pen, y}, ink);
        if (twin->labels_y)
            scene_text(scene, tick->label.text, labels, y - scene->line / 2, 0);
    }
    g_auto(GStrv) title = right_title_lines(figure, panel);
    for (size_t i = 0; twin->labels_y && title[i]; i++)
        scene_text_turned(scene, title[i],
                          labels + axis_widest_label(&twin->y, scene) + ((double)i + 0.25) * scene->line,
                          panel->area.y + panel->area.height / 2);
}

static void draw_x_axis(Scene *scene, const Panel *panel, Ink ink) {
    double bottom = panel->area.y + panel->area.height;
    if (panel->labels_x && panel->x.groups)
        draw_groups(scene, panel,
                    bottom + x_label_drop(scene) + axis_label_height(&panel->x, scene) - scene->line, ink);
    for (size_t i = 0; i < panel->x.ticks->len; i++) {
        const Tick *tick = &g_array_index(panel->x.ticks, Tick, i);
        double x = panel_x(panel, tick->value);
        scene_line(scene, (Point){x, bottom}, (Point){x, bottom + TICK * scene->pen}, ink);
        if (panel->labels_x && panel->x.categories)
            draw_category(scene, &panel->x, (size_t)tick->value, (Point){x, bottom + x_label_drop(scene)});
        else if (panel->labels_x)
            scene_text(scene, tick->label.text, x, bottom + x_label_drop(scene), 0.5);
    }
}

static void draw_y_tick(Scene *scene, const Panel *panel, double y, char **lines, Ink ink) {
    scene_line(scene, (Point){panel->area.x - TICK * scene->pen, y}, (Point){panel->area.x, y}, ink);
    if (panel->labels_y)
        draw_lines(scene, lines, panel->area.x - tick_room(scene), y - g_strv_length(lines) * scene->line / 2,
                   1);
}

static void draw_y_axis(Figure *figure, const Panel *panel, Ink ink) {
    for (size_t row = 0; panel->rows && row < panel->rows->len; row += row_stride(figure, panel)) {
        g_auto(GStrv) lines = row_name_lines(figure, panel, row);
        draw_y_tick(figure->scene, panel,
                    panel->area.y +
                        ((double)row + (lines[1] ? 0.5 : panel->row_anchor)) * panel_row_height(panel),
                    lines, ink);
    }
    for (size_t i = 0; !panel->rows && i < panel->y.ticks->len; i++) {
        Tick *tick = &g_array_index(panel->y.ticks, Tick, i);
        draw_y_tick(figure->scene, panel, panel_y(panel, tick->value), (char *[]){tick->label.text, NULL},
                    ink);
    }
}

// `first` begins a row.
static void draw_titles(Figure *figure, const Panel *first) {
    Scene *scene = figure->scene;
    double middle = 0, half = 0, right = first->area.x + first->area.width;
    g_auto(GStrv) beside = y_title_lines(figure, first->row, &middle);
    for (size_t i = 0; beside[i]; i++)
        scene_text_turned(scene, beside[i], MARGIN + (double)i * scene->line, middle);
    g_auto(GStrv) under = x_title_lines(figure, first->row);
    for (char **line = under; *line; line++)
        half = fmax(half, scene_text_width(scene, *line) / 2 + MARGIN);
    FOR_EACH (Panel, panel, figure->panels)
        right = fmax(right, panel->area.x + panel->area.width);
    draw_lines(scene, under, fmax(half, fmin((first->area.x + right) / 2, scene->width - half)),
               first->area.y + first->area.height + x_label_drop(scene) +
                   axis_label_height(&first->x, scene) + 0.15 * scene->line,
               0.5);
}

// Over the line or under it, as far left as there is room.
static void label_in_free_place(Figure *figure, const Panel *panel, const char *label, double y) {
    Scene *scene = figure->scene;
    Notes notes = notes_new();
    notes_avoid_scene(&notes, scene, panel, false);
    bool placed = false;
    for (int step = 0; !placed && 2 * step < panel->area.width; step++) {
        Box box = {panel->area.x + 3 * scene->pen + 4 * floor(step / 2.0),
                   step % 2 ? y + 1 : y - scene->line - 1, scene_text_width(scene, label), scene->line};
        if ((placed = notes_claim(&notes, panel, box)))
            scene_text(scene, label, box.x, box.y, 0);
    }
    if (!placed)
        warnings_add(scene->warnings, WARN_FIGURE_ROOM,
                     "the label '%s' has no room; name that line in the caption", label);
    notes_finish(&notes, figure);
}

static void draw_guide(Figure *figure, const Guide *guide) {
    Scene *scene = figure->scene;
    bool labelled = guide->in_legend;
    FOR_EACH (Panel, panel, figure->panels) {
        double y = panel_y(panel, guide->value);
        if (guide->vertical && guide_is_in(guide, panel) && guide->value >= panel->x.low &&
            guide->value <= panel->x.high) {
            double x = panel_x(panel, guide->value);
            scene_line_around_text(scene, (Point){x, panel->area.y},
                                   (Point){x, panel->area.y + panel->area.height}, guide->ink);
        }
        if (guide->vertical || !guide_is_in(guide, panel) || guide->value < panel->y.low ||
            guide->value > panel->y.high * (1 + 1e-9))
            continue;
        scene_line_around_text(scene, (Point){panel->area.x, y},
                               (Point){panel->area.x + panel->area.width, y}, guide->ink);
        if (labelled)
            continue;
        g_auto(GStrv) lines = scene_wrap(scene, guide->label, panel->area.width - 3 * scene->pen, 1);
        // A low panel has no room above its line.
        if (figure->style.legend == LEGEND_NONE || y - 1.05 * scene->line < panel->area.y - 0.1 * scene->line)
            label_in_free_place(figure, panel, lines[0], y);
        else
            scene_text(scene, lines[0], panel->area.x + 3 * scene->pen, y - 1.05 * scene->line, 0);
        labelled = true;
    }
}

void figure_finish(Figure *figure) {
    Scene *scene = figure->scene;
    Ink ink = ink_line(BLACK, 0.5, DASH_SOLID);
    FOR_EACH (Panel, panel, figure->panels) {
        GArray *spines = points_new();
        points_add(spines, panel->area.x, panel->area.y);
        points_add(spines, panel->area.x, panel->area.y + panel->area.height);
        points_add(spines, panel->area.x + panel->area.width, panel->area.y + panel->area.height);
        scene_path(scene, spines, ink, false, NULL);
        draw_x_axis(scene, panel, ink);
        draw_y_axis(figure, panel, ink);
        if (panel->twin)
            draw_right_axis(figure, panel, ink);
        g_auto(GStrv) title = panel_title_lines(figure, panel);
        draw_lines(scene, title, panel->area.x + panel->area.width / 2,
                   panel->area.y - (g_strv_length(title) + 0.15) * scene->line, 0.5);
        if (panel->column == 0)
            draw_titles(figure, panel);
    }
    for (size_t i = 0; i < figure->guides->len; i++)
        draw_guide(figure, &g_array_index(figure->guides, Guide, i));
    draw_callouts(figure);
    if (figure->style.legend == LEGEND_INSIDE && figure->legend->len)
        figure->legend_has_no_room = !draw_legend_inside(figure);
}
