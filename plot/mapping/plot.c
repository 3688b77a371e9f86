#include "plot/mapping/plot.h"

#include "plot/mapping/estimates.h"

typedef struct {
    size_t facet;
    Point stretch;
    Ink ink;
} Shade;

Plot plot_new(Study *study, Drawing *drawing) {
    return (Plot){.study = study,
                  .drawing = drawing,
                  .figure = drawing->figure,
                  .tiers = g_array_new(false, false, sizeof(Tier)),
                  .traces = g_array_new(false, false, sizeof(Trace)),
                  .shades = g_array_new(false, false, sizeof(Shade)),
                  .keys = g_ptr_array_new(),
                  .owned = g_ptr_array_new_with_free_func(g_free)};
}

void plot_clear(Plot *plot) {
    for (size_t i = 0; i < plot->traces->len; i++)
        g_clear_pointer(&plot_trace(plot, i)->data, g_array_unref);
    g_array_unref(plot->traces);
    g_array_unref(plot->tiers);
    g_array_unref(plot->shades);
    g_ptr_array_unref(plot->keys);
    g_ptr_array_unref(plot->owned);
}

size_t plot_add_tier(Plot *plot, Axis y, double weight) {
    g_array_append_val(plot->tiers, ((Tier){y, weight}));
    return plot->tiers->len - 1;
}

Trace *plot_add_trace(Plot *plot, Trace trace) {
    if (trace.time.scale == 0)
        trace.time = SAME_TIME;
    g_array_append_val(plot->traces, trace);
    return plot_trace(plot, plot->traces->len - 1);
}

size_t plot_count_traces(const Plot *plot, size_t tier, size_t facet) {
    size_t count = 0;
    for (size_t i = 0; i < plot->traces->len; i++)
        count += !plot_trace(plot, i)->on_right && plot_trace(plot, i)->tier == tier &&
                 plot_trace(plot, i)->facet == facet;
    return count;
}

static void add_entry(const Plot *plot, const Trace *trace, LegendEntry entry) {
    entry.swatch = trace->marks->swatch;
    if (entry.swatch == SWATCH_MARKER)
        entry.ink = ink_for_marker(entry.ink);
    legend_add_entry(plot->figure->legend, entry);
}

void plot_key_with(Plot *plot, Trace *trace, const char *title, Ink ink) {
    trace->name = figure_text(plot->figure, "%s", title);
    trace->ink = ink;
    add_entry(plot, trace, (LegendEntry){.ink = ink, .label = title});
}

guint32 plot_colour(const Plot *plot, const char *name, guint32 usual) {
    colour_is_chosen(&plot->figure->style, &plot->study->plan.query, NULL, name, &usual);
    return usual;
}

void plot_key(Plot *plot, Trace *trace, Key key) {
    Figure *figure = plot->figure;
    const Marks *marks = trace->marks;
    guint place = plot->keys->len;
    if (!g_ptr_array_find_with_equal_func(plot->keys, key.title, g_str_equal, &place))
        g_ptr_array_add(plot->keys, (char *)figure_text(figure, "%s", key.title));
    if (key.hue == NO_PLACE)
        key.hue = trace->series = place;
    bool filled = marks->swatch == SWATCH_AREA, on_ramp = !isnan(key.shade);
    guint32 rgb = key_colour(&key, &figure->style, &plot->study->plan.query);
    if (figure->style.grey && !on_ramp)
        rgb = grey_for_series(key.hue, filled);
    LegendEntry entry = {.ink = marks->ink(rgb, key.pattern_title || on_ramp ? 0 : key.hue),
                         .label = key.title,
                         .heading = key.heading,
                         .level = key.factor ? figure_text(figure, "%s=%s", key.factor, key.name) : NULL};
    add_entry(plot, trace, entry);
    trace->name = plot->keys->pdata[place];
    trace->ink = entry.ink;
    if (!key.pattern_title)
        return;
    trace->name = figure_text(figure, "%s, %s", key.title, key.pattern_title);
    trace->ink = marks->ink(rgb, key.pattern);
    add_entry(plot, trace,
              (LegendEntry){.ink = marks->ink(filled ? WHITE : BLACK, key.pattern),
                            .label = key.pattern_title,
                            .part = LEGEND_PATTERNS,
                            .heading = key.pattern_heading});
}

void plot_shade(Plot *plot, size_t facet, Point stretch, Ink ink, const char *label) {
    g_array_append_val(plot->shades, ((Shade){facet, stretch, ink}));
    if (label)
        legend_add(plot->figure->legend, SWATCH_AREA, ink, label);
}

