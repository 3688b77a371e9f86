// FLOP/s against operational intensity, under the roofs that the memory and the cores set.
#include "plot/charts/registry.h"
#include "plot/layout/marks.h"
#include "plot/mapping/cells.h"

// A point may pass a roof by this much, since both are measured.
#define TOLERANCE 1.02

typedef struct {
    double value; // B/s for a slope, FLOP/s for a ceiling
    const char *label;
    size_t facet; // NO_PLACE for all
} Roof;

typedef struct {
    GArray *slopes, *ceilings;
} Roofs;

static void roofs_clear(Roofs *roofs) {
    g_array_unref(roofs->slopes);
    g_array_unref(roofs->ceilings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Roofs, roofs_clear)

static bool is_over(const Roof *roof, size_t facet) {
    return roof->facet == NO_PLACE || roof->facet == facet;
}

static void add_roof(GArray *roofs, Figure *figure, Roof roof) {
    for (size_t i = 0; i < roofs->len; i++)
        if (g_array_index(roofs, Roof, i).value == roof.value &&
            is_over(&g_array_index(roofs, Roof, i), roof.facet))
            return;
    roof.label = figure_text(figure, "%s", roof.label);
    if (roof.value > 0)
        g_array_append_val(roofs, roof);
}

// NAN if there is none.
static double highest(const GArray *roofs, size_t facet) {
    double value = NAN;
    for (size_t i = 0; i < roofs->len; i++)
        if (is_over(&g_array_index(roofs, Roof, i), facet))
            value = fmax(value, g_array_index(roofs, Roof, i).value);
    return value;
}

static const Peak *peak_of(const LongTable *table, const Entry *entry) {
    return &cell_row(pivot_cell(table->pivot, entry->cell), 0)->peak;
}

static bool find_roofs(const LongTable *table, Roofs *roofs, GError **error) {
    Figure *figure = table->drawing->figure;
    const Axis *y = &((Panel *)figure->panels->pdata[0])->y;
    // These lines end at the slope, so the figure must not draw them as its own.
    for (char **text = g_steal_pointer(&figure->style.hlines); text && *text; text++) {
        Roof roof = {.facet = NO_PLACE};
        Axis traffic = axis_empty("", "B/s");
        if (figure_read_line(figure, y, *text, &roof.value, &roof.label))
            add_roof(roofs->ceilings, figure, roof);
        else if (figure_read_line(figure, &traffic, *text, &roof.value, &roof.label))
            add_roof(roofs->slopes, figure, roof);
        else
            return FAIL(error,
                        "--hline '%s' is no roof; write a ceiling like 'AVX-512=5.5TFLOP/s', or a slope like "
                        "'L2=900GB/s'",
                        *text);
    }
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        const Peak *peak = peak_of(table, entry);
        if (!entry_has_place(table, entry))
            continue;
        add_roof(
            roofs->slopes, figure,
            (Roof){.value = peak->rate, .label = quantity(peak->rate, "B/s").text, .facet = entry->facet});
        add_roof(roofs->ceilings, figure,
                 (Roof){.value = peak->flops,
                        .label = quantity(peak->flops, "FLOP/s").text,
                        .facet = entry->facet});
    }
    if (roofs->slopes->len == 0)
        warnings_add(table->drawing->warnings, WARN_MISSING_METRIC,
                     "the roofline has no slope, since the peak bandwidth is unknown; give --peak");
    return true;
}

static void check_points(const LongTable *table, const Roofs *roofs) {
    const Entry *first = NULL;
    size_t above = 0;
    for (size_t i = 0; i < table->entries->len; i++) {
        const Entry *entry = long_table_entry(table, i);
        double roof =
            fmin(peak_of(table, entry)->rate * entry->datum.x, highest(roofs->ceilings, entry->facet));
        if (entry->datum.y > TOLERANCE * roof && above++ == 0)
            first = entry;
    }
    if (!first)
        return;
    const char *title = pivot_cell(table->pivot, first->cell)->title;
    warnings_add(table->drawing->warnings, WARN_DOUBTFUL_PEAK,
                 "%zu point%s above the roof%s%s, which cannot be; either the roof is too low, or the counts "
                 "are wrong",
                 above, above == 1 ? " lies" : "s lie", *title ? ", such as " : "", title);
}

