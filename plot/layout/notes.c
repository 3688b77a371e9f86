#include "plot/layout/notes.h"

#include "plot/layout/titles.h"

// In points, between the small boxes that stand for a line.
#define LINE_STEP 3

Notes notes_new(void) {
    return (Notes){.taken = g_array_new(false, false, sizeof(Box))};
}

void notes_finish(Notes *notes, Figure *figure) {
    if (notes->left_out)
        warnings_add(figure->scene->warnings, WARN_FIGURE_ROOM,
                     "--annotate: %zu label%s no room, and %s left out; give --wide or a larger --size",
                     notes->left_out, notes->left_out == 1 ? " has" : "s have",
                     notes->left_out == 1 ? "is" : "are");
    g_clear_pointer(&notes->taken, g_array_unref);
}

static void avoid_spot(Notes *notes, Point centre, double radius) {
    g_array_append_val(notes->taken, ((Box){centre.x - radius, centre.y - radius, 2 * radius, 2 * radius}));
}

void notes_avoid_line(Notes *notes, Point from, Point to) {
    int steps = (int)fmin(hypot(to.x - from.x, to.y - from.y) / LINE_STEP, 1000) + 1;
    for (int i = 0; i <= steps; i++)
        avoid_spot(notes, (Point){from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * i / steps},
                   0.3);
}

static void avoid_text(Notes *notes, const Scene *scene, const Item *item) {
    for (int step = 0; step * LINE_STEP < item->length + LINE_STEP; step++)
        avoid_spot(notes, item_point(item, step * LINE_STEP, scene->line / 2), 0.7 * scene->line);
}

void notes_avoid_text(Notes *notes, const Scene *scene) {
    if (scene->items->len && g_array_index(scene->items, Item, scene->items->len - 1).text)
        avoid_text(notes, scene, &g_array_index(scene->items, Item, scene->items->len - 1));
}

// A filled shape is taken to reach from its outline down to its lowest point.
static void avoid_path(Notes *notes, const Item *item, bool areas) {
    const Point *points = &g_array_index(item->points, Point, 0);
    double bottom = -INFINITY;
    for (size_t i = 0; i < item->points->len; i++)
        bottom = fmax(bottom, points[i].y);
    for (size_t i = 1; i < item->points->len; i++) {
        Point from = points[i - 1], to = points[i];
        double top = fmin(from.y, to.y);
        if (isnan(from.x + to.x))
            continue;
        if (item->ink.fill.alpha > 0.3 && item->ink.fill.rgb != PALE_GREY && areas)
            g_array_append_val(notes->taken,
                               ((Box){fmin(from.x, to.x), top, fabs(to.x - from.x), bottom - top}));
        if (item->ink.stroke.alpha > 0)
            notes_avoid_line(notes, from, to);
    }
}

void notes_avoid_scene(Notes *notes, const Scene *scene, const Panel *panel, bool areas) {
    for (size_t i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        bool elsewhere =
            item->clip.width > 0 && (item->clip.x != panel->area.x || fabs(item->clip.y - panel->area.y) > 5);
        if (item->text)
            avoid_text(notes, scene, item);
        else if (!elsewhere)
            avoid_path(notes, item, areas);
    }
}

static Point place_of(const Panel *panel, const Datum *datum) {
    return (Point){panel_x(panel, datum->x), panel_y(panel, datum->y)};
}

static bool is_shown(const Panel *panel, const Datum *datum) {
    return datum->y >= panel->y.low && datum->y <= panel->y.high && datum->x >= panel->x.low &&
           datum->x <= panel->x.high;
}

void notes_avoid_points(Notes *notes, const Figure *figure, const Panel *panel, const GArray *data,
                        bool joined) {
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        if (!is_shown(panel, datum))
            continue;
        avoid_spot(notes, place_of(panel, datum), 2.4 * figure->scene->pen);
        if (joined && i > 0 && is_shown(panel, datum - 1))
            notes_avoid_line(notes, place_of(panel, datum - 1), place_of(panel, datum));
    }
}

bool notes_are_clear_of(const Notes *notes, const Panel *panel, Box box) {
    const Box *area = &panel->area;
    if (box.x < area->x || box.x + box.width > area->x + area->width || box.y < area->y - 0.01 ||
        box.y + box.height > area->y + area->height)
        return false;
    for (size_t i = 0; i < notes->taken->len; i++) {
        const Box *other = &g_array_index(notes->taken, Box, i);
        if (box.x < other->x + other->width && other->x < box.x + box.width &&
            box.y < other->y + other->height && other->y < box.y + box.height)
            return false;
    }
    return true;
}

bool notes_claim(Notes *notes, const Panel *panel, Box box) {
    if (!notes_are_clear_of(notes, panel, box))
        return false;
    g_array_append_val(notes->taken, box);
    return true;
}

int notes_place(Notes *notes, Scene *scene, const Panel *panel, Point point, char **lines, int ring,
                Point *edge) {
    static const Point sides[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}};
    double width = 0, height = g_strv_length(lines) * scene->line;
    for (char **line = lines; *line; line++)
        width = fmax(width, scene_text_width(scene, *line));
    for (; ring < 9; ring++) {
        for (const Point *side = sides; side < sides + G_N_ELEMENTS(sides); side++) {
            double gap = 3.5 * scene->pen + ring * 0.7 * scene->line;
            *edge = (Point){point.x + side->x * gap, point.y + side->y * gap};
            Box box = {edge->x + (side->x - 1) * width / 2, edge->y + (side->y - 1) * height / 2, width,
                       height};
            // A long name under its point need not be centred on it.
            if (side->x == 0 && width < panel->area.width - 2)
                box.x = CLAMP(box.x, panel->area.x + 1, panel->area.x + panel->area.width - width - 1);
            if (!notes_claim(notes, panel, box))
                continue;
            draw_lines(scene, lines, box.x, box.y, 0);
            return ring;
        }
    }
    return -1;
}