void plot_add_panels(Plot *plot, Axis x, double least_width) {
    size_t facets = facet_count(plot->drawing);
    figure_wrap(plot->figure, facets, plot->tiers->len, least_width);
    for (size_t i = 0; i < plot->tiers->len * facets; i++) {
        const Tier *tier = &g_array_index(plot->tiers, Tier, i / facets);
        Panel *panel =
            facet_add_panel(plot->drawing, &plot->study->plan.query, i % facets, i / facets, tier->weight);
        panel->x = x;
        panel->y = tier->y;
        if (tier->right.quantity)
            panel_add_twin(panel, tier->right);
    }
    for (size_t i = 0; i < plot->traces->len; i++) {
        Trace *trace = plot_trace(plot, i);
        trace->panel = plot_panel(plot, trace->tier, trace->facet);
        if (trace->on_right)
            trace->panel = trace->panel->twin;
        if (trace->data)
            panel_include(trace->panel, trace->data);
        axis_include_curve(&trace->panel->y, &trace->curve);
        if (trace->highs)
            axis_include_curve(&trace->panel->y,
                               &(Curve){trace->curve.edges, trace->highs, trace->curve.count});
    }
}

// Where --peak gives levels their own, each panel shows those of its runs.
void plot_add_peak(Plot *plot, const Panel *panel, const Peak *peak, const Levels *levels, double value) {
    Figure *figure = plot->figure;
    const Query *query = &plot->study->plan.query;
    const GArray *level_peaks = query->level_peaks;
    if (!(peak->rate > 0))
        return;
    for (size_t i = 0; i < figure->guides->len; i++) {
        const Guide *other = &g_array_index(figure->guides, Guide, i);
        if (guide_is_in(other, panel) && (other->value == value || level_peaks->len == 0))
            return;
    }
    Guide guide = {.quantity = panel->y.quantity, .value = value, .ink = ink_line(BLACK, 0.75, DASH_DASHED)};
    guide.label = figure_text(figure, "%s", peak_label(peak).text);
    const LevelPeak *own = query_level_peak(query, levels);
    if (own) {
        guide.ink.dash = (Dash)(1 + (own - &g_array_index(level_peaks, LevelPeak, 0) + 1) % 3);
        guide.label = figure_text(figure, "%s: %s", query_label(query, own->level), guide.label);
    }
    if (level_peaks->len)
        guide.title = panel->title;
    else
        plot->peak = peak;
    g_array_append_val(figure->guides, guide);
}

static void add_spots(Scene *scene, const Trace *trace) {
    const Panel *panel = trace->panel;
    double reach = 4 * scene->pen;
    for (size_t i = 0; trace->data && i < trace->data->len; i++) {
        const Datum *datum = &g_array_index(trace->data, Datum, i);
        if (!datum->reading || !(datum->y >= panel->y.low && datum->y <= panel->y.high))
            continue;
        Box box = {panel_x(panel, datum->x) - reach, panel_y(panel, datum->y) - reach, 2 * reach, 2 * reach};
        if (trace->marks->draw == trace_draw_bars) {
            double end = panel_y(panel, datum->y), base = panel_y(panel, fmax(datum->base, panel->y.low));
            double left = panel_x(panel, datum->x - trace->width / 2);
            double right = panel_x(panel, datum->x + trace->width / 2);
            box = (Box){left, fmin(end, base), right - left, fmax(fabs(base - end), reach)};
        }
        scene->owner.cell = datum->cell;
        scene_spot(scene, box, NULL, datum->reading);
    }
}

static void list_numbers(Figure *figure, const Trace *trace, const char *title) {
    const Axis *x = &trace->panel->x, *y = &trace->panel->y;
    Drawn drawn = {title, trace->name, y->quantity, y->unit, .x_end = NAN, .low = NAN, .high = NAN};
    if (trace->metric) {
        drawn.quantity = trace->metric->name;
        drawn.unit = trace->metric->unit;
    }
    for (size_t i = 0; trace->data && i < trace->data->len; i++) {
        const Datum *datum = &g_array_index(trace->data, Datum, i);
        if (isnan(datum->y))
            continue;
        drawn.name = x->categories ? x->categories->pdata[lround(datum->x)] : datum->name;
        drawn.x = x->categories ? NAN : datum->x;
        drawn.y = datum->y - datum->base;
        drawn.low = datum->low;
        drawn.high = datum->high;
        g_array_append_val(figure->drawn, drawn);
    }
    const Curve *curve = &trace->curve;
    for (size_t i = 0; figure->style.lists_samples && i < curve->count; i++) {
        drawn.x = to_seconds(curve->edges[i]) * trace->time.scale + trace->time.shift;
        drawn.x_end = to_seconds(curve->edges[i + 1]) * trace->time.scale + trace->time.shift;
        drawn.y = trace->highs ? NAN : curve->values[i];
        drawn.low = trace->highs ? curve->values[i] : NAN;
        drawn.high = trace->highs ? trace->highs[i] : NAN;
        if (drawn.x_end > x->low && drawn.x < x->high)
            g_array_append_val(figure->drawn, drawn);
    }
}