// The ridge is in view, with room for the labels.
static void make_room(Panel *panel, const Roofs *roofs, size_t facet) {
    double slope = highest(roofs->slopes, facet), ceiling = highest(roofs->ceilings, facet);
    axis_widen(&panel->x, panel->x.least / 2);
    axis_widen(&panel->x, panel->x.most * 2);
    axis_widen(&panel->x, ceiling / slope * 2);
    axis_widen(&panel->x, ceiling / slope / 8);
    axis_widen(&panel->y, isnan(ceiling) ? slope * panel->x.most * 1.5 : ceiling);
    axis_widen(&panel->y, slope * panel->x.low);
    for (size_t i = 0; i < roofs->ceilings->len; i++)
        axis_widen(&panel->y, g_array_index(roofs->ceilings, Roof, i).value);
    panel->headroom = isnan(ceiling) ? 0 : 1.2;
    panel->headroom_over = ceiling;
}

// Names have most room to the right of their points, under the roofs.
static void make_room_for_names(Figure *figure, const Trace *trace) {
    Axis *x = &trace->panel->x;
    double width = figure->style.width / (double)figure->columns - 5 * figure->style.font_size;
    for (size_t i = 0; figure->style.annotate && i < trace->data->len; i++) {
        const Datum *datum = &g_array_index(trace->data, Datum, i);
        double share = datum->name
                           ? (scene_text_width(figure->scene, datum->name) + figure->style.font_size) / width
                           : 0;
        axis_widen(x, x->low * pow(datum->x / x->low, 1 / (1 - fmin(share, 0.72))));
    }
}

// All roofs claim their room, then their labels look for some, and last the lines part for those that found
// none.
typedef enum { PASS_ROOM, PASS_LABEL, PASS_LINE, PASSES } Pass;

// The point above the line from `left`, so far along it.
static Point above(const Scene *scene, Point left, double angle, double along) {
    double lift = 0.6 * scene->line;
    return (Point){left.x + along * cos(angle) - lift * sin(angle),
                   left.y - along * sin(angle) - lift * cos(angle)};
}

static void label_roof(Scene *scene, const Panel *panel, Point left, Point right, const char *label,
                       Notes *notes) {
    double angle = atan2(left.y - right.y, right.x - left.x), length = scene_text_width(scene, label);
    double span = hypot(right.x - left.x, right.y - left.y), radius = 0.3 * scene->line;
    // A ceiling's label would end at the right, and a slope's stand in its middle.
    double wanted = left.y == right.y ? span : (span + length) / 2, end = wanted, nearest = INFINITY;
    for (int step = 0; length + 2 * step <= span; step++) {
        double own = span - 2 * step;
        bool clear = fabs(own - wanted) < nearest;
        for (int part = 0; clear && 2 * radius * (part + 1) <= length + radius; part++) {
            Point at = above(scene, left, angle, own - radius * (2 * part + 1));
            clear = notes_are_clear_of(notes, panel,
                                       (Box){at.x - radius, at.y - radius, 2 * radius - 0.01, 2 * radius});
        }
        if (!clear)
            continue;
        end = own;
        nearest = fabs(own - wanted);
    }
    scene_text_tilted(scene, label, above(scene, left, angle, end), angle * 180 / G_PI);
    notes_avoid_text(notes, scene);
}

static void draw_roof(Figure *figure, const Panel *panel, Point from, Point to, const char *label, Pass pass,
                      Notes *notes) {
    if (!(from.x < to.x))
        return;
    Point left = {panel_x(panel, from.x), panel_y(panel, from.y)};
    Point right = {panel_x(panel, to.x), panel_y(panel, to.y)};
    if (pass == PASS_ROOM)
        notes_avoid_line(notes, left, right);
    else if (pass == PASS_LABEL)
        label_roof(figure->scene, panel, left, right, label, notes);
    else
        scene_line_around_text(figure->scene, left, right, ink_line(BLACK, 0.9, DASH_SOLID));
}

