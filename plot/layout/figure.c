#include "plot/layout/figure.h"

#include "ingest/base/number.h"
#include "ingest/base/units.h"

#define MARGIN 1.5
#define TICK 3
#define MOST_TITLE_LINES 3
#define FAIL_LAYOUT(error, ...) (g_set_error(error, BWLENS_ERROR, FAULT_LAYOUT, __VA_ARGS__), false)

static void panel_free(void *data) {
    Panel *panel = data;
    axis_clear(&panel->x);
    axis_clear(&panel->y);
    if (panel->rows)
        g_ptr_array_unref(panel->rows);
    g_free(panel);
}

Figure *figure_new(const Style *style) {
    Figure *figure = g_new(Figure, 1);
    *figure =
        (Figure){*style, scene_new(style), g_ptr_array_new_with_free_func(panel_free), legend_new(), false,
                 0,      g_string_new("")};
    return figure;
}

void figure_free(Figure *figure) {
    scene_free(figure->scene);
    g_ptr_array_unref(figure->panels);
    g_array_unref(figure->legend);
    g_string_free(figure->caption, true);
    g_free(figure);
}

Panel *figure_add_panel(Figure *figure, double weight) {
    Axis empty = {.quantity = "", .unit = "1", .low = NAN, .high = NAN};
    Panel *panel =
        g_memdup2(&(Panel){.x = empty, .y = empty, .weight = weight, .row_anchor = 0.5}, sizeof *panel);
    g_ptr_array_add(figure->panels, panel);
    return panel;
}

static double tick_room(const Scene *scene) {
    return (TICK + 1.5) * scene->pen;
}

// The lowest label of the y axis hangs half a line under the panel.
static double x_label_drop(const Scene *scene) {
    return fmax(tick_room(scene), scene->line / 2);
}

static char **x_title_lines(Figure *figure, const Panel *panel) {
    bool last = panel == figure->panels->pdata[figure->panels->len - 1];
    g_autofree char *title =
        last && figure->style.xlabel ? g_strdup(figure->style.xlabel) : axis_title(&panel->x);
    return scene_wrap(figure->scene, title, figure->style.width - 2 * MARGIN, MOST_TITLE_LINES);
}

static char **y_title_lines(Figure *figure, const Panel *panel) {
    bool first = panel == figure->panels->pdata[0];
    g_autofree char *title =
        first && figure->style.ylabel ? g_strdup(figure->style.ylabel) : axis_title(&panel->y);
    // It may reach a little into the gaps between panels.
    return *title
               ? scene_wrap(figure->scene, title, panel->area.height + figure->scene->line, MOST_TITLE_LINES)
               : g_new0(char *, 1);
}

static char **row_name_lines(Figure *figure, const Panel *panel, size_t row) {
    return scene_wrap(figure->scene, panel->rows->pdata[row], figure_row_name_width(figure),
                      MAX(1, (int)(panel_row_height(panel) / figure->scene->line)));
}

// Every nth row is named, where rows are lower than a line of text.
static size_t row_stride(const Figure *figure, const Panel *panel) {
    return (size_t)ceil(figure->scene->line / panel_row_height(panel) - 1e-6);
}

static double draw_lines(Scene *scene, char **lines, double x, double top, double anchor) {
    for (size_t i = 0; lines[i]; i++)
        scene_text(scene, lines[i], x, top + (double)i * scene->line, anchor);
    return g_strv_length(lines) * scene->line;
}

// The title, the legend and the strip. Returns where the first panel begins.
static double flow_head(Figure *figure, double left, bool draw) {
    Scene *scene = figure->scene;
    Box frame = {MARGIN, MARGIN, figure->style.width - 2 * MARGIN, 0};
    if (figure->style.title) {
        g_auto(GStrv) lines = scene_wrap(scene, figure->style.title, frame.width, MOST_TITLE_LINES);
        if (draw)
            draw_lines(scene, lines, figure->style.width / 2, frame.y, 0.5);
        frame.y += (g_strv_length(lines) + 0.2) * scene->line;
    }
    // The legend lines up with the panels if that costs no further row.
    Box indented = {left, frame.y, frame.width + MARGIN - left, 0};
    double height = legend_flow(figure->legend, scene, frame, false);
    if (draw)
        legend_flow(figure->legend, scene,
                    legend_flow(figure->legend, scene, indented, false) > height ? frame : indented, true);
    return frame.y + height + (figure->has_strip ? 1.6 : 0.65) * scene->line;
}

static double room_below(Figure *figure, Panel *panel) {
    Scene *scene = figure->scene;
    if (panel->shares_x)
        return 1.25 * scene->line;
    axis_choose_ticks(&panel->x, scene, 0.8 * figure->style.width, true);
    g_auto(GStrv) title = x_title_lines(figure, panel);
    bool last = panel == figure->panels->pdata[figure->panels->len - 1];
    return x_label_drop(scene) + (1.15 + g_strv_length(title)) * scene->line +
           (last ? MARGIN : 0.7 * scene->line);
}

