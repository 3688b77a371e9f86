#include "ingest/formats/likwid/likwid.h"

// Threads whose times agree this well are taken to have run throughout.
#define EVEN 0.99
#define WORTH_A_WARNING 0.9

// The region's runtime and the metric's differ in precision, and either can be the finer.
void runtimes_note(Runtimes *runtimes, const char *first_cell, const GArray *figures) {
    size_t digits = strspn(first_cell + strspn(first_cell, "0.,"), "0123456789.,");
    if (digits <= runtimes->digits && runtimes->longest > 0)
        return;
    runtimes->digits = digits;
    g_clear_pointer(&runtimes->seconds, g_array_unref);
    runtimes->seconds = g_array_copy((GArray *)figures);
    runtimes->longest = NAN;
    for (size_t i = 0; i < figures->len; i++)
        runtimes->longest = fmax(runtimes->longest, g_array_index(figures, LikwidFigure, i).value);
}

// A row can miss a socket that counted nothing, so the one that shows the most is kept.
void runtimes_note_sockets(Runtimes *runtimes, const GArray *figures) {
    g_autoptr(GArray) cpus = g_array_new(false, false, sizeof(int));
    for (size_t i = 0; i < figures->len; i++)
        if (g_array_index(figures, LikwidFigure, i).value > 0)
            g_array_append_val(cpus, g_array_index(figures, LikwidFigure, i).cpu);
    if (cpus->len <= (runtimes->socket_cpus ? runtimes->socket_cpus->len : 0))
        return;
    g_clear_pointer(&runtimes->socket_cpus, g_array_unref);
    runtimes->socket_cpus = g_steal_pointer(&cpus);
}

// A thread that never entered the region has counted nothing, so its share does not matter.
static double share_of(const Runtimes *runtimes, double seconds) {
    return seconds > 0 ? seconds / runtimes->longest : 1;
}

double runtime_of_cpu(const Runtimes *runtimes, int cpu) {
    for (size_t i = 0; runtimes->seconds && i < runtimes->seconds->len; i++)
        if (g_array_index(runtimes->seconds, LikwidFigure, i).cpu == cpu)
            return g_array_index(runtimes->seconds, LikwidFigure, i).value;
    return NAN;
}

static void store_share(Import *import, Scope scope, double share) {
    series_set(import_derived(import, EVENT_COUNTING_SHARE, "ratio", scope), 0, share);
}

static void store_sockets(const Runtimes *runtimes, Import *import) {
    const GArray *cpus = runtimes->socket_cpus;
    double least = 1, sum = 0;
    for (int socket = 0; socket < (int)cpus->len; socket++) {
        double share = share_of(runtimes, runtime_of_cpu(runtimes, g_array_index(cpus, int, socket)));
        if (cpus->len > 1)
            store_share(import, scope_socket(socket), share);
        least = fmin(least, share);
        sum += share;
    }
    store_share(import, scope_system(), sum / cpus->len);
    if (least < WORTH_A_WARNING)
        import_warn(import, WARN_COUNTER_MEANING,
                    "a socket's counters ran only while one of its threads was in the region, and other "
                    "threads stayed longer; rates are over that thread's time, as LIKWID prints them, and "
                    "totals leave out the rest of the region; 'bwlens explain bandwidth' gives the share");
}

static bool is_even(const Runtimes *runtimes) {
    for (size_t i = 0; i < runtimes->seconds->len; i++)
        if (share_of(runtimes, g_array_index(runtimes->seconds, LikwidFigure, i).value) < EVEN)
            return false;
    return true;
}

void runtimes_store(const Runtimes *runtimes, Import *import) {
    bool timed = runtimes->longest > 0;
    track_set_totals(import->track, timed ? runtimes->longest : to_seconds(import->options->interval));
    import->track->timing = g_strdup(timed ? "The run's length is the longest Runtime (RDTSC) of its CPUs."
                                           : "The run's length is what --interval says.");
    if (!timed || is_even(runtimes))
        return;
    for (size_t i = 0; i < runtimes->seconds->len && !import->error; i++) {
        LikwidFigure figure = g_array_index(runtimes->seconds, LikwidFigure, i);
        store_share(import, scope_core(-1, figure.cpu), share_of(runtimes, figure.value));
    }
    if (runtimes->socket_cpus)
        store_sockets(runtimes, import);
}

void runtimes_clear(Runtimes *runtimes) {
    g_clear_pointer(&runtimes->seconds, g_array_unref);
    g_clear_pointer(&runtimes->socket_cpus, g_array_unref);
    *runtimes = (Runtimes){0};
}
