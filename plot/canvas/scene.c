#include "plot/canvas/scene.h"

#include "ingest/base/text.h"
#include "plot/canvas/fonts.h"

#define ZERO_WIDTH_SPACE "\u200b"

static void item_clear(void *data) {
    Item *item = data;
    if (item->points)
        g_array_unref(item->points);
    g_free(item->text);
}

static void check_font(Scene *scene, PangoContext *context, const PangoFontDescription *wanted, bool named) {
    PangoFont *font = pango_context_load_font(context, wanted);
    PangoFontDescription *found = font ? pango_font_describe(font) : NULL;
    const char *family = found ? pango_font_description_get_family(found) : NULL;
    if (!family)
        warnings_add(scene->warnings, WARN_FONT,
                     "no font is installed, so the figure has no text; install fonts-liberation");
    else if (named && !text_equal(family, scene->font))
        warnings_add(
            scene->warnings, WARN_FONT,
            "the font '%s' is not installed, so %s is used instead; 'fc-list : family' lists the names",
            scene->font, family);
    pango_font_description_free(found);
    g_clear_object(&font);
}

static void spot_clear(void *data) {
    g_free(((Spot *)data)->text);
}

Scene *scene_new(const Style *style) {
    Scene *scene = g_new(Scene, 1);
    *scene = (Scene){.width = style->width,
                     .height = style->height,
                     .font_size = style->font_size,
                     .line = 1.17 * style->font_size,
                     .pen = fmax(1, style->font_size / 9),
                     .grey = style->grey,
                     .font = text_printable(style->font ? style->font : DEFAULT_FONT),
                     .items = g_array_new(false, false, sizeof(Item)),
                     .warnings = warnings_new()};
    scene->spots = g_array_new(false, false, sizeof(Spot));
    g_array_set_clear_func(scene->spots, spot_clear);
    g_array_set_clear_func(scene->items, item_clear);
    // Without hinting or rounding, text measures the same in every format.
    PangoContext *context = pango_font_map_create_context(fonts_map());
    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    pango_cairo_context_set_font_options(context, options);
    cairo_font_options_destroy(options);
    pango_context_set_round_glyph_positions(context, false);
    pango_context_set_language(context, pango_language_from_string("en"));
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family(font, scene->font);
    pango_font_description_set_absolute_size(font, scene->font_size * PANGO_SCALE);
    check_font(scene, context, font, style->font != NULL);
    scene->layout = pango_layout_new(context);
    pango_layout_set_font_description(scene->layout, font);
    pango_layout_set_auto_dir(scene->layout, false);
    pango_layout_set_single_paragraph_mode(scene->layout, true);
    // A ligature would make "fi" unsearchable, and a break in a path is no place for a hyphen.
    PangoAttrList *attributes = pango_attr_list_new();
    pango_attr_list_insert(attributes, pango_attr_font_features_new("liga=0"));
    pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(false));
    pango_layout_set_attributes(scene->layout, attributes);
    pango_attr_list_unref(attributes);
    pango_font_description_free(font);
    g_object_unref(context);
    return scene;
}

void scene_free(Scene *scene) {
    g_object_unref(scene->layout);
    g_array_unref(scene->items);
    g_array_unref(scene->spots);
    g_ptr_array_unref(scene->warnings);
    g_free(scene->font);
    g_free(scene);
}

static void set_text(Scene *scene, const char *text) {
    g_autofree char *printable = text_printable(text);
    pango_layout_set_text(scene->layout, printable, -1);
}

double scene_text_width(Scene *scene, const char *text) {
    int width = 0;
    set_text(scene, text);
    pango_layout_get_size(scene->layout, &width, NULL);
    return (double)width / PANGO_SCALE;
}

// A name that is wider than the line may break where its parts meet, as in CalcForce|ForNodes or nrn_|state.
static char *mark_joints(Scene *scene, const char *text, double width) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (scene_text_width(scene, *word) <= width)
            continue;
        GString *marked = g_string_new("");
        for (const char *at = *word; *at; at++) {
            g_string_append_c(marked, *at);
            if (*at == '_' || (g_ascii_islower(*at) && g_ascii_isupper(at[1])))
                g_string_append(marked, ZERO_WIDTH_SPACE);
        }
        g_free(*word);
        *word = g_string_free(marked, false);
    }
    return g_strjoinv(" ", words);
}

