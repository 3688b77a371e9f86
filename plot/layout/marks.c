#include "plot/layout/marks.h"

// In points: a pixel at 300 dpi for lines, and two for filled columns.
#define LINE_COLUMN 0.24
#define AREA_COLUMN 0.48

void axis_include_curve(Axis *axis, const Curve *curve) {
    for (size_t i = 0; i < curve->count; i++)
        axis_include(axis, curve->values[i]);
}

static double seconds_per_point(const Panel *panel) {
    return (panel->x.high - panel->x.low) / panel->area.width;
}

static void draw_mapped(Figure *figure, const Panel *panel, GArray *points, TimeMap map, Ink ink,
                        bool closed) {
    for (size_t i = 0; i < points->len; i++) {
        Point *point = &g_array_index(points, Point, i);
        if (!isnan(point->x))
            *point = (Point){panel_x(panel, point->x * map.scale + map.shift), panel_y(panel, point->y)};
    }
    // A line along the panel's edge keeps its whole width.
    double spill = ink.width * figure->scene->pen / 2;
    Box clip = {panel->area.x, panel->area.y - spill, panel->area.width, panel->area.height + 2 * spill};
    scene_path(figure->scene, points, ink, closed, &clip);
}

void draw_polyline(Figure *figure, const Panel *panel, GArray *points, Ink ink) {
    draw_mapped(figure, panel, points, SAME_TIME, ink, false);
}

bool is_dense(const Figure *figure, const Curve *curve) {
    return (double)curve->count > 0.8 * figure->style.width / (double)figure->columns / AREA_COLUMN;
}

void draw_steps(Figure *figure, const Panel *panel, const Curve *curve, TimeMap map, Ink ink) {
    if (is_dense(figure, curve))
        ink.width = fmin(ink.width, 0.5);
    draw_mapped(figure, panel, decimate_steps(curve, LINE_COLUMN * seconds_per_point(panel) / map.scale), map,
                ink, false);
}

void draw_band(Figure *figure, const Panel *panel, const Curve *low, const double *high, Ink ink) {
    GArray *points = points_new();
    for (size_t first = 0, end = 0; first < low->count; first = end + 1) {
        for (end = first; end < low->count && !isnan(low->values[end] + high[end]); end++) {
            points_add(points, to_seconds(low->edges[end]), high[end]);
            points_add(points, to_seconds(low->edges[end + 1]), high[end]);
        }
        for (size_t i = end; i-- > first;) {
            // A flat lower edge needs only its ends.
            if (i + 1 == end || low->values[i] != low->values[i + 1])
                points_add(points, to_seconds(low->edges[i + 1]), low->values[i]);
            if (i == first || low->values[i] != low->values[i - 1])
                points_add(points, to_seconds(low->edges[i]), low->values[i]);
        }
        if (end > first)
            points_add(points, NAN, NAN);
    }
    draw_mapped(figure, panel, points, SAME_TIME, ink, true);
}

// A dense curve, summed up per column of the page.
typedef struct {
    size_t count;
    Nanos *edges;
    double *mean, *low, *high;
} Columns;

static void columns_clear(Columns *columns) {
    g_free(columns->edges);
    g_free(columns->mean);
    g_free(columns->low);
    g_free(columns->high);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

static Columns columns_of(const Panel *panel, const Curve *curve) {
    Nanos begin = curve->edges[0], length = curve->edges[curve->count] - begin;
    size_t count = (size_t)fmax(1, to_seconds(length) / seconds_per_point(panel) / AREA_COLUMN);
    Columns columns = {count, g_new(Nanos, count + 1), g_new(double, count), g_new(double, count),
                       g_new(double, count)};
    for (size_t i = 0; i <= count; i++)
        columns.edges[i] = begin + llround((double)length * (double)i / (double)count);
    for (size_t i = 0; i < count; i++) {
        columns.low[i] = columns.high[i] = columns.mean[i] =
            curve_mean(curve, columns.edges[i], columns.edges[i + 1], NULL);
        for (size_t at = curve_index(curve, columns.edges[i]);
             at < curve->count && curve->edges[at] < columns.edges[i + 1]; at++) {
            columns.low[i] = fmin(columns.low[i], curve->values[at]);
            columns.high[i] = fmax(columns.high[i], curve->values[at]);
        }
    }
    return columns;
}

void draw_area(Figure *figure, const Panel *panel, const Curve *curve, Ink ink) {
    g_auto(Columns) columns = is_dense(figure, curve) ? columns_of(panel, curve) : (Columns){0};
    Curve shown = columns.count ? (Curve){columns.edges, columns.mean, columns.count} : *curve;
    g_autofree double *zeros = g_new0(double, shown.count);
    draw_band(figure, panel, &(Curve){shown.edges, zeros, shown.count}, shown.values, ink);
}

void draw_extremes(Figure *figure, const Panel *panel, const Curve *curve, guint32 colour) {
    g_auto(Columns) columns = columns_of(panel, curve);
    draw_band(figure, panel, &(Curve){columns.edges, columns.mean, columns.count}, columns.high,
              ink_fill(colour, EXTREMES_ALPHA));
    draw_band(figure, panel, &(Curve){columns.edges, columns.low, columns.count}, columns.mean,
              ink_fill(WHITE, 0.25));
}

void draw_dense_line(Figure *figure, const Panel *panel, const Curve *curve, Ink ink) {
    g_auto(Columns) columns = columns_of(panel, curve);
    draw_band(figure, panel, &(Curve){columns.edges, columns.low, columns.count}, columns.high,
              ink_fill(ink.stroke.rgb, 0.3));
    ink.width = 0.6;
    draw_steps(figure, panel, &(Curve){columns.edges, columns.mean, columns.count}, SAME_TIME, ink);
}

void draw_span(Figure *figure, const Panel *panel, double from, double to, Ink ink) {
    double left = panel_x(panel, fmax(from, panel->x.low)), right = panel_x(panel, fmin(to, panel->x.high));
    if (right > left)
        scene_box(figure->scene, (Box){left, panel->area.y, right - left, panel->area.height}, ink);
}

void draw_marker(Figure *figure, const Panel *panel, Point centre, size_t shape, double radius, Ink ink) {
    const Box *area = &panel->area;
    if (centre.x >= area->x - 0.01 && centre.x <= area->x + area->width + 0.01 &&
        centre.y >= area->y - 0.01 && centre.y <= area->y + area->height + 0.01)
        scene_marker(figure->scene, centre, shape, radius, ink);
}

Phrase peak_label(const Peak *peak) {
    return *peak->brief ? phrase("Peak %s (%s)", quantity(peak->rate, "B/s").text, peak->brief)
                        : phrase("Peak %s", quantity(peak->rate, "B/s").text);
}
