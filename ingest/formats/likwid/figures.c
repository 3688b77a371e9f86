#include "ingest/formats/likwid/figures.h"

#include "ingest/base/text.h"

static void add_to(Series *series, size_t sample, double value) {
    double so_far = series_at(series, sample);
    series_set(series, sample, isnan(so_far) ? value : isnan(value) ? so_far : so_far + value);
}

// A socket's counts land on one of its CPUs, and the others show 0. Sockets are numbered in that order.
static void add_per_socket(Import *import, const char *name, const char *unit, const GArray *figures,
                           size_t sample) {
    int sockets = 0;
    for (size_t i = 0; i < figures->len; i++) {
        double value = g_array_index(figures, LikwidFigure, i).value;
        add_to(import_series(import, name, unit, scope_system()), sample, value);
        sockets += value > 0;
    }
    for (size_t i = 0, next = 0; sockets > 1 && i < figures->len; i++) {
        double value = g_array_index(figures, LikwidFigure, i).value;
        if (value > 0)
            add_to(import_series(import, name, unit, scope_socket((int)next++)), sample, value);
    }
}

// Some groups say "Memory" of what is not the DRAM controllers' traffic. A word in front keeps them apart.
static const char *qualifier(const Import *import, const char *label) {
    const char *title = import->run->label, *group = title ? g_strrstr(title, "group ") : NULL;
    if (!text_after(label, "Memory"))
        return "";
    if ((group && (text_has(group, "OFFCORE") || text_equal(group, "group NUMA"))) ||
        g_hash_table_contains(import->track->events_by_name, "Local DRAM bandwidth"))
        return "Offcore ";
    return group && text_equal(group, "group HBM") ? "MCDRAM " : "";
}

void likwid_add(Import *import, const char *label, bool is_count, const GArray *figures, size_t sample) {
    const char *open = g_str_has_suffix(label, "]") ? strrchr(label, '[') : NULL;
    g_autofree char *name = g_strchomp(g_strdup_printf(
        "%s%.*s", qualifier(import, label), (int)(open ? (size_t)(open - label) : strlen(label)), label));
    if (text_after(name, "Memory bandwidth (channel"))
        import_warn(import, WARN_SOME_CHANNELS,
                    "the group counts only some memory channels, so the machine's bandwidth is higher; count "
                    "the rest with the next MEM group, in a run of its own");
    g_autofree char *unit = open ? g_strndup(open + 1, strlen(open) - 2) : g_strdup(is_count ? "" : "ratio");
    g_autofree char *printable = text_printable(name);
    bool averaged = open && (text_equal(unit, "MHz") || text_after(name, "Runtime (RDTSC)") ||
                             (!unit_parse(unit).known && !g_str_has_suffix(unit, "/s")));
    g_autofree char *level = averaged ? g_strconcat("level ", unit, NULL) : NULL;
    if (meaning_is_socket_wide(&counter_event(import->track, printable, level ? level : unit)->meaning)) {
        add_per_socket(import, name, unit, figures, sample);
        return;
    }
    for (size_t i = 0; i < figures->len && !import->error; i++) {
        LikwidFigure figure = g_array_index(figures, LikwidFigure, i);
        add_to(import_series(import, name, unit, scope_core(-1, figure.cpu)), sample, figure.value);
    }
}