static char **break_lines(Scene *scene, const char *text, double width) {
    GPtrArray *lines = g_ptr_array_new();
    g_autofree char *marked = mark_joints(scene, text, width);
    pango_layout_set_text(scene->layout, marked, -1);
    pango_layout_set_wrap(scene->layout, PANGO_WRAP_WORD_CHAR);
    pango_layout_set_width(scene->layout, (int)(fmax(width, scene->font_size) * PANGO_SCALE));
    for (GSList *link = pango_layout_get_lines_readonly(scene->layout); link; link = link->next) {
        const PangoLayoutLine *line = link->data;
        GString *plain = g_string_new_len(marked + line->start_index, line->length);
        g_string_replace(plain, ZERO_WIDTH_SPACE, "", 0);
        g_ptr_array_add(lines, g_strstrip(g_string_free(plain, false)));
    }
    pango_layout_set_width(scene->layout, -1);
    g_ptr_array_add(lines, NULL);
    return (char **)g_ptr_array_free(lines, false);
}

// Pango may break after a slash, which would cut an axis's "(GB/s)" in two.
static char **break_keeping_unit(Scene *scene, const char *text, double width) {
    char **lines = break_lines(scene, text, width);
    const char *unit = strrchr(text, ' ');
    size_t count = g_strv_length(lines);
    if (count < 2 || !unit || unit[1] != '(' || strlen(lines[count - 1]) >= strlen(unit + 1) ||
        scene_text_width(scene, unit + 1) > width)
        return lines;
    g_autofree char *head = g_strndup(text, (size_t)(unit - text));
    g_strfreev(lines);
    lines = break_lines(scene, head, width);
    count = g_strv_length(lines);
    lines = g_renew(char *, lines, count + 2);
    lines[count] = g_strdup(unit + 1);
    lines[count + 1] = NULL;
    return lines;
}

char **scene_wrap(Scene *scene, const char *text, double width, int most) {
    g_autofree char *whole = text_printable(text);
    char **lines = break_keeping_unit(scene, whole, width);
    long length = g_utf8_strlen(whole, -1);
    // Names of runs differ at either end, so both stay.
    for (long kept = MIN(length, 400) / 2; (int)g_strv_length(lines) > most && kept > 0;
         kept = kept * 9 / 10) {
        g_autofree char *head = g_utf8_substring(whole, 0, kept);
        g_autofree char *shorter =
            g_strconcat(head, "…", g_utf8_offset_to_pointer(whole, length - kept), NULL);
        g_strfreev(lines);
        lines = break_lines(scene, shorter, width);
    }
    return lines;
}

Point item_point(const Item *item, double along, double down) {
    double turn = item->angle * G_PI / 180;
    return (Point){item->origin.x + along * cos(turn) + down * sin(turn),
                   item->origin.y - along * sin(turn) + down * cos(turn)};
}

// `at` lies on the top of the line, at the anchor.
static void add_text(Scene *scene, const char *text, Point at, double angle, double anchor) {
    if (!*text)
        return;
    Item item = {.owner = scene->owner,
                 .text = text_printable(text),
                 .origin = at,
                 .length = scene_text_width(scene, text),
                 .angle = angle,
                 .anchor = anchor};
    if (pango_layout_get_unknown_glyphs_count(scene->layout) > 0)
        warnings_add(scene->warnings, WARN_FONT,
                     "no installed font has every letter of '%.60s'; install one, such as fonts-noto-cjk, or "
                     "choose it with --font",
                     text);
    item.origin = item_point(&item, -anchor * item.length, 0);
    g_array_append_val(scene->items, item);
}

void scene_text(Scene *scene, const char *text, double x, double top, double anchor) {
    add_text(scene, text, (Point){x, top}, 0, anchor);
}

void scene_text_white(Scene *scene, const char *text, double x, double top, double anchor) {
    scene_text(scene, text, x, top, anchor);
    if (*text)
        g_array_index(scene->items, Item, scene->items->len - 1).ink = ink_fill(WHITE, 1);
}

void scene_text_turned(Scene *scene, const char *text, double left, double middle) {
    add_text(scene, text, (Point){left, middle}, 90, 0.5);
}

void scene_text_tilted(Scene *scene, const char *text, Point end, double angle) {
    add_text(scene, text, item_point(&(Item){.origin = end, .angle = angle}, 0, -scene->line / 2), angle, 1);
}

void scene_spot(Scene *scene, Box box, const char *level, const char *text) {
    g_array_append_val(
        scene->spots,
        ((Spot){.box = box, .owner = scene->owner, .level = level, .text = text_printable(text)}));
}

GArray *points_new(void) {
    return g_array_new(false, false, sizeof(Point));
}

void scene_path(Scene *scene, GArray *points, Ink ink, bool closed, const Box *clip) {
    ink.width *= scene->pen;
    if (scene->grey) {
        ink.stroke.rgb = colour_as_grey(ink.stroke.rgb);
        ink.fill.rgb = colour_as_grey(ink.fill.rgb);
    }
    g_array_append_val(scene->items, ((Item){.owner = scene->owner,
                                             .points = points,
                                             .ink = ink,
                                             .closed = closed,
                                             .clip = clip ? *clip : (Box){0}}));
}

