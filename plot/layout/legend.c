#include "plot/layout/legend.h"

// Of a longer ramp, only so many evenly spaced levels are named.
#define MOST_IN_A_PART 12
#define NAMED_OF_MANY 6

static void entry_clear(void *data) {
    g_free((char *)((LegendEntry *)data)->label);
}

GArray *legend_new(void) {
    GArray *legend = g_array_new(false, false, sizeof(LegendEntry));
    g_array_set_clear_func(legend, entry_clear);
    return legend;
}

void legend_add_entry(GArray *legend, LegendEntry entry) {
    for (size_t i = 0; i < legend->len; i++) {
        const LegendEntry *other = &g_array_index(legend, LegendEntry, i);
        if (other->part == entry.part && g_str_equal(other->label, entry.label))
            return;
    }
    entry.label = g_strdup(entry.label);
    g_array_append_val(legend, entry);
}

void legend_add(GArray *legend, Swatch swatch, Ink ink, const char *label) {
    legend_add_entry(legend, (LegendEntry){swatch, ink, label, LEGEND_OTHER});
}

static double swatch_width(const Scene *scene, Swatch swatch) {
    static const double ems[] = {1.9, 1.3, 0.6, 2.2, 0};
    return ems[swatch] * scene->font_size;
}

static double indent_of(const Scene *scene, const LegendEntry *entry) {
    return entry->swatch == SWATCH_NONE ? 0 : swatch_width(scene, entry->swatch) + 0.4 * scene->font_size;
}

static void draw_swatch(Scene *scene, const LegendEntry *entry, double x, double middle) {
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

static GPtrArray *entries_of(const GArray *legend, LegendPart part) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < legend->len; i++)
        if (g_array_index(legend, LegendEntry, i).part == part)
            g_ptr_array_add(all, &g_array_index(legend, LegendEntry, i));
    if (part != LEGEND_SERIES || all->len <= MOST_IN_A_PART)
        return g_steal_pointer(&all);
    GPtrArray *named = g_ptr_array_new();
    for (size_t i = 0; i < NAMED_OF_MANY; i++)
        g_ptr_array_add(named, all->pdata[i * (all->len - 1) / (NAMED_OF_MANY - 1)]);
    return named;
}

// Fills `widths`, and returns that of all columns with their gaps.
static double measure_columns(const GPtrArray *entries, Scene *scene, size_t columns, double *widths) {
    memset(widths, 0, columns * sizeof *widths);
    for (size_t i = 0; i < entries->len; i++) {
        const LegendEntry *entry = entries->pdata[i];
        widths[i % columns] =
            fmax(widths[i % columns], indent_of(scene, entry) + scene_text_width(scene, entry->label));
    }
    double total = (double)(columns - 1) * scene->font_size;
    for (size_t column = 0; column < columns; column++)
        total += widths[column];
    return total;
}

// The fewest rows that fit, as evenly filled as they can be, and none with a lone entry under a long one.
static size_t count_columns(const GPtrArray *entries, Scene *scene, double room, double *widths) {
    for (size_t rows = 1; rows < entries->len; rows++) {
        size_t columns = (entries->len + rows - 1) / rows;
        bool leaves_one = columns > 2 && entries->len % columns == 1;
        if (!leaves_one && measure_columns(entries, scene, columns, widths) <= room)
            return columns;
    }
    return 1;
}

static double place_entry(Scene *scene, const LegendEntry *entry, Box box, bool draw) {
    double indent = indent_of(scene, entry);
    g_auto(GStrv) lines = scene_wrap(scene, entry->label, box.width - indent + 1, 2);
    box.height = MAX(g_strv_length(lines), 1) * scene->line;
    if (!draw)
        return box.height;
    draw_swatch(scene, entry, box.x, box.y + scene->line / 2);
    if (entry->level)
        scene_spot(scene, box, entry->level, entry->label);
    for (size_t line = 0; lines[line]; line++)
        scene_text(scene, lines[line], box.x + indent, box.y + (double)line * scene->line, 0);
    return box.height;
}

static Box flow_part(const GPtrArray *entries, Scene *scene, Box frame, bool in_one_column, bool draw) {
    const char *heading = ((LegendEntry *)entries->pdata[0])->heading;
    double heading_width = heading ? fmin(scene_text_width(scene, heading), frame.width) : 0;
    bool above = heading && (in_one_column || heading_width > frame.width / 3);
    Point at = {frame.x, frame.y};
    if (heading)
        place_entry(scene, &(LegendEntry){SWATCH_NONE, .label = heading}, frame, draw);
    if (above)
        at.y += place_entry(scene, &(LegendEntry){SWATCH_NONE, .label = heading}, frame, false);
    else if (heading)
        at.x += heading_width + 0.8 * scene->font_size;
    double room = frame.x + frame.width - at.x, row_height = 0;
    g_autofree double *widths = g_new(double, entries->len);
    size_t columns = in_one_column ? 1 : count_columns(entries, scene, room, widths);
    double width = fmin(measure_columns(entries, scene, columns, widths), room), x = at.x;
    for (size_t i = 0; i < entries->len; i++) {
        Box box = {x, at.y, fmin(widths[i % columns], room), 0};
        row_height = fmax(row_height, place_entry(scene, entries->pdata[i], box, draw));
        x += box.width + scene->font_size;
        if ((i + 1) % columns && i + 1 < entries->len)
            continue;
        x = at.x;
        at.y += row_height;
        row_height = 0;
    }
    return (Box){frame.x, frame.y, fmax(at.x - frame.x + width, heading_width), at.y - frame.y};
}

Box legend_flow(const GArray *legend, Scene *scene, Box frame, bool in_one_column, bool draw) {
    Box filled = {frame.x, frame.y, 0, 0}, last = filled;
    for (LegendPart part = 0; part < LEGEND_PARTS; part++) {
        g_autoptr(GPtrArray) entries = entries_of(legend, part);
        if (entries->len == 0)
            continue;
        Box own = {frame.x, frame.y + filled.height, frame.width, 0};
        // A part of one row goes beside another, if there is room.
        double beside = last.x + last.width + 1.8 * scene->font_size;
        Box alone = flow_part(entries, scene, own, in_one_column, false);
        bool single_rows = last.height > 0 && fmax(last.height, alone.height) < 1.5 * scene->line;
        if (!in_one_column && single_rows && beside + alone.width <= frame.x + frame.width)
            own = (Box){beside, last.y, frame.width, 0};
        last = flow_part(entries, scene, own, in_one_column, draw);
        filled.width = fmax(filled.width, last.x + last.width - frame.x);
        filled.height = last.y + last.height - frame.y;
    }
    return filled;
}
