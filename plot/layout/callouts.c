// What is placed last, where the data leaves room: the notes of --note, and a legend inside a panel.
#include "plot/layout/notes.h"

#include "plot/layout/legend.h"
#include "plot/layout/titles.h"

#define ARROW_HEAD 3.5 // in pens

static void draw_arrow(Scene *scene, Point from, Point to) {
    double turn = atan2(to.y - from.y, to.x - from.x), head = ARROW_HEAD * scene->pen;
    Point tip = {to.x - 1.5 * scene->pen * cos(turn), to.y - 1.5 * scene->pen * sin(turn)};
    scene_line(scene, from, tip, ink_line(BLACK, 0.5, DASH_SOLID));
    GArray *points = points_new();
    points_add(points, tip.x, tip.y);
    for (int side = -1; side <= 1; side += 2)
        points_add(points, tip.x - head * cos(turn + 0.35 * side), tip.y - head * sin(turn + 0.35 * side));
    scene_path(scene, points, ink_fill(BLACK, 1), true, NULL);
}

static bool place_note(Notes *notes, Scene *scene, const Callout *callout) {
    const Panel *panel = callout->panel;
    Point point = {panel_x(panel, callout->at.x), panel_y(panel, callout->at.y)}, edge = point;
    for (int most_lines = 1; most_lines <= 3; most_lines++) {
        g_auto(GStrv) lines =
            scene_wrap(scene, callout->text, panel->area.width / (0.4 + 0.8 * most_lines), 6);
        if (notes_place(notes, scene, panel, point, lines, 2, &edge) < 0)
            continue;
        draw_arrow(scene, edge, point);
        notes_avoid_line(notes, point, edge);
        return true;
    }
    return false;
}

void draw_callouts(Figure *figure) {
    Notes notes = notes_new();
    for (size_t i = 0; i < figure->callouts->len; i++) {
        const Callout *callout = &g_array_index(figure->callouts, Callout, i);
        notes_avoid_scene(&notes, figure->scene, callout->panel, true);
        if (place_note(&notes, figure->scene, callout))
            continue;
        // Over a filled area it can still be read.
        g_array_set_size(notes.taken, 0);
        notes_avoid_scene(&notes, figure->scene, callout->panel, false);
        if (!place_note(&notes, figure->scene, callout))
            warnings_add(
                figure->scene->warnings, WARN_FIGURE_ROOM,
                "--note '%s' has no room, and is left out; give --wide, a larger --size or a wider --ylim",
                callout->text);
    }
    notes_finish(&notes, figure);
}

bool draw_legend_inside(Figure *figure) {
    static const Point corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0.5, 0}, {1, 0.5}, {0, 0.5}, {0.5, 1}};
    Scene *scene = figure->scene;
    double gap = 3 * scene->pen;
    bool placed = false;
    FOR_EACH (Panel, panel, figure->panels) {
        const Box *area = &panel->area;
        Notes notes = notes_new();
        notes_avoid_scene(&notes, scene, panel, true);
        for (size_t i = 0; !placed && i < 2 * G_N_ELEMENTS(corners); i++) {
            bool in_one_column = i < G_N_ELEMENTS(corners);
            Point corner = corners[i % G_N_ELEMENTS(corners)];
            Box frame = {0, 0, area->width - 2 * gap, 0};
            Box box = legend_flow(figure->legend, scene, frame, in_one_column, false);
            frame.x = box.x = area->x + gap + corner.x * (area->width - 2 * gap - box.width);
            frame.y = box.y = area->y + gap + corner.y * (area->height - 2 * gap - box.height);
            if ((placed = notes_claim(&notes, panel, box)))
                legend_flow(figure->legend, scene, frame, in_one_column, true);
        }
        notes_finish(&notes, figure);
    }
    return placed;
}
