#include "ingest/formats/likwid/likwid.h"

#include "ingest/base/text.h"

static void add_to(Series *series, size_t sample, double value) {
    double so_far = series_at(series, sample);
    series_set(series, sample, isnan(so_far) ? value : isnan(value) ? so_far : so_far + value);
}

// A socket's counts land on one of its CPUs, and the others show 0. Sockets are numbered in that order.
static void add_per_socket(Import *import, const char *name, const char *unit, const GArray *figures,
                           size_t sample) {
    int sockets = 0;
    Series *whole = figures->len ? import_series(import, name, unit, scope_system()) : NULL;
    for (size_t i = 0; i < figures->len; i++) {
        double value = g_array_index(figures, LikwidFigure, i).value;
        add_to(whole, sample, value);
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

// A figure of the uncore stands under one CPU of each socket, and the zeros of the others are no readings.
static bool is_reading(const LikwidLabel *label, double value) {
    return !label->of_uncore || value != 0;
}

// The other rates of a group, such as "AVX DP", are parts of these.
static void add_flops(Import *import, const LikwidLabel *label, const GArray *figures, size_t sample) {
    // Older groups leave the brackets out.
    if (!unit_parse(label->unit).dimension.flops ||
        !text_is_one_of(label->name, "DP|SP|HP|FP rate|MFLOP/s|[MFLOP/s]|DP MFLOP/s|SP MFLOP/s"))
        return;
    for (size_t i = 0; i < figures->len && !import->error; i++) {
        LikwidFigure figure = g_array_index(figures, LikwidFigure, i);
        Series *series = import_derived(import, "flops", label->unit, scope_core(-1, figure.cpu));
        // Where one event counts both precisions, a group prints it as DP and again as SP.
        if (series_at(series, sample) != figure.value)
            add_to(series, sample, figure.value);
    }
}

static double sum_over_cpus(const Import *import, const char *name, size_t sample) {
    const Event *event = g_hash_table_lookup(import->track->events_by_name, name);
    double sum = event ? 0 : NAN;
    for (size_t i = 0; event && i < event->series->len; i++) {
        const Series *series = event->series->pdata[i];
        if (series->scope.kind != SCOPE_SOCKET)
            sum += series_at(series, sample) * event->unit.scale;
    }
    return sum;
}

// LIKWID divides each thread's operations by a whole socket's bytes, so no mean of those is the program's.
static void add_intensity(Import *import, const LikwidLabel *label, size_t threads, size_t sample) {
    if (threads < 2 || !text_after(label->name, "Operational intensity"))
        return;
    double intensity =
        sum_over_cpus(import, "flops", sample) / sum_over_cpus(import, "Memory bandwidth", sample);
    if (isfinite(intensity))
        series_set(import_series(import, label->name, label->unit, scope_system()), sample, intensity);
    else if (sample == 0)
        import_warn(
            import, WARN_COUNTER_MEANING,
            "'%s' is too low, since LIKWID divides each thread's FLOPs by its whole socket's traffic, and "
            "the result is their mean; use the metric intensity, from the group MEM_DP or MEM_SP",
            label->name);
}

bool likwid_add(Import *import, const char *text, bool is_count, const GArray *figures, size_t sample) {
    g_auto(LikwidLabel) label = likwid_label(qualifier(import, text), text, is_count);
    const Event *namesake = g_hash_table_lookup(import->track->events_by_name, label.name);
    // A group can have both "DP [MFLOP/s]" and "DP [MUOPS/s]".
    if (namesake && !g_str_equal(namesake->unit_name, label.unit)) {
        g_free(label.name);
        label.name = text_printable(text);
    }
    if (text_after(label.name, "Memory bandwidth (channel"))
        import_warn(import, WARN_SOME_CHANNELS,
                    "the group counts only some memory channels, so the machine's bandwidth is higher; count "
                    "the rest with the next MEM group, in a run of its own");
    if (meaning_is_socket_wide(&counter_event(import->track, label.name, label.unit)->meaning)) {
        add_per_socket(import, label.name, label.unit, figures, sample);
        return true;
    }
    for (size_t i = 0; i < figures->len && !import->error; i++) {
        LikwidFigure figure = g_array_index(figures, LikwidFigure, i);
        if (is_reading(&label, figure.value))
            add_to(import_series(import, label.name, label.unit, scope_core(-1, figure.cpu)), sample,
                   figure.value);
    }
    add_flops(import, &label, figures, sample);
    add_intensity(import, &label, figures->len, sample);
    return false;
}
