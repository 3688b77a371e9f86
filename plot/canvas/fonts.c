#include "plot/canvas/fonts.h"

#include "ingest/base/text.h"

static GThread *loader;
static PangoFontMap *map;

static void *load(void *data) {
    g_autofree char *family = data;
    map = pango_cairo_font_map_new();
    PangoContext *context = pango_font_map_create_context(map);
    pango_context_set_language(context, pango_language_from_string("en"));
    PangoFontDescription *font = pango_font_description_new();
    pango_font_description_set_family(font, family);
    pango_font_description_set_absolute_size(font, 8 * PANGO_SCALE);
    PangoLayout *layout = pango_layout_new(context);
    pango_layout_set_font_description(layout, font);
    pango_layout_set_text(layout, "GB/s", -1);
    pango_layout_get_size(layout, NULL, NULL);
    g_object_unref(layout);
    pango_font_description_free(font);
    g_object_unref(context);
    return NULL;
}

void fonts_wait(void) {
    if (loader)
        g_thread_join(g_steal_pointer(&loader));
}

void fonts_preload(const char *family) {
    loader = g_thread_new("fonts", load, text_printable(family ? family : DEFAULT_FONT));
}

PangoFontMap *fonts_map(void) {
    fonts_wait();
    if (!map)
        map = pango_cairo_font_map_new();
    return map;
}
