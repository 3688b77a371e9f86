#include "plot/layout/figure.h"

#include "ingest/base/number.h"
#include "ingest/base/text.h"

static void panel_free(void *data) {
    Panel *panel = data;
    axis_clear(&panel->x);
    axis_clear(&panel->y);
    if (panel->twin)
        axis_clear(&panel->twin->y);
    g_free(panel->twin);
    if (panel->rows)
        g_ptr_array_unref(panel->rows);
    g_free(panel);
}

Figure *figure_new(const Style *style) {
    Figure *figure = g_new(Figure, 1);
    *figure = (Figure){.style = *style,
                       .scene = scene_new(style),
                       .panels = g_ptr_array_new_with_free_func(panel_free),
                       .columns = 1,
                       .legend = legend_new(),
                       .guides = g_array_new(false, false, sizeof(Guide)),
                       .callouts = g_array_new(false, false, sizeof(Callout)),
                       .drawn = g_array_new(false, false, sizeof(Drawn)),
                       .caption = g_string_new(""),
                       .texts = g_string_chunk_new(256)};
    return figure;
}

void figure_free(Figure *figure) {
    if (!figure)
        return;
    scene_free(figure->scene);
    g_ptr_array_unref(figure->panels);
    g_array_unref(figure->legend);
    g_array_unref(figure->guides);
    g_array_unref(figure->callouts);
    g_array_unref(figure->drawn);
    g_string_free(figure->caption, true);
    g_string_chunk_free(figure->texts);
    g_free(figure);
}

const char *figure_text(Figure *figure, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(figure->texts, text);
}

void figure_wrap(Figure *figure, size_t count, size_t tiers, double least_width) {
    const Style *style = &figure->style;
    double room = style->width - 4 * style->font_size;
    // Three times of day must fit.
    least_width = fmax(least_width, style->clock ? 19 * style->font_size : 0);
    size_t columns = (size_t)fmax(1, room / fmax(least_width, 11 * style->font_size)),
           rows = (count + columns - 1) / columns;
    // Narrower panels are better than a figure that passes the page.
    while (rows > 1 && (double)(rows * tiers) * 6 * figure->scene->line > 0.9 * style->highest &&
           room / (double)(columns + 1) >= fmax(least_width, 7 * style->font_size)) {
        columns++;
        rows = (count + columns - 1) / columns;
    }
    figure->columns = style->columns ? MIN(style->columns, count) : (count + rows - 1) / rows;
}

Panel *figure_add_panel(Figure *figure, size_t index, double weight) {
    const Panel *last = figure->panels->len ? figure->panels->pdata[figure->panels->len - 1] : NULL;
    Panel panel = {.x = axis_empty("", "1"),
                   .y = axis_empty("", "1"),
                   .column = index % figure->columns,
                   .weight = weight,
                   .row_anchor = 0.5};
    panel.row = last ? last->row + (panel.column == 0) : 0;
    g_ptr_array_add(figure->panels, g_memdup2(&panel, sizeof panel));
    return figure->panels->pdata[figure->panels->len - 1];
}

void panel_add_twin(Panel *panel, Axis y) {
    panel->twin = g_new(Panel, 1);
    *panel->twin = (Panel){.x = panel->x, .y = y};
}

Panel *figure_panel_at(const Figure *figure, size_t row, size_t column) {
    FOR_EACH (Panel, panel, figure->panels)
        if (panel->row == row && panel->column == column)
            return panel;
    return NULL;
}

void figure_add_guide(Figure *figure, const Panel *panel, double value, const char *label, Dash dash) {
    g_array_append_val(figure->guides, ((Guide){.quantity = panel->y.quantity,
                                                .value = value,
                                                .label = figure_text(figure, "%s", label),
                                                .ink = ink_line(BLACK, 0.75, dash)}));
}

// Times of day have colons of their own.
static char **split_limits(const char *text) {
    if (strstr(text, ".."))
        return g_strsplit(text, "..", 2);
    return g_strsplit(text, strchr(text, ',') ? "," : ":", 2);
}

// "0:15", "0,15" or "15", in the unit that the axis would have shown; with a unit, "0:15GB/s"; or
// "14:05..14:10".
static bool read_limits(const Axis *axis, const char *text, double *low, double *high) {
    g_auto(GStrv) ends = split_limits(text);
    *low = axis->log ? axis->low : 0;
    if (!*ends || !axis_read_value(axis, ends[ends[1] != NULL], high))
        return false;
    if (!ends[1])
        return *high > *low;
    const char *unit = "", *low_unit = "";
    g_autofree char *bottom = split_number(ends[0], &low_unit);
    g_free(split_number(ends[1], &unit));
    bool borrows_unit = !*low_unit && !axis->sizes && !strchr(unit, ':');
    bool read =
        borrows_unit ? axis_read_number(axis, bottom, unit, low) : axis_read_value(axis, ends[0], low);
    return read && *high > *low;
}