static double natural_height(const Figure *figure, const Panel *panel) {
    double line = figure->scene->line,
           main = fmax(fmin(0.44 * figure->style.width, 130 * figure->scene->pen), 8 * line);
    return panel->rows ? fmax(panel->rows->len * panel->row_lines * line, panel->weight * main)
                       : fmax(panel->weight * main, 4.5 * line);
}

static double least_height(const Figure *figure, const Panel *panel) {
    return panel->rows && panel->row_lines >= 1
               ? 0.88 * panel->rows->len * panel->row_lines * figure->scene->line
               : 2.5 * figure->scene->line;
}

static bool share_height(Figure *figure, GError **error) {
    g_autofree double *below = g_new0(double, figure->panels->len);
    double top = flow_head(figure, 0, false), fixed = top, natural = 0, least_scale = 0;
    for (size_t i = 0; i < figure->panels->len; i++) {
        Panel *panel = figure->panels->pdata[i];
        Axis before = panel->x;
        fixed += below[i] = room_below(figure, panel);
        panel->x.low = before.low;
        panel->x.high = before.high;
        natural += natural_height(figure, panel);
        least_scale = fmax(least_scale, least_height(figure, panel) / natural_height(figure, panel));
    }
    double height = figure->style.height > 0 ? figure->style.height
                                             : ceil(fmin(fixed + natural, figure->style.highest)),
           scale = (height - fixed) / natural;
    if (scale < least_scale)
        return FAIL_LAYOUT(
            error,
            "the chart needs a height of %.1f in, and has %.1f; give a larger --size, or fewer "
            "metrics, runs or groups",
            ceil((fixed + least_scale * natural) / 7.2) / 10, height / 72);
    figure->scene->height = height;
    for (size_t i = 0; i < figure->panels->len; i++) {
        Panel *panel = figure->panels->pdata[i];
        panel->area.y = top;
        panel->area.height = scale * natural_height(figure, panel);
        top += panel->area.height + below[i];
    }
    return true;
}

// "0:15", "0,15" or "15", in the unit that the axis would have shown; or with a unit of its own, "0:15GB/s".
static bool apply_limits(Axis *axis, const char *text, GError **error) {
    double low = 0, high = NAN;
    const char *end = number_scan(text, &high);
    if (end && (*end == ':' || *end == ',')) {
        low = high;
        end = number_scan(end + 1, &high);
    }
    Unit unit = unit_parse(end ? end : "");
    if (!end || !unit.known || !(high > low) || fmax(fabs(low), fabs(high)) > 1e18)
        return FAIL_LAYOUT(
            error, "--ylim %s cannot be read; write it like 0:15, in the axis's unit, or 0:15GB/s", text);
    bool bare = unit.kind != KIND_RATIO && dimension_equal(unit.dimension, (Dimension){0});
    Unit own = unit_parse(axis->unit);
    if (!bare && (unit.kind != own.kind || !dimension_equal(unit.dimension, own.dimension)))
        return FAIL_LAYOUT(error, "--ylim %s does not suit an axis in %s; leave the unit out", text,
                           axis->unit);
    double scale =
        *end ? unit.scale : quantity_prefix(fmax(fabs(axis->low), fabs(axis->high)), axis->unit).divisor;
    *axis = (Axis){.quantity = axis->quantity,
                   .unit = axis->unit,
                   .low = low * scale,
                   .high = high * scale,
                   .exact = true};
    return true;
}

// Returns the width of the panel's labels and title.
static double fit_y_axis(Figure *figure, Panel *panel, double *title_width) {
    Scene *scene = figure->scene;
    double labels = 0;
    for (size_t row = 0; panel->rows && row < panel->rows->len; row += row_stride(figure, panel)) {
        g_auto(GStrv) lines = row_name_lines(figure, panel, row);
        for (char **line = lines; *line; line++)
            labels = fmax(labels, scene_text_width(scene, *line));
    }
    if (!panel->rows) {
        double free = fmin(panel->headroom * scene->line / panel->area.height, 0.5);
        if (free > 0 && !panel->y.exact)
            axis_include(&panel->y, panel->y.low + (panel->headroom_over - panel->y.low) / (1 - free));
        axis_choose_ticks(&panel->y, scene, panel->area.height, false);
        labels = axis_widest_label(&panel->y, scene);
    }
    g_auto(GStrv) title = y_title_lines(figure, panel);
    *title_width = fmax(*title_width, *title ? (g_strv_length(title) + 0.25) * scene->line : 0);
    return labels;
}

// The end labels of the x axis must stay on the page.
static void fit_x_axes(Figure *figure, double *left, double *right) {
    Scene *scene = figure->scene;
    const Panel *below = NULL;
    for (size_t i = figure->panels->len; i-- > 0; below = figure->panels->pdata[i]) {
        Panel *panel = figure->panels->pdata[i];
        if (panel->shares_x && below) {
            axis_clear(&panel->x);
            panel->x = below->x;
            panel->x.wanted = NULL;
            g_array_ref(panel->x.ticks);
            continue;
        }
        axis_choose_ticks(&panel->x, scene, figure->style.width - *left - *right - scene->font_size, true);
        for (size_t t = 0; t < panel->x.ticks->len; t++) {
            const Tick *tick = &g_array_index(panel->x.ticks, Tick, t);
            double half = scene_text_width(scene, tick->label.text) / 2 + MARGIN,
                   place = axis_place(&panel->x, tick->value), width = figure->style.width - *left - *right;
            *right = fmax(*right, half - (1 - place) * (width - half));
            *left = fmax(*left, half - place * (width - half));
        }
    }
}

