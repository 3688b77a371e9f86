#include "plot/layout/series.h"

#include "plot/layout/marks.h"

Datum datum_at(double x, double y) {
    return (Datum){.x = x, .y = y, .low = NAN, .high = NAN, .x_low = NAN, .x_high = NAN};
}

void panel_include(Panel *panel, const GArray *data) {
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        double xs[] = {datum->x, datum->x_low, datum->x_high}, ys[] = {datum->y, datum->low, datum->high};
        for (size_t at = 0; at < G_N_ELEMENTS(xs); at++) {
            axis_include(&panel->x, xs[at]);
            axis_include(&panel->y, ys[at]);
        }
        for (size_t run = 0; run < datum->run_count; run++)
            axis_include(&panel->y, datum->runs[run]);
        for (size_t run = 0; run < datum->value_count; run++)
            axis_include(&panel->y, datum->values[run]);
    }
}

void draw_interval(Figure *figure, const Panel *panel, double at, double low, double high, bool along_x,
                   Ink ink) {
    const Axis *axis = along_x ? &panel->x : &panel->y;
    const Box *area = &panel->area;
    bool inside = along_x ? at >= area->y && at <= area->y + area->height
                          : at >= area->x && at <= area->x + area->width;
    if (isnan(low + high) || !inside || !(fmax(low, axis->low) < fmin(high, axis->high)))
        return;
    double values[] = {low, high}, cap = 2 * figure->scene->pen;
    Point ends[2], across = along_x ? (Point){0, cap} : (Point){cap, 0};
    for (size_t i = 0; i < 2; i++) {
        double shown = CLAMP(values[i], axis->low, axis->high);
        ends[i] = along_x ? (Point){panel_x(panel, shown), at} : (Point){at, panel_y(panel, shown)};
        // An end that the axis cuts off has no cap, which would pass for the interval's own.
        if (shown == values[i])
            scene_line(figure->scene, (Point){ends[i].x - across.x, ends[i].y - across.y},
                       (Point){ends[i].x + across.x, ends[i].y + across.y}, ink);
    }
    scene_line(figure->scene, ends[0], ends[1], ink);
}

// Side by side, so that equal values stay countable.
static void draw_runs(Figure *figure, const Panel *panel, const Datum *datum, double from, double width,
                      guint32 colour) {
    for (size_t run = 0; run < datum->run_count; run++)
        draw_marker(figure, panel,
                    (Point){from + width * ((double)run + 0.5) / (double)datum->run_count,
                            panel_y(panel, datum->runs[run])},
                    0, 0.55, ink_fill(colour, 0.75));
}

// Markers shrink where they stand close, so that the line still shows between them.
static double marker_radius(const Figure *figure, const Panel *panel, const GArray *data) {
    return CLAMP(panel->area.width / MAX(data->len, 1) / figure->scene->pen / 4.2, 1.2, 2);
}

void draw_points(Figure *figure, const Panel *panel, const GArray *data, Ink ink) {
    Ink bar = ink_line(ink.stroke.rgb, 0.6, DASH_SOLID);
    double radius = marker_radius(figure, panel, data), pen = figure->scene->pen;
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        if (isnan(datum->y))
            continue;
        figure->scene->owner.cell = datum->cell;
        Point centre = {panel_x(panel, datum->x), panel_y(panel, datum->y)};
        draw_runs(figure, panel, datum, centre.x - pen, 2 * pen, ink.stroke.rgb);
        draw_interval(figure, panel, centre.x, datum->low, datum->high, false, bar);
        draw_interval(figure, panel, centre.y, datum->x_low, datum->x_high, true, bar);
        Ink marker = ink_for_marker(ink);
        marker.fill.alpha = datum->hollow ? 0 : marker.fill.alpha;
        draw_marker(figure, panel, centre, ink.marker, radius, marker);
    }
}

void draw_line(Figure *figure, const Panel *panel, const GArray *data, Ink ink) {
    GArray *points = points_new();
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        points_add(points, isnan(datum->y) ? NAN : datum->x, datum->y);
    }
    // The fill is its markers'.
    Ink line = ink;
    line.fill.alpha = 0;
    draw_polyline(figure, panel, points, line);
    draw_points(figure, panel, data, ink);
}