static void draw_roofs(Figure *figure, const Panel *panel, const Roofs *roofs, size_t facet, Pass pass,
                       Notes *notes) {
    double top = fmin(highest(roofs->ceilings, facet), panel->y.high),
           steepest = highest(roofs->slopes, facet);
    for (size_t i = 0; i < roofs->slopes->len; i++) {
        const Roof *roof = &g_array_index(roofs->slopes, Roof, i);
        double from = fmax(panel->x.low, panel->y.low / roof->value),
               to = fmin(panel->x.high, top / roof->value);
        if (is_over(roof, facet))
            draw_roof(figure, panel, (Point){from, from * roof->value}, (Point){to, to * roof->value},
                      roof->label, pass, notes);
    }
    for (size_t i = 0; i < roofs->ceilings->len; i++) {
        const Roof *roof = &g_array_index(roofs->ceilings, Roof, i);
        if (is_over(roof, facet) && roof->value >= panel->y.low && roof->value <= panel->y.high)
            draw_roof(figure, panel, (Point){fmax(panel->x.low, roof->value / steepest), roof->value},
                      (Point){panel->x.high, roof->value}, roof->label, pass, notes);
    }
}

static bool draw(Study *study, const Mapping *mapping, Drawing *drawing, GError **error) {
    static const Marks points = {.noun = "point",
                                 .off_zero = true,
                                 .least_width = 18,
                                 .swatch = SWATCH_MARKER,
                                 .ink = ink_for_series,
                                 .draw = trace_draw_points};
    static const Marks sweeps = {.noun = "point",
                                 .off_zero = true,
                                 .least_width = 18,
                                 .swatch = SWATCH_MARKED_LINE,
                                 .ink = ink_for_series,
                                 .draw = trace_draw_line};
    Figure *figure = drawing->figure;
    Mapping own = *mapping;
    own.x = "intensity";
    own.metric = "flops";
    figure->style.log_x = figure->style.log_y = true;
    g_auto(Cells) cells = cells_new(&points, study, drawing);
    g_auto(Roofs) roofs = {g_array_new(false, false, sizeof(Roof)), g_array_new(false, false, sizeof(Roof))};
    if (!cells_read(&cells, &own, PLACE_AS_POINTS, error))
        return false;
    const GPtrArray *loose = cells.table.loose;
    if (loose->len == 1 && ((Factor *)loose->pdata[0])->numeric)
        cells.marks = &sweeps;
    g_array_index(cells.table.scales, Scale, 0).label = "Performance";
    g_array_index(cells.table.scales, Scale, 0).weight = 1.45;
    if (!cells_add_panels(&cells, error) || !find_roofs(&cells.table, &roofs, error))
        return false;
    check_points(&cells.table, &roofs);
    for (size_t facet = 0; facet < figure->panels->len; facet++)
        make_room(figure->panels->pdata[facet], &roofs, facet);
    for (size_t i = 0; i < cells.plot.traces->len; i++)
        make_room_for_names(figure, plot_trace(&cells.plot, i));
    if (!figure_lay_out(figure, error))
        return false;
    Notes notes = notes_new();
    for (size_t i = 0; i < cells.plot.traces->len; i++)
        notes_avoid_points(&notes, figure, plot_trace(&cells.plot, i)->panel,
                           plot_trace(&cells.plot, i)->data, cells.marks == &sweeps);
    for (size_t facet = 0; facet < figure->panels->len; facet++)
        for (Pass pass = 0; pass < PASSES; pass++)
            draw_roofs(figure, figure->panels->pdata[facet], &roofs, facet, pass, &notes);
    plot_draw_traces(&cells.plot);
    plot_finish(&cells.plot, &notes);
    cells_write_caption(&cells);
    if (cells.marks == &sweeps)
        g_string_append(figure->caption, " Lines join them in that order.");
    if (roofs.slopes->len && study->plan.query.level_peaks->len == 0)
        cells.plot.peak = peak_of(&cells.table, long_table_entry(&cells.table, 0));
    cells_end_caption(&cells);
    return true;
}

static const char *const needs[] = {"flops", "intensity", NULL};

const Chart roofline_chart = {.name = "roofline", .view = VIEW_CELLS, .needs = needs, .draw = draw};