void scene_line(Scene *scene, Point from, Point to, Ink ink) {
    GArray *points = points_new();
    points_add(points, from.x, from.y);
    points_add(points, to.x, to.y);
    scene_path(scene, points, ink, false, NULL);
}

// Lines across the box, along which x * across + y * down is constant.
static void add_hatching(GArray *points, Box box, double across, double down, double spacing) {
    double low = box.x * across + box.y * down + fmin(0, box.width * across),
           high = low + fabs(box.width * across) + box.height * down;
    spacing *= hypot(across, down);
    for (long line = lround(ceil(low / spacing)); (double)line * spacing < high; line++) {
        double sum = (double)line * spacing, top = box.y, bottom = box.y + box.height;
        if (across == 0) {
            points_add(points, box.x, sum);
            points_add(points, box.x + box.width, sum);
        } else if (down == 0) {
            points_add(points, sum, top);
            points_add(points, sum, bottom);
        } else {
            for (int end = 0; end < 2; end++) {
                double x = CLAMP((sum - (end ? bottom : top)) / across, box.x, box.x + box.width);
                points_add(points, x, sum - x * across);
            }
        }
        points_add(points, NAN, NAN);
    }
}

static void hatch(Scene *scene, Box box, size_t kind, guint32 ground) {
    static const char *const kinds[] = {"/", "\\", "/\\", "-", "-|", "|"};
    const char *strokes = kinds[(kind - 1) % G_N_ELEMENTS(kinds)];
    double spacing = scene->pen * (kind > G_N_ELEMENTS(kinds) ? 1.5 : strokes[1] ? 3.2 : 2.6);
    GArray *points = points_new();
    for (; *strokes; strokes++)
        add_hatching(points, box, *strokes == '-' ? 0 : *strokes == '\\' ? -1 : 1, *strokes != '|', spacing);
    scene_path(scene, points,
               ink_line(colour_as_grey(ground) < 0x787878 ? WHITE : 0x303030, 0.35, DASH_SOLID), false, NULL);
}

void scene_box(Scene *scene, Box box, Ink ink) {
    GArray *points = points_new();
    points_add(points, box.x, box.y);
    points_add(points, box.x + box.width, box.y);
    points_add(points, box.x + box.width, box.y + box.height);
    points_add(points, box.x, box.y + box.height);
    scene_path(scene, points, ink, true, NULL);
    if (ink.hatch)
        hatch(scene, box, ink.hatch, ink.fill.rgb);
}

void scene_marker(Scene *scene, Point centre, size_t shape, double radius, Ink ink) {
    static const struct {
        int corners;
        double turn, size, inner;
    } shapes[] = {{24, 0, 1, 1},  {4, 0.5, 1.25, 1}, {3, 0, 1.4, 1},
                  {4, 0, 1.3, 1}, {3, 0.5, 1.4, 1},  {10, 0, 1.55, 0.45}};
    GArray *points = points_new();
    shape %= G_N_ELEMENTS(shapes);
    radius *= scene->pen * shapes[shape].size;
    for (int i = 0; i < shapes[shape].corners; i++) {
        double angle = 2 * G_PI * (i + shapes[shape].turn) / shapes[shape].corners;
        double reach = radius * (i % 2 ? shapes[shape].inner : 1);
        points_add(points, centre.x + reach * sin(angle), centre.y - reach * cos(angle));
    }
    scene_path(scene, points, ink, true, NULL);
}

static bool covers(const Item *text, Point point, double line) {
    double turn = text->angle * G_PI / 180, x = point.x - text->origin.x, y = point.y - text->origin.y;
    double along = x * cos(turn) - y * sin(turn), down = x * sin(turn) + y * cos(turn);
    return along > -1.5 && along < text->length + 1.5 && down > 0.05 * line && down < 0.95 * line;
}

void scene_line_around_text(Scene *scene, Point from, Point to, Ink ink) {
    int steps = (int)fmin(2 * hypot(to.x - from.x, to.y - from.y), 4000) + 1;
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (size_t i = 0; i < scene->items->len; i++)
        if (g_array_index(scene->items, Item, i).text)
            g_ptr_array_add(texts, &g_array_index(scene->items, Item, i));
    GArray *points = points_new();
    bool drawing = false;
    for (int step = 0; step <= steps; step++) {
        Point point = {from.x + (to.x - from.x) * step / steps, from.y + (to.y - from.y) * step / steps};
        bool clear = true;
        FOR_EACH (Item, text, texts)
            clear = clear && !covers(text, point, scene->line);
        if (clear != drawing || (clear && step == steps))
            points_add(points, point.x, point.y);
        if (drawing && !clear)
            points_add(points, NAN, NAN);
        drawing = clear;
    }
    scene_path(scene, points, ink, false, NULL);
}
