#include "ingest/formats/native/times.h"

#include "ingest/base/base.h"

#define ROWS_AT_ONCE 4096

typedef struct {
    size_t row;
    Nanos start;
} LateRow;

void row_times_clear(RowTimes *times) {
    g_clear_pointer(&times->edges, g_array_unref);
    g_clear_pointer(&times->late, g_array_unref);
    times->rows = 0;
}

void row_times_prepare(RowTimes *times, Nanos start) {
    if (times->rows == 0) {
        times->edges = g_array_new(false, false, sizeof(Nanos));
        times->late = g_array_new(false, false, sizeof(LateRow));
        g_array_append_val(times->edges, start);
    } else if (start > row_times_end(times, times->rows - 1)) {
        g_array_append_val(times->late, ((LateRow){times->rows, start}));
    }
    if (times->rows + 1 < times->edges->len)
        return;
    g_array_set_size(times->edges, times->edges->len + MIN(times->edges->len, ROWS_AT_ONCE));
    prefer_huge_pages(times->edges->data);
}

static int compare_rows(const void *a, const void *b) {
    size_t left = ((const LateRow *)a)->row, right = ((const LateRow *)b)->row;
    return (left > right) - (left < right);
}

Nanos row_times_start(const RowTimes *times, size_t row) {
    guint index = 0;
    if (g_array_binary_search(times->late, &(LateRow){.row = row}, compare_rows, &index))
        return g_array_index(times->late, LateRow, index).start;
    return g_array_index(times->edges, Nanos, row);
}

// A first row long after zero means that the times count from some other origin, such as 1970.
static Nanos first_start(const RowTimes *times, Import *import) {
    Nanos end = row_times_end(times, 0);
    Nanos second = times->rows > 1 ? row_times_end(times, 1) - end : import->options->interval;
    if (second == 0 || end / 100 < second)
        return 0;
    Nanos length = import->options->interval ? import->options->interval : second;
    if (!import->options->interval)
        import_warn(import, WARN_ASSUMED_INTERVAL,
                    "the first time is far from 0, so that row is taken to be as long as the next; state it "
                    "with --interval or a 'start' column");
    return MAX(end - length, 0);
}

static void give_to_track(const RowTimes *times, Track *track) {
    if (times->late->len == 0) {
        g_array_unref(track->edges);
        track->edges = g_array_ref(times->edges);
        return;
    }
    g_autofree Nanos *starts = g_new(Nanos, times->rows);
    for (size_t row = 0; row < times->rows; row++)
        starts[row] = row_times_start(times, row);
    track_set_times(track, starts, &g_array_index(times->edges, Nanos, 1), times->rows);
}

void row_times_finish(RowTimes *times, Import *import) {
    g_array_set_size(times->edges, (guint)times->rows + 1);
    Nanos *edges = &g_array_index(times->edges, Nanos, 0);
    if (edges[0] < 0)
        edges[0] = first_start(times, import);
    Nanos epoch = to_seconds(edges[0]) > MAX_RUN_SECONDS ? edges[0] : 0;
    if (to_seconds(edges[times->rows] - epoch) > MAX_RUN_SECONDS) {
        import_fail(import, "the times pass the limit of 3 years; check the unit of 'time'");
        return;
    }
    if (epoch && !import->run->zone)
        run_set_start(import->run, epoch, import->options->zone);
    for (size_t i = 0; epoch && i <= times->rows; i++)
        edges[i] -= epoch;
    for (size_t i = 0; i < times->late->len; i++)
        g_array_index(times->late, LateRow, i).start -= epoch;
    give_to_track(times, import->track);
    import->track->timing = g_strdup("Each sample lasts from the previous row's time to its own row's.");
}