static void draw_break(Scene *scene, double left, double right, double top) {
    double y = top + BREAK_DEPTH * scene->pen, rise = 1.2 * scene->pen;
    Point from = {left - scene->pen, y + rise}, to = {right + scene->pen, y - rise};
    scene_line(scene, from, to, ink_line(WHITE, 1.8, DASH_SOLID));
    for (int side = -1; side <= 1; side += 2)
        scene_line(scene, (Point){from.x, from.y + side * scene->pen},
                   (Point){to.x, to.y + side * scene->pen}, ink_line(BLACK, 0.4, DASH_SOLID));
}

void draw_bars(Figure *figure, const Panel *panel, const GArray *data, double width, Ink ink) {
    for (size_t i = 0; i < data->len; i++) {
        const Datum *datum = &g_array_index(data, Datum, i);
        double left = panel_x(panel, datum->x - width / 2), right = panel_x(panel, datum->x + width / 2);
        double end = panel_y(panel, CLAMP(datum->y, panel->y.low, panel->y.high)),
               base = panel_y(panel, CLAMP(datum->base, panel->y.low, panel->y.high));
        if (isnan(datum->y))
            continue;
        figure->scene->owner.cell = datum->cell;
        scene_box(figure->scene, (Box){left, fmin(end, base), right - left, fabs(base - end)}, ink);
        if (datum->y > panel->y.high * (1 + 1e-9) && datum->base < panel->y.high)
            draw_break(figure->scene, left, right, end);
        draw_runs(figure, panel, datum, left + 0.15 * (right - left), 0.7 * (right - left), BLACK);
        draw_interval(figure, panel, (left + right) / 2, datum->low, datum->high, false,
                      ink_line(BLACK, 0.7, DASH_SOLID));
    }
}

static void draw_box(Figure *figure, const Panel *panel, const Datum *datum, double width, Ink ink) {
    double left = panel_x(panel, datum->x - width / 2), right = panel_x(panel, datum->x + width / 2);
    double reach = 1.5 * (datum->high - datum->low), lowest = datum->low, highest = datum->high;
    for (size_t i = 0; i < datum->value_count; i++) {
        double value = datum->values[i];
        lowest = value >= datum->low - reach ? fmin(lowest, value) : lowest;
        highest = value <= datum->high + reach ? fmax(highest, value) : highest;
    }
    draw_interval(figure, panel, (left + right) / 2, lowest, highest, false,
                  ink_line(BLACK, 0.6, DASH_SOLID));
    double top = panel_y(panel, CLAMP(datum->high, panel->y.low, panel->y.high));
    double bottom = panel_y(panel, CLAMP(datum->low, panel->y.low, panel->y.high));
    if (bottom > top)
        scene_box(figure->scene, (Box){left, top, right - left, bottom - top}, ink);
    GArray *median = points_new();
    points_add(median, datum->x - width / 2, datum->y);
    points_add(median, datum->x + width / 2, datum->y);
    draw_polyline(figure, panel, median, ink_line(BLACK, 1.1, DASH_SOLID));
    Ink dot = ink_line(BLACK, 0.35, DASH_SOLID);
    // A flat box shows no colour, so its dots do.
    dot.fill = ink.fill;
    for (size_t i = 0; i < datum->value_count; i++) {
        double x = left + (right - left) * (0.15 + 0.7 * ((double)i + 0.5) / (double)datum->value_count);
        if (!isnan(datum->values[i]))
            draw_marker(figure, panel, (Point){x, panel_y(panel, datum->values[i])}, 0, 1.1, dot);
    }
}

void draw_boxes(Figure *figure, const Panel *panel, const GArray *data, double width, Ink ink) {
    for (size_t i = 0; i < data->len; i++)
        if (!isnan(g_array_index(data, Datum, i).y))
            draw_box(figure, panel, &g_array_index(data, Datum, i), 0.8 * width, ink);
}