bool figure_limit(Figure *figure, Axis *axis, const char *flag, const char *text, GError **error) {
    double low = 0, high = 0;
    if (!text)
        return true;
    if (axis->categories)
        return FAIL_LAYOUT(error, "%s: the axis has names, not numbers; choose among them with --where",
                           flag);
    if (!read_limits(axis, text, &low, &high))
        return FAIL_LAYOUT(error,
                           "%s %s cannot be read, or does not suit an axis in %s; write it like 0:15, in the "
                           "axis's unit, or %s",
                           flag, text, axis->unit, axis->clock ? "14:05..14:10" : "0:15GB/s");
    if (axis->log && !(low > 0))
        return FAIL_LAYOUT(error, "%s %s: a logarithmic axis begins above 0; raise the lower end", flag,
                           text);
    if (high < axis->most || low > axis->least) {
        warnings_add(figure->scene->warnings, WARN_FIGURE_ROOM,
                     "%s cuts off part of the chart, which spans %s; say so in the caption", flag,
                     quantity_range(axis->least, axis->most, axis->unit).text);
    }
    axis->low = low;
    axis->high = high;
    axis->exact = true;
    axis->reach = 0;
    return true;
}

static void unite(Axis *axis, const Axis *other, bool shared, bool in_grid) {
    if (shared) {
        axis_widen(axis, other->low);
        axis_widen(axis, other->high);
        axis_include(axis, other->least);
        axis_include(axis, other->most);
    } else if (in_grid && g_str_equal(axis->quantity, other->quantity)) {
        axis->reach = fmax(axis->reach, fmax(fmax(fabs(axis->low), fabs(axis->high)),
                                             fmax(fabs(other->low), fabs(other->high))));
    }
}

static void share_ranges(Figure *figure) {
    FOR_EACH (Panel, panel, figure->panels) {
        FOR_EACH (Panel, other, figure->panels) {
            unite(&panel->x, &other->x, panel->x_share && panel->x_share == other->x_share, panel->title);
            bool shares_y = panel->y_share && panel->y_share == other->y_share;
            unite(&panel->y, &other->y, shares_y, panel->title);
            if (panel->twin && other->twin)
                unite(&panel->twin->y, &other->twin->y, shares_y, panel->title);
        }
    }
}

bool guide_is_in(const Guide *guide, const Panel *panel) {
    return g_str_equal(guide->vertical ? panel->x.quantity : panel->y.quantity, guide->quantity) &&
           (!guide->title || g_strcmp0(guide->title, panel->title) == 0);
}

bool figure_read_line(Figure *figure, const Axis *axis, const char *text, double *value, const char **label) {
    const char *sign = strrchr(text, '='), *unit = NULL;
    g_autofree char *number = split_number(sign ? sign + 1 : text, &unit);
    if (axis->categories || !axis_read_value(axis, sign ? sign + 1 : text, value) ||
        (axis->log && *value <= 0))
        return false;
    bool close = *unit == '%' || strchr(unit, ':') || axis->sizes || axis->whole_numbers;
    Phrase amount = *unit || axis->whole_numbers ? phrase("%s%s%s", number, close ? "" : " ", unit)
                                                 : quantity(*value, axis->unit);
    *label =
        figure_text(figure, "%.*s%s%s", sign ? (int)(sign - text) : 0, text, sign ? " " : "", amount.text);
    return true;
}

static bool has_unit(const char *text) {
    const char *sign = strrchr(text, '='), *unit = NULL;
    g_free(split_number(sign ? sign + 1 : text, &unit));
    return g_ascii_isalpha(*unit) || *unit == '%';
}

// A line without a unit is for the first quantity; one with a unit, for each that it suits.
static bool add_line(Figure *figure, const char *text, bool vertical, size_t index, GError **error) {
    static const guint32 colours[] = {BLACK, 0x808080, PURPLE, GREEN};
    const char *last = NULL;
    FOR_EACH (Panel, panel, figure->panels) {
        const Axis *axis = vertical ? &panel->x : &panel->y;
        Guide guide = {.quantity = axis->quantity,
                       .vertical = vertical,
                       .ink =
                           ink_line(colours[index / 3 % G_N_ELEMENTS(colours)], 0.75, (Dash)(1 + index % 3))};
        if (g_strcmp0(last, axis->quantity) == 0 || (last && !has_unit(text)) ||
            !figure_read_line(figure, axis, text, &guide.value, &guide.label))
            continue;
        last = axis->quantity;
        g_array_append_val(figure->guides, guide);
    }
    const Panel *panel = figure->panels->pdata[0];
    const Axis *first = vertical ? &panel->x : &panel->y;
    bool plain = g_str_equal(first->unit, "1");
    return last ||
           FAIL_LAYOUT(error,
                       "%s '%s' cannot be read, or has no place on an axis of %s%s%s; write it like %s",
                       vertical ? "--vline" : "--hline", text, first->categories ? "names" : first->quantity,
                       plain ? "" : " in ", plain ? "" : first->unit,
                       vertical ? "'L3=32M'" : "'MLC=250GB/s' or 'Goal=1.5'");
}