bool figure_limit(Figure *figure, Axis *axis, GError **error) {
    Axis whole = *axis;
    if (figure->style.ylim && !apply_limits(axis, g_steal_pointer(&figure->style.ylim), error))
        return false;
    if (axis->high < whole.high || axis->low > whole.low)
        warnings_add(figure->scene->warnings, WARN_FIGURE_ROOM,
                     "--ylim cuts off part of the chart, which spans %s; say so in the caption",
                     quantity_range(whole.low, whole.high, whole.unit).text);
    return true;
}

bool figure_lay_out(Figure *figure, GError **error) {
    Panel *first = figure->panels->pdata[0];
    if (!figure_limit(figure, first->rows ? &first->x : &first->y, error) || !share_height(figure, error))
        return false;
    double labels = 0, titles = 0, right = figure->right_margin + MARGIN;
    FOR_EACH (Panel, panel, figure->panels)
        labels = fmax(labels, fit_y_axis(figure, panel, &titles));
    double left = MARGIN + titles + labels + tick_room(figure->scene);
    fit_x_axes(figure, &left, &right);
    if (figure->style.width - left - right < 5 * figure->scene->font_size)
        return FAIL_LAYOUT(error, "the labels leave no room for the chart; give a wider --size, or --wide");
    FOR_EACH (Panel, panel, figure->panels) {
        panel->area.x = left;
        panel->area.width = figure->style.width - left - right;
    }
    flow_head(figure, left, true);
    return true;
}

static void draw_x_axis(Figure *figure, const Panel *panel, Ink ink) {
    Scene *scene = figure->scene;
    double bottom = panel->area.y + panel->area.height;
    for (size_t i = 0; i < panel->x.ticks->len; i++) {
        const Tick *tick = &g_array_index(panel->x.ticks, Tick, i);
        double x = panel_x(panel, tick->value);
        scene_line(scene, (Point){x, bottom}, (Point){x, bottom + TICK * scene->pen}, ink);
        if (!panel->shares_x)
            scene_text(scene, tick->label.text, x, bottom + x_label_drop(scene), 0.5);
    }
    if (panel->shares_x)
        return;
    g_auto(GStrv) title = x_title_lines(figure, panel);
    double half = 0;
    for (char **line = title; *line; line++)
        half = fmax(half, scene_text_width(scene, *line) / 2 + MARGIN);
    draw_lines(scene, title, fmax(half, fmin(panel->area.x + panel->area.width / 2, scene->width - half)),
               bottom + x_label_drop(scene) + 1.15 * scene->line, 0.5);
}

static void draw_y_tick(Scene *scene, const Panel *panel, double y, char **lines, Ink ink) {
    scene_line(scene, (Point){panel->area.x - TICK * scene->pen, y}, (Point){panel->area.x, y}, ink);
    draw_lines(scene, lines, panel->area.x - tick_room(scene), y - g_strv_length(lines) * scene->line / 2, 1);
}

static void draw_y_axis(Figure *figure, const Panel *panel, Ink ink) {
    Scene *scene = figure->scene;
    for (size_t row = 0; panel->rows && row < panel->rows->len; row += row_stride(figure, panel)) {
        g_auto(GStrv) lines = row_name_lines(figure, panel, row);
        draw_y_tick(scene, panel,
                    panel->area.y +
                        ((double)row + (lines[1] ? 0.5 : panel->row_anchor)) * panel_row_height(panel),
                    lines, ink);
    }
    for (size_t i = 0; !panel->rows && i < panel->y.ticks->len; i++) {
        Tick *tick = &g_array_index(panel->y.ticks, Tick, i);
        draw_y_tick(scene, panel, panel_y(panel, tick->value), (char *[]){tick->label.text, NULL}, ink);
    }
    g_auto(GStrv) title = y_title_lines(figure, panel);
    for (size_t i = 0; title[i]; i++)
        scene_text_turned(scene, title[i], MARGIN + (double)i * scene->line,
                          panel->area.y + panel->area.height / 2);
}

void figure_finish(Figure *figure) {
    Ink ink = ink_line(BLACK, 0.5, DASH_SOLID);
    FOR_EACH (Panel, panel, figure->panels) {
        GArray *spines = points_new();
        points_add(spines, panel->area.x, panel->area.y);
        points_add(spines, panel->area.x, panel->area.y + panel->area.height);
        points_add(spines, panel->area.x + panel->area.width, panel->area.y + panel->area.height);
        scene_path(figure->scene, spines, ink, false, NULL);
        draw_x_axis(figure, panel, ink);
        draw_y_axis(figure, panel, ink);
    }
}
