#include "ingest/model/regrid.h"

size_t curve_index(const Curve *curve, Nanos time) {
    size_t low = 0, high = curve->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (curve->edges[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void curve_integrate(const Curve *curve, Nanos from, Nanos to, Integral *integral) {
    Integral all = *integral;
    size_t i = curve_index(curve, from);
    for (Nanos start = curve->count ? MAX(from, curve->edges[i]) : to; i < curve->count && start < to;
         start = curve->edges[i]) {
        if (curve->blocks && i % CURVE_BLOCK == 0 && i + CURVE_BLOCK <= curve->count &&
            start == curve->edges[i] && curve->edges[i + CURVE_BLOCK] <= to) {
            all.sum += curve->blocks[i / CURVE_BLOCK].sum;
            all.measured += curve->blocks[i / CURVE_BLOCK].measured;
            i += CURVE_BLOCK;
            continue;
        }
        Nanos overlap = MIN(to, curve->edges[i + 1]) - start;
        if (overlap > 0 && !isnan(curve->values[i])) {
            all.sum += curve->values[i] * (double)overlap;
            all.measured += overlap;
        }
        i++;
    }
    *integral = all;
}

double curve_mean(const Curve *curve, Nanos from, Nanos to, Nanos *measured) {
    Integral integral = {0};
    curve_integrate(curve, from, to, &integral);
    if (measured)
        *measured = integral.measured;
    return integral_mean(integral);
}

// Of the occurrences in [from, to), each by the share of its sample that lies there.
static double mean_of_each(const Series *series, const Curve *rows, Nanos from, Nanos to) {
    const Nanos *edges = rows->edges;
    double sum = 0, count = 0;
    for (size_t i = curve_index(rows, from); i < rows->count && edges[i] < to; i++) {
        Nanos overlap = MIN(to, edges[i + 1]) - MAX(from, edges[i]);
        double share = (double)overlap / (double)(edges[i + 1] - edges[i]);
        sum += series_at(series, i) * share;
        count += share;
    }
    return sum / count;
}

static void regrid_series(Series *series, const Nanos *old, const Curve *grid) {
    if (series->count == 0)
        return;
    Series before = series_take(series);
    bool amount = series->event->unit.kind == KIND_AMOUNT;
    Curve rows = {old, NULL, track_length(series->event->track)};

    for (size_t bin = curve_index(grid, old[before.first]);
         bin < grid->count && grid->edges[bin] < old[series_end(&before)]; bin++) {
        Nanos from = grid->edges[bin], to = grid->edges[bin + 1];
        if (series->event->track->counts_each) {
            series_set(series, bin, mean_of_each(&before, &rows, from, to));
            continue;
        }
        double sum = 0;
        for (size_t i = curve_index(&rows, from); i < rows.count && old[i] < to; i++) {
            Nanos overlap = MIN(to, old[i + 1]) - MAX(from, old[i]);
            sum += series_at(&before, i) *
                   ((double)overlap / (double)(amount ? old[i + 1] - old[i] : to - from));
        }
        series_set(series, bin, sum);
    }
    g_free(before.values);
}

// Takes `edges`, which must lie within the track.
static void regrid_track(Track *track, GArray *edges) {
    Curve grid = {&g_array_index(edges, Nanos, 0), NULL, edges->len - 1};
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            regrid_series(series, track_edges(track), &grid);
    g_array_unref(track->edges);
    track->edges = edges;
}

static void crop_track(Track *track, Nanos from, Nanos to) {
    const Nanos *old = track_edges(track);
    GArray *edges = g_array_new(false, false, sizeof(Nanos));
    from = MAX(from, old[0]);
    to = MIN(to, track_end(track));
    g_array_append_val(edges, from);
    for (size_t i = 0; i < track->edges->len; i++)
        if (old[i] > from && old[i] < to)
            g_array_append_vals(edges, &old[i], 1);
    g_array_append_val(edges, to);
    regrid_track(track, edges);
}

bool run_crop(Run *run, Nanos from, Nanos to) {
    run->cropped |= from > run_begin(run) || to < run_end(run);
    for (guint i = run->tracks->len; i-- > 0;) {
        Track *track = run->tracks->pdata[i];
        if (MAX(from, track_edges(track)[0]) < MIN(to, track_end(track)))
            crop_track(track, from, to);
        else
            g_ptr_array_remove_index(run->tracks, i);
    }
    return run->tracks->len > 0;
}

// Says of each edge whether some series passes there between a value and a gap.
static bool *find_gap_edges(const Track *track) {
    bool *changes = g_new0(bool, track->edges->len);
    FOR_EACH (Event, event, track->events)
        FOR_EACH (Series, series, event->series)
            for (size_t i = MAX(series->first, 1); i <= series_end(series); i++)
                changes[i] |= !isnan(series_at(series, i - 1)) != !isnan(series_at(series, i));
    return changes;
}

void run_cut_at_marks(Run *run) {
    FOR_EACH (Track, track, run->tracks) {
        const Nanos *old = track_edges(track);
        GArray *edges = g_array_new(false, false, sizeof(Nanos));
        for (size_t i = 0, next = 0; i < track->edges->len; i++) {
            for (; next < run->marks->len && g_array_index(run->marks, Mark, next).time < old[i]; next++) {
                Nanos time = g_array_index(run->marks, Mark, next).time;
                if (i > 0 && time > g_array_index(edges, Nanos, edges->len - 1))
                    g_array_append_val(edges, time);
            }
            g_array_append_vals(edges, &old[i], 1);
        }
        regrid_track(track, edges);
    }
}

static void keep_marked_edges(const Run *run, const Track *track, bool *kept) {
    Curve rows = {track_edges(track), NULL, track_length(track)};
    for (size_t i = 0; i < run->marks->len; i++) {
        Nanos time = g_array_index(run->marks, Mark, i).time;
        size_t sample = curve_index(&rows, time);
        kept[sample] |= rows.edges[sample] == time;
    }
}

void run_rebin(Run *run, Nanos step, bool within_phases) {
    Nanos origin = run_begin(run);
    FOR_EACH (Track, track, run->tracks) {
        const Nanos *old = track_edges(track);
        g_autofree bool *changes = find_gap_edges(track);
        g_autofree bool *measured = track_measured(track);
        if (within_phases)
            keep_marked_edges(run, track, changes);
        GArray *edges = g_array_new(false, false, sizeof(Nanos));
        g_array_append_vals(edges, old, 1);
        for (size_t i = 1; i < track->edges->len; i++) {
            Nanos edge = origin + ((old[i - 1] - origin) / step + 1) * step;
            // A gap stays one sample, however long.
            for (; measured[i - 1] && edge < old[i]; edge += step)
                g_array_append_val(edges, edge);
            if (edge == old[i] || changes[i] || i + 1 == track->edges->len)
                g_array_append_vals(edges, &old[i], 1);
        }
        // Rounding is no smaller a share of a bin than it was of a row.
        FOR_EACH (Event, event, track->events)
            event->step *= (double)track_length(track) / (edges->len - 1);
        regrid_track(track, edges);
        track->counts_each = false;
    }
}
