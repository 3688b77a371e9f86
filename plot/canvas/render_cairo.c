#include "plot/canvas/render.h"

#include <cairo-pdf.h>
#include <zlib.h>

#define LONGEST_SIDE 32767

static void set_colour(cairo_t *cairo, Colour colour) {
    cairo_set_source_rgba(cairo, (colour.rgb >> 16) / 255.0, (colour.rgb >> 8 & 0xFF) / 255.0,
                          (colour.rgb & 0xFF) / 255.0, colour.alpha);
}

static void draw_path(cairo_t *cairo, const Item *item) {
    if (item->clip.width > 0) {
        cairo_rectangle(cairo, item->clip.x, item->clip.y, item->clip.width, item->clip.height);
        cairo_clip(cairo);
    }
    for (size_t i = 0; i <= item->points->len; i++) {
        Point point = i < item->points->len ? g_array_index(item->points, Point, i) : (Point){NAN, NAN};
        if (!isnan(point.x)) {
            cairo_line_to(cairo, point.x, point.y);
            continue;
        }
        if (item->closed)
            cairo_close_path(cairo);
        cairo_new_sub_path(cairo);
    }
    if (item->ink.fill.alpha > 0) {
        set_colour(cairo, item->ink.fill);
        cairo_fill_preserve(cairo);
    }
    if (item->ink.stroke.alpha > 0) {
        double dashes[4];
        int count = dash_pattern(item->ink.dash, dashes);
        for (int i = 0; i < count; i++)
            dashes[i] *= item->ink.width;
        cairo_set_dash(cairo, dashes, count, 0);
        cairo_set_line_width(cairo, item->ink.width);
        cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
        set_colour(cairo, item->ink.stroke);
        cairo_stroke_preserve(cairo);
    }
    cairo_new_path(cairo);
}

static void draw_text(cairo_t *cairo, Scene *scene, const Item *item) {
    cairo_translate(cairo, item->origin.x, item->origin.y);
    cairo_rotate(cairo, -item->angle * G_PI / 180);
    cairo_move_to(cairo, 0, scene_baseline(scene));
    set_colour(cairo, (Colour){item->ink.fill.rgb, 1});
    pango_layout_set_text(scene->layout, item->text, -1);
    pango_cairo_show_layout_line(cairo, pango_layout_get_line_readonly(scene->layout, 0));
    cairo_new_path(cairo);
}

static cairo_status_t draw(cairo_surface_t *surface, Scene *scene, double scale, bool opaque) {
    cairo_t *cairo = cairo_create(surface);
    if (opaque) {
        set_colour(cairo, (Colour){WHITE, 1});
        cairo_paint(cairo);
    }
    cairo_scale(cairo, scale, scale);
    for (size_t i = 0; i < scene->items->len; i++) {
        const Item *item = &g_array_index(scene->items, Item, i);
        cairo_save(cairo);
        if (item->points)
            draw_path(cairo, item);
        else
            draw_text(cairo, scene, item);
        cairo_restore(cairo);
    }
    cairo_status_t status = cairo_status(cairo);
    cairo_destroy(cairo);
    return status;
}

static cairo_status_t collect(void *bytes, const unsigned char *data, unsigned length) {
    g_byte_array_append(bytes, data, length);
    return CAIRO_STATUS_SUCCESS;
}

static GBytes *finish(cairo_surface_t *surface, cairo_status_t status, GByteArray *bytes, GError **error) {
    cairo_surface_finish(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_status(surface);
    cairo_surface_destroy(surface);
    if (status == CAIRO_STATUS_SUCCESS)
        return g_byte_array_free_to_bytes(bytes);
    g_byte_array_unref(bytes);
    return FAIL_NULL(error, "the figure cannot be drawn: %s; try a smaller --size or --dpi",
                     cairo_status_to_string(status));
}

GBytes *render_pdf(Scene *scene, GError **error) {
    GByteArray *bytes = g_byte_array_new();
    cairo_surface_t *surface =
        cairo_pdf_surface_create_for_stream(collect, bytes, scene->width, scene->height);
    // A date would make each run's bytes differ, and pdfTeX warns of versions past 1.5.
    cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_5);
    cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATE_DATE, "");
    return finish(surface, draw(surface, scene, 1, false), bytes, error);
}

// cairo writes no pHYs chunk, without which a word processor guesses the size.
static void record_resolution(GByteArray *png, double dpi) {
    enum { AFTER_HEADER = 33 };
    guint32 per_metre = GUINT32_TO_BE((guint32)lround(dpi / 0.0254));
    guint8 chunk[21] = {0, 0, 0, 9, 'p', 'H', 'Y', 's', [16] = 1};
    memcpy(chunk + 8, &per_metre, 4);
    memcpy(chunk + 12, &per_metre, 4);
    guint32 checksum = GUINT32_TO_BE((guint32)crc32(0, chunk + 4, 13));
    memcpy(chunk + 17, &checksum, 4);
    g_byte_array_set_size(png, png->len + sizeof chunk);
    memmove(png->data + AFTER_HEADER + sizeof chunk, png->data + AFTER_HEADER,
            png->len - sizeof chunk - AFTER_HEADER);
    memcpy(png->data + AFTER_HEADER, chunk, sizeof chunk);
}

GBytes *render_png(Scene *scene, double dpi, GError **error) {
    double width = round(scene->width * dpi / 72), height = round(scene->height * dpi / 72);
    if (fmax(width, height) > LONGEST_SIDE || width * height > MAX_FIGURE_PIXELS)
        return FAIL_NULL(error,
                         "%.0f × %.0f pixels is past the limit of 100 million, or of %d a side; lower --dpi "
                         "or --size, or write a PDF",
                         width, height, LONGEST_SIDE);
    GByteArray *bytes = g_byte_array_new();
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, (int)height);
    cairo_status_t status = draw(surface, scene, dpi / 72, true);
    if (status == CAIRO_STATUS_SUCCESS)
        status = cairo_surface_write_to_png_stream(surface, collect, bytes);
    if (status == CAIRO_STATUS_SUCCESS)
        record_resolution(bytes, dpi);
    return finish(surface, status, bytes, error);
}