// Near the point if there is room; else farther off, with a thin line to it.
static bool note_point(Notes *notes, Scene *scene, const Panel *panel, Point point, char **lines) {
    Point edge = point;
    int ring = notes_place(notes, scene, panel, point, lines, 0, &edge);
    if (ring > 0) {
        scene_line_around_text(scene, point, edge, ink_line(MID_GREY, 0.35, DASH_SOLID));
        notes_avoid_line(notes, point, edge);
    }
    return ring >= 0;
}

void note_points(Notes *notes, Figure *figure, const Panel *panel, const GArray *data) {
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        if (!is_shown(panel, datum) || (datum->is_baseline && !datum->name))
            continue;
        Phrase value = axis_value_text(&panel->y, datum->y);
        char *whole[] = {datum->name ? (char *)datum->name : value.text, NULL};
        if (note_point(notes, figure->scene, panel, place_of(panel, datum), whole))
            continue;
        g_auto(GStrv) wrapped = scene_wrap(figure->scene, whole[0], 0.45 * panel->area.width, 2);
        notes->left_out += !note_point(notes, figure->scene, panel, place_of(panel, datum), wrapped);
    }
}

void note_within_bar(Scene *scene, const Panel *panel, const Datum *datum, bool turned) {
    Phrase text = axis_value_text(&panel->y, datum->y);
    double length = scene_text_width(scene, text.text) + scene->pen, x = panel_x(panel, datum->x);
    double across = turned ? 0.9 * scene->font_size : length, up = turned ? length : scene->line;
    double top = fmax(panel->area.y + BREAK_DEPTH * scene->pen, panel_y(panel, datum->y)) + 3 * scene->pen;
    scene_box(scene, (Box){x - across / 2, top, across, up}, ink_fill(WHITE, 1));
    if (turned)
        scene_text_turned(scene, text.text, x - 0.55 * scene->font_size, top + up / 2);
    else
        scene_text(scene, text.text, x, top, 0.5);
}

void note_bars(Notes *notes, Figure *figure, const Panel *panel, const GArray *data, bool turned) {
    Scene *scene = figure->scene;
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        if (datum->y > panel->y.high && datum->value_count == 0)
            note_within_bar(scene, panel, datum, turned);
        // One that ends under the axis has nothing else to show.
        bool is_sunk = datum->y >= 0 && datum->y < panel->y.low && datum->value_count == 0;
        if (!is_sunk && (!(datum->y <= panel->y.high) || !figure->style.annotate || datum->is_baseline))
            continue;
        double highest = fmax(fmax(datum->y, datum->high), is_sunk ? panel->y.low : 0);
        for (size_t run = 0; run < datum->run_count; run++)
            highest = fmax(highest, datum->runs[run]);
        for (size_t run = 0; run < datum->value_count; run++)
            highest = fmax(highest, datum->values[run]);
        Phrase text = axis_value_text(&panel->y, datum->y);
        double length = scene_text_width(scene, text.text),
               bottom = panel_y(panel, highest) - 1.5 * scene->pen;
        // Digits have no descenders, so they need less than a line.
        double across = turned ? 0.8 * scene->font_size : length, up = turned ? length : scene->line;
        double x = panel_x(panel, datum->x);
        if (bottom - up < panel->area.y && panel->y.exact && !datum->values)
            note_within_bar(scene, panel, datum, turned);
        else if (!notes_claim(notes, panel, (Box){x - across / 2, bottom - up, across, up}))
            notes->left_out++;
        else if (turned)
            scene_text_turned(scene, text.text, x - 0.55 * scene->font_size, bottom - up / 2);
        else
            scene_text(scene, text.text, x, bottom - up, 0.5);
    }
}

void note_parts(Notes *notes, Figure *figure, const Panel *panel, const GArray *data, double width) {
    Scene *scene = figure->scene;
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        if (!(datum->y > datum->base) || datum->y > panel->y.high * (1 + 1e-9))
            continue;
        Phrase text = axis_value_text(&panel->y, datum->y - datum->base);
        double length = scene_text_width(scene, text.text) + scene->pen, x = panel_x(panel, datum->x);
        double top = panel_y(panel, datum->y), bottom = panel_y(panel, datum->base);
        Box box = {x - length / 2, (top + bottom - scene->line) / 2, length, scene->line};
        if (bottom - top < scene->line || length > 2 * (panel_x(panel, datum->x + width / 2) - x) ||
            !notes_claim(notes, panel, box)) {
            // A part that is too thin for its value is seen to be small.
            notes->left_out += bottom - top >= scene->line;
            continue;
        }
        // Hatching would run through the digits.
        scene_box(scene, (Box){box.x, box.y + 0.1 * box.height, box.width, 0.8 * box.height},
                  ink_fill(WHITE, 1));
        scene_text(scene, text.text, x, box.y, 0.5);
    }
}
