// cairo's own SVG turns text into outlines, which cannot be searched, edited or read aloud.
#include "plot/canvas/render.h"

static void append_paint(GString *svg, const char *role, Colour colour) {
    if (colour.alpha == 0)
        return;
    g_string_append_printf(svg, " %s=\"#%06x\"", role, colour.rgb);
    if (colour.alpha < 1)
        g_string_append_printf(svg, " %s-opacity=\"%g\"", role, colour.alpha);
}

static void append_path(GString *svg, const Item *item) {
    const Box *clip = &item->clip;
    // A nested viewport clips without an id, which could clash between the figures of one page.
    if (clip->width > 0)
        g_string_append_printf(
            svg, "<svg x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" viewBox=\"%.2f %.2f %.2f %.2f\">",
            clip->x, clip->y, clip->width, clip->height, clip->x, clip->y, clip->width, clip->height);
    g_string_append(svg, "<path d=\"");
    bool open = false;
    for (size_t i = 0; i <= item->points->len; i++) {
        Point point = i < item->points->len ? g_array_index(item->points, Point, i) : (Point){NAN, NAN};
        if (!isnan(point.x))
            g_string_append_printf(svg, "%c%.2f,%.2f", open ? ' ' : 'M', point.x, point.y);
        else if (open && item->closed)
            g_string_append_c(svg, 'Z');
        open = !isnan(point.x);
    }
    g_string_append_c(svg, '"');
    append_paint(svg, "fill", item->ink.fill);
    append_paint(svg, "stroke", item->ink.stroke);
    if (item->ink.stroke.alpha > 0)
        g_string_append_printf(svg, " stroke-width=\"%g\"", item->ink.width);
    double dashes[4];
    for (int i = 0, count = dash_pattern(item->ink.dash, dashes); i < count; i++)
        g_string_append_printf(svg, "%s%g%s", i ? " " : " stroke-dasharray=\"", dashes[i] * item->ink.width,
                               i + 1 == count ? "\"" : "");
    g_string_append(svg, clip->width > 0 ? "/></svg>\n" : "/>\n");
}

static void append_text(GString *svg, const Scene *scene, const Item *item) {
    g_autofree char *text = g_markup_escape_text(item->text, -1);
    Point at = item_point(item, item->anchor * item->length, scene_baseline(scene));
    if (item->angle == 0)
        g_string_append_printf(svg, "<text x=\"%.2f\" y=\"%.2f\"", at.x, at.y);
    else
        g_string_append_printf(svg, "<text transform=\"translate(%.2f %.2f) rotate(%g)\"", at.x, at.y,
                               -item->angle);
    g_string_append_printf(svg, " text-anchor=\"%s\" fill=\"%s\">%s</text>\n",
                           item->anchor == 0   ? "start"
                           : item->anchor == 1 ? "end"
                                               : "middle",
                           item->ink.fill.rgb == WHITE ? "#fff" : "#000", text);
}

static void append_owner(GString *svg, Owner owner) {
    if (owner.cell)
        g_string_append_printf(svg, " data-cell=\"%zu\"", owner.cell - 1);
    if (owner.trace)
        g_string_append_printf(svg, " data-trace=\"%zu\"", owner.trace - 1);
}

static void append_spot(GString *svg, const Spot *spot) {
    g_autofree char *text = g_markup_escape_text(spot->text, -1);
    g_string_append_printf(
        svg, "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" aria-label=\"%s\"",
        spot->level ? "entry" : "mark", spot->box.x, spot->box.y, spot->box.width, spot->box.height, text);
    g_autofree char *level = spot->level ? g_markup_escape_text(spot->level, -1) : NULL;
    if (level)
        g_string_append_printf(svg, " data-level=\"%s\"", level);
    append_owner(svg, spot->owner);
    g_string_append(svg, "/>\n");
}

// Items of one owner are a group.
static void change_owner(GString *svg, Owner *open, Owner next) {
    if (open->cell == next.cell && open->trace == next.trace)
        return;
    g_string_append(svg, open->cell || open->trace ? "</g>" : "");
    *open = next;
    if (!next.cell && !next.trace)
        return;
    g_string_append(svg, "<g");
    append_owner(svg, next);
    g_string_append_c(svg, '>');
}

char *render_svg(const Scene *scene, const char *description, bool for_page) {
    g_autofree char *head = g_markup_printf_escaped(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.2fpt\" height=\"%.2fpt\" viewBox=\"0 0 %.2f "
        "%.2f\" role=\"img\" aria-label=\"%s\" "
        "font-family=\"%s\" font-size=\"%g\" fill=\"none\" stroke-linejoin=\"round\">\n<rect width=\"100%%\" "
        "height=\"100%%\" fill=\"#fff\"/>\n",
        scene->width, scene->height, scene->width, scene->height, description, scene->font, scene->font_size);
    GString *svg = g_string_new(head);
    Owner open = {0};
    for (size_t i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        if (for_page)
            change_owner(svg, &open, item->owner);
        if (item->points)
            append_path(svg, item);
        else
            append_text(svg, scene, item);
    }
    change_owner(svg, &open, (Owner){0});
    for (size_t i = 0; for_page && i < scene->spots->len; i++)
        append_spot(svg, &g_array_index(scene->spots, Spot, i));
    return g_string_free(g_string_append(svg, "</svg>\n"), false);
}
