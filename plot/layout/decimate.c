#include "plot/layout/marks.h"

typedef struct {
    GArray *points;
    double width;
    double index, broken_at; // of the open column, and of the last that had a gap
    bool open;
    Point first, lowest, highest, last;
} Thinner;

static void emit(GArray *points, Point point) {
    const Point *last = points->len ? &g_array_index(points, Point, points->len - 1) : NULL;
    if (!last || last->x != point.x || last->y != point.y)
        g_array_append_val(points, point);
}

static void close_column(Thinner *thinner) {
    if (!thinner->open)
        return;
    // At a step, two corners share one time; the one that continues the line comes first.
    bool low_first = thinner->lowest.x != thinner->highest.x ? thinner->lowest.x < thinner->highest.x
                                                             : thinner->first.y == thinner->lowest.y;
    emit(thinner->points, thinner->first);
    emit(thinner->points, low_first ? thinner->lowest : thinner->highest);
    emit(thinner->points, low_first ? thinner->highest : thinner->lowest);
    emit(thinner->points, thinner->last);
    thinner->open = false;
}

static void add_corner(Thinner *thinner, Point corner) {
    double index = floor(corner.x / thinner->width);
    if (index != thinner->index)
        close_column(thinner);
    if (!thinner->open)
        thinner->first = thinner->lowest = thinner->highest = corner;
    if (corner.y < thinner->lowest.y)
        thinner->lowest = corner;
    if (corner.y > thinner->highest.y)
        thinner->highest = corner;
    thinner->last = corner;
    thinner->index = index;
    thinner->open = true;
}

GArray *decimate_steps(const Curve *curve, double column) {
    Thinner thinner = {.points = points_new(), .width = column, .broken_at = NAN};
    for (size_t i = 0; i < curve->count; i++) {
        double start = to_seconds(curve->edges[i]), end = to_seconds(curve->edges[i + 1]);
        if (!isnan(curve->values[i])) {
            add_corner(&thinner, (Point){start, curve->values[i]});
            add_corner(&thinner, (Point){end, curve->values[i]});
        } else if (thinner.open && floor(end / column) != thinner.broken_at) {
            close_column(&thinner);
            points_add(thinner.points, NAN, NAN);
            thinner.broken_at = floor(end / column);
        }
    }
    close_column(&thinner);
    return thinner.points;
}