void plot_draw_traces(const Plot *plot) {
    Figure *figure = plot->figure;
    size_t facets = facet_count(plot->drawing);
    for (size_t i = 0; i < plot->shades->len; i++) {
        const Shade *shade = &g_array_index(plot->shades, Shade, i);
        for (size_t p = 0; p < figure->panels->len; p++)
            if (shade->facet == NO_PLACE || shade->facet == p % facets)
                draw_span(figure, figure->panels->pdata[p], shade->stretch.x, shade->stretch.y, shade->ink);
    }
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        figure->scene->owner = (Owner){.trace = trace->data ? i + 1 : 0};
        trace->marks->draw(figure, trace);
        add_spots(figure->scene, trace);
        list_numbers(figure, trace, plot_panel(plot, trace->tier, trace->facet)->title);
    }
    figure->scene->owner = (Owner){0};
}

static bool tops_its_stack(const Plot *plot, const Panel *panel, const Datum *datum) {
    for (size_t i = 0; i < plot->traces->len; i++) {
        const GArray *data = plot_trace(plot, i)->panel == panel ? plot_trace(plot, i)->data : NULL;
        for (size_t j = 0; data && j < data->len; j++)
            if (g_array_index(data, Datum, j).x == datum->x && g_array_index(data, Datum, j).y > datum->y)
                return false;
    }
    return datum->y > datum->base;
}

static void note_cut_stacks(const Plot *plot, const Trace *trace) {
    for (size_t i = 0; i < trace->data->len; i++) {
        const Datum *datum = &g_array_index(trace->data, Datum, i);
        if (datum->y > trace->panel->y.high * (1 + 1e-9) && tops_its_stack(plot, trace->panel, datum))
            note_within_bar(plot->figure->scene, trace->panel, datum, plot->turns_notes);
    }
}

static void annotate(const Plot *plot, Notes *notes) {
    Figure *figure = plot->figure;
    for (size_t i = 0; figure->style.annotate && i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        if (trace->data && trace->marks->arrangement < ARRANGE_GROUPS)
            notes_avoid_points(notes, figure, trace->panel, trace->data,
                               trace->marks->draw == trace_draw_line);
    }
    for (size_t i = 0; i < plot->traces->len; i++) {
        const Trace *trace = plot_trace(plot, i);
        if (trace->data && trace->marks->arrangement == ARRANGE_STACKS)
            note_cut_stacks(plot, trace);
        if (!trace->data || (!figure->style.annotate && trace->marks->arrangement != ARRANGE_GROUPS))
            continue;
        if (trace->marks->arrangement == ARRANGE_STACKS)
            note_parts(notes, figure, trace->panel, trace->data, trace->width);
        else if (trace->marks->arrangement == ARRANGE_GROUPS)
            note_bars(notes, figure, trace->panel, trace->data, plot->turns_notes);
        else
            note_points(notes, figure, trace->panel, trace->data);
    }
}

void plot_finish(const Plot *plot, Notes *notes) {
    annotate(plot, notes);
    notes_finish(notes, plot->figure);
    figure_finish(plot->figure);
}

bool plot_draw(const Plot *plot, GError **error) {
    if (!figure_lay_out(plot->figure, error))
        return false;
    plot_draw_traces(plot);
    Notes notes = notes_new();
    plot_finish(plot, &notes);
    return true;
}

void plot_end_caption(const Plot *plot) {
    caption_treatment(plot->figure, plot->study);
    if (plot->peak)
        g_string_append_printf(plot->figure->caption, " The peak is %s (%s).",
                               quantity(plot->peak->rate, "B/s").text, plot->peak->source);
}

void trace_draw_line(Figure *figure, const Trace *trace) {
    draw_line(figure, trace->panel, trace->data, trace->ink);
}

void trace_draw_points(Figure *figure, const Trace *trace) {
    draw_points(figure, trace->panel, trace->data, trace->ink);
}

void trace_draw_bars(Figure *figure, const Trace *trace) {
    draw_bars(figure, trace->panel, trace->data, trace->width, trace->ink);
}

void trace_draw_steps(Figure *figure, const Trace *trace) {
    draw_steps(figure, trace->panel, &trace->curve, trace->time, trace->ink);
}
