#include "plot/canvas/style.h"

#include "ingest/base/builtin.h"
#include "ingest/base/number.h"
#include "ingest/base/text.h"

enum { NAME, COLUMN, WIDE, HEIGHT, HIGHEST, FONT_SIZE, COLUMNS };

static const char *scan_length(const char *text, double *points) {
    static const struct {
        const char *name;
        double points;
    } units[] = {{"in", 72}, {"mm", 72 / 25.4}, {"cm", 72 / 2.54}, {"pt", 1}};
    const char *end = number_scan(text, points);
    for (size_t i = 0; end && i < G_N_ELEMENTS(units); i++) {
        const char *rest = text_after(end, units[i].name);
        if (!rest)
            continue;
        *points *= units[i].points;
        return rest;
    }
    return NULL;
}

static bool read_size(Style *style, const char *size, GError **error) {
    const char *rest = scan_length(size, &style->width);
    if (!rest || !(rest = text_after(rest, "x")) || !(rest = scan_length(rest, &style->height)) || *rest)
        return FAIL(error, "--size %s cannot be read; write it like 3.5inx2in, with in, mm, cm or pt", size);
    if (fmin(style->width, style->height) < 72 || fmax(style->width, style->height) > MAX_FIGURE_POINTS)
        return FAIL(error, "--size %s is past the limits; each side must be from 1 to 100 in", size);
    style->highest = style->height;
    return true;
}

bool style_set_size(Style *style, const char *preset, bool wide, const char *size, GError **error) {
    g_autoptr(GPtrArray) rows = builtin_table("styles.tsv", COLUMNS);
    g_autoptr(GString) names = g_string_new("");
    FOR_EACH (char *, row, rows) {
        text_list_add(names, ", ", row[NAME]);
        if (!text_equal(row[NAME], preset))
            continue;
        style->width = g_ascii_strtod(row[wide ? WIDE : COLUMN], NULL);
        style->height = g_ascii_strtod(row[HEIGHT], NULL);
        style->highest = g_ascii_strtod(row[HIGHEST], NULL);
        style->font_size = g_ascii_strtod(row[FONT_SIZE], NULL);
        return !size || read_size(style, size, error);
    }
    return FAIL(error, "--style %s is unknown; choose from %s", preset, names->str);
}

guint32 colour_for_series(size_t index) {
    // Past the first seven, they are from Paul Tol's muted palette.
    static const guint32 colours[MOST_SERIES] = {BLUE,     VERMILION, GREEN,    PURPLE,   ORANGE,   SKY,
                                                 MID_GREY, 0x882255,  0x999933, 0x332288, 0x44AA99, 0x661100};
    return colours[index % MOST_SERIES];
}

guint32 grey_for_series(size_t index, bool filled) {
    static const guint32 lines[] = {BLACK, 0x606060, 0x989898}, fills[] = {0xA0A0A0, WHITE, 0xD8D8D8};
    return (filled ? fills : lines)[index % G_N_ELEMENTS(lines)];
}

Ink ink_for_series(guint32 rgb, size_t pattern) {
    Ink ink = ink_line(rgb, 1, (Dash)(pattern % DASH_KINDS));
    ink.marker = pattern;
    return ink;
}

Ink ink_for_bars(guint32 rgb, size_t pattern) {
    Ink ink = ink_line(BLACK, 0.4, DASH_SOLID);
    ink.fill = (Colour){rgb, 1};
    ink.hatch = pattern;
    return ink;
}

guint32 colour_for_odd_run(size_t index) {
    static const guint32 colours[ODD_COLOURS] = {VERMILION, BLACK, PURPLE, GREEN};
    return colours[index % ODD_COLOURS];
}

guint32 colour_for_level(double level) {
    static const guint32 stops[] = {0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                    0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
    double place = fmin(fmax(level, 0), 1) * (G_N_ELEMENTS(stops) - 1);
    size_t low = MIN((size_t)place, G_N_ELEMENTS(stops) - 2);
    guint32 rgb = 0;
    for (int shift = 0; shift <= 16; shift += 8) {
        double from = stops[low] >> shift & 0xFF, to = stops[low + 1] >> shift & 0xFF;
        rgb |= (guint32)lround(from + (to - from) * (place - (double)low)) << shift;
    }
    return rgb;
}

guint32 colour_as_grey(guint32 rgb) {
    double luminance = 0.2126 * pow((rgb >> 16) / 255.0, 2.2) + 0.7152 * pow((rgb >> 8 & 0xFF) / 255.0, 2.2) +
                       0.0722 * pow((rgb & 0xFF) / 255.0, 2.2);
    return 0x010101 * (guint32)lround(255 * pow(luminance, 1 / 2.2));
}

int dash_pattern(Dash dash, double lengths[4]) {
    static const double patterns[DASH_KINDS][4] = {{0}, {4, 2}, {1, 1.5}, {5, 1.5, 1, 1.5}};
    memcpy(lengths, patterns[dash], sizeof patterns[dash]);
    return dash == DASH_SOLID ? 0 : dash == DASH_DASH_DOT ? 4 : 2;
}