// It goes to the first panel whose axes suit it, and which holds its x.
static bool add_callout(Figure *figure, const char *text, GError **error) {
    const char *sign = strrchr(text, '='), *comma = sign ? strrchr(sign, ',') : NULL;
    g_autofree char *x = comma ? g_strndup(sign + 1, (size_t)(comma - sign) - 1) : NULL;
    FOR_EACH (Panel, panel, figure->panels) {
        Callout callout = {.panel = panel};
        if (!x || panel->rows || !axis_read_value(&panel->x, x, &callout.at.x) ||
            !axis_read_value(&panel->y, comma + 1, &callout.at.y))
            continue;
        if (!panel->x.categories && !(callout.at.x >= panel->x.low && callout.at.x <= panel->x.high))
            continue;
        callout.text = figure_text(figure, "%.*s", (int)(sign - text), text);
        axis_include(&panel->y, callout.at.y);
        g_array_append_val(figure->callouts, callout);
        return true;
    }
    return FAIL_LAYOUT(
        error,
        "--note '%s' cannot be read, or its point lies in no panel; write it like 'Knee=8,40GB/s', "
        "with a number, a name or a time of day for x",
        text);
}

static void reserve_vertical(Figure *figure, Guide *guide) {
    guide->in_legend = true;
    if (*guide->label)
        legend_add(figure->legend, SWATCH_LINE, guide->ink, guide->label);
    FOR_EACH (Panel, panel, figure->panels) {
        if (!guide_is_in(guide, panel) || (guide->value > panel->x.low && guide->value < panel->x.high))
            continue;
        axis_include(&panel->x, guide->value);
        axis_pad(&panel->x, 0.03);
    }
}

// Only the highest line of a panel, above all its data, is labelled where it stands.
static void reserve_guide(Figure *figure, Guide *guide) {
    guide->in_legend =
        !*guide->label || figure->style.ylim || figure->style.annotate || figure->style.vlines ||
        guide->title ||
        scene_text_width(figure->scene, guide->label) >
            0.8 * (figure->style.width - 4 * figure->style.font_size) / (double)figure->columns;
    for (size_t i = 0; i < figure->guides->len; i++) {
        const Guide *other = &g_array_index(figure->guides, Guide, i);
        guide->in_legend |=
            other != guide && other->value >= guide->value && g_str_equal(other->quantity, guide->quantity);
    }
    FOR_EACH (Panel, panel, figure->panels)
        guide->in_legend |= g_str_equal(panel->y.quantity, guide->quantity) &&
                            (panel->y.high > guide->value || panel->y.exact || panel->twin);
    // Without a legend, a line's label is all that says what it is.
    if (figure->style.legend == LEGEND_NONE && *guide->label)
        guide->in_legend = false;
    FOR_EACH (Panel, panel, figure->panels) {
        if (!guide_is_in(guide, panel))
            continue;
        axis_include(&panel->y, guide->value);
        panel->headroom = guide->in_legend ? panel->headroom : 1.15;
        panel->headroom_over = guide->in_legend ? panel->headroom_over : guide->value;
    }
    if (guide->in_legend && *guide->label)
        legend_add(figure->legend, SWATCH_LINE, guide->ink, guide->label);
}

static bool axis_is_drawable(const Axis *axis) {
    return !(fmax(fabs(axis->low), fabs(axis->high)) > 1e100) && !(axis->log && axis->low < 1e-100);
}

bool figure_settle_ranges(Figure *figure, GError **error) {
    const Style *style = &figure->style;
    share_ranges(figure);
    for (char **text = style->notes; text && *text; text++)
        if (!add_callout(figure, *text, error))
            return false;
    size_t index = figure->guides->len;
    for (int vertical = 0; vertical < 2; vertical++)
        for (char **text = vertical ? style->vlines : style->hlines; text && *text; text++)
            if (!add_line(figure, *text, vertical, index++, error))
                return false;
    for (size_t i = 0; i < figure->guides->len; i++) {
        Guide *guide = &g_array_index(figure->guides, Guide, i);
        (guide->vertical ? reserve_vertical : reserve_guide)(figure, guide);
    }
    share_ranges(figure);
    const Panel *first = figure->panels->pdata[0];
    FOR_EACH (Panel, panel, figure->panels) {
        if (!axis_is_drawable(&panel->x) || !axis_is_drawable(&panel->y))
            return FAIL_LAYOUT(
                error, "a value is past the limit of 1e100 for an axis; scale it with a formula in --metric");
        // Where rows are named, the values lie along x.
        bool is_first = panel->rows ? g_str_equal(panel->x.quantity, first->x.quantity)
                                    : g_str_equal(panel->y.quantity, first->y.quantity);
        if (!figure_limit(figure, panel->rows ? &panel->x : &panel->y, "--ylim",
                          is_first ? style->ylim : NULL, error) ||
            !figure_limit(figure, &panel->x, "--xlim", is_first || !panel->rows ? style->xlim : NULL, error))
            return false;
    }
    return true;
}
