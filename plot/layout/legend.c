#include "plot/layout/legend.h"

typedef struct {
    Swatch swatch;
    Ink ink;
    char *label;
    size_t key; // as in Spot
} Entry;

static void entry_clear(void *data) {
    g_free(((Entry *)data)->label);
}

GArray *legend_new(void) {
    GArray *legend = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(legend, entry_clear);
    return legend;
}

void legend_add(GArray *legend, Swatch swatch, Ink ink, const char *label) {
    for (size_t i = 0; i < legend->len; i++)
        if (g_str_equal(g_array_index(legend, Entry, i).label, label))
            return;
    g_array_append_val(legend, ((Entry){swatch, ink, g_strdup(label)}));
}

void legend_name_series(GArray *legend, size_t series) {
    g_array_index(legend, Entry, legend->len - 1).key = series + 1;
}

static double swatch_width(const Scene *scene, Swatch swatch) {
    static const double ems[] = {1.9, 1.3, 0.6, 2.2, 0};
    return ems[swatch] * scene->font_size;
}

static void draw_swatch(Scene *scene, const Entry *entry, double x, double middle) {
    double width = swatch_width(scene, entry->swatch), height = 0.7 * scene->font_size;
    if (entry->swatch == SWATCH_LINE || entry->swatch == SWATCH_MARKED_LINE)
        scene_line(scene, (Point){x, middle}, (Point){x + width, middle}, entry->ink);
    if (entry->swatch == SWATCH_AREA)
        scene_box(scene, (Box){x, middle - height / 2, width, height}, entry->ink);
    if (entry->swatch == SWATCH_MARKER)
        scene_marker(scene, (Point){x + width / 2, middle}, entry->ink.marker, 2, entry->ink);
    if (entry->swatch == SWATCH_MARKED_LINE)
        scene_marker(scene, (Point){x + width / 2, middle}, entry->ink.marker, 2, ink_for_marker(entry->ink));
}

double legend_flow(const GArray *legend, Scene *scene, Box frame, bool draw) {
    double x = frame.x, top = frame.y, row_height = 0;
    for (size_t i = 0; i < legend->len; i++) {
        const Entry *entry = &g_array_index(legend, Entry, i);
        double indent =
            entry->swatch == SWATCH_NONE ? 0 : swatch_width(scene, entry->swatch) + 0.4 * scene->font_size;
        g_auto(GStrv) lines = scene_wrap(scene, entry->label, frame.width - indent, 2);
        double width = lines[1] ? frame.width : indent + scene_text_width(scene, lines[0]);
        if (x > frame.x && x + width > frame.x + frame.width) {
            x = frame.x;
            top += row_height;
        }
        row_height = g_strv_length(lines) * scene->line;
        if (draw)
            draw_swatch(scene, entry, x, top + scene->line / 2);
        if (draw && entry->key)
            scene_spot(scene, (Box){x, top, width, row_height}, entry->key, entry->label);
        for (size_t line = 0; draw && lines[line]; line++)
            scene_text(scene, lines[line], x + indent, top + (double)line * scene->line, 0);
        x += width + scene->font_size;
    }
    return top + row_height - frame.y;
}
