// The texts around the panels, as the layout measures them and as they are drawn.
#pragma once

#include "plot/layout/figure.h"

#define MARGIN 1.5
#define TICK 3

static inline double tick_room(const Scene *scene) {
    return (TICK + 1.5) * scene->pen;
}

// The lowest label of the y axis hangs half a line under the panel.
static inline double x_label_drop(const Scene *scene) {
    return fmax(tick_room(scene), scene->line / 2);
}

// Each gives a new vector of lines, which is empty if the text does not stand there.
char **panel_title_lines(Figure *figure, const Panel *panel);
// Rows of one quantity have one title between them: under the last, and beside the first.
char **x_title_lines(Figure *figure, size_t row);
char **y_title_lines(Figure *figure, size_t row, double *middle);
char **row_name_lines(Figure *figure, const Panel *panel, size_t row);
// Every nth row is named, where rows are lower than a line of text.
size_t row_stride(const Figure *figure, const Panel *panel);
// The title of the axis at a panel's right.
char **right_title_lines(Figure *figure, const Panel *panel);
// What a legend at the right takes, with its gap; else 0.
double legend_side_width(Figure *figure);
// The title, the legend and the strip. Returns where the panels begin.
double flow_head(Figure *figure, double left, bool draw);
void draw_lines(Scene *scene, char **lines, double x, double top, double anchor);
