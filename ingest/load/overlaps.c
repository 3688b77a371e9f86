#include "ingest/load/overlaps.h"

#include "ingest/model/merge.h"

typedef struct {
    size_t batch;
    char *name, *path;
    const void *format;
    guint first_event; // a hash of its name
    Nanos begin, end, slack;
} Span;

static void span_clear(void *data) {
    g_free(((Span *)data)->name);
    g_free(((Span *)data)->path);
}

Overlaps *overlaps_new(void) {
    GArray *spans = g_array_new(false, false, sizeof(Span));
    g_array_set_clear_func(spans, span_clear);
    return spans;
}

void overlaps_note(Overlaps *overlaps, const Run *run) {
    if (!run_has_clock(run))
        return;
    const Track *track = run_first_track(run);
    Span span = {.batch = run->batch,
                 .name = g_strdup(run->name),
                 .path = g_strdup(track->path),
                 .format = track->format,
                 .first_event = g_str_hash(((Event *)track->events->pdata[0])->name),
                 .begin = run->start + run_begin(run),
                 .end = run->start + run_end(run),
                 .slack = track->start_slack};
    g_array_append_val(overlaps, span);
}

static int compare_spans(const void *a, const void *b) {
    const Span *left = a, *right = b;
    if (left->batch != right->batch)
        return left->batch < right->batch ? -1 : 1;
    if (left->begin != right->begin)
        return left->begin < right->begin ? -1 : 1;
    return strcmp(left->path, right->path);
}

// The same counters twice are repeats, perhaps from two machines; merging would add nothing.
static bool may_merge(const Span *earlier, const Span *later) {
    bool same_tool = earlier->format == later->format;
    if (earlier->batch != later->batch || g_str_equal(earlier->path, later->path))
        return false;
    if (same_tool && earlier->first_event == later->first_event)
        return false;
    return later->begin + (same_tool ? later->slack : 0) < earlier->end;
}

void overlaps_tell(Overlaps *overlaps, Warnings *warnings) {
    g_array_sort(overlaps, compare_spans);
    size_t told = SIZE_MAX;
    for (size_t i = 1; i < overlaps->len; i++) {
        const Span *later = &g_array_index(overlaps, Span, i), *earlier = later - 1;
        if (later->batch == told || !may_merge(earlier, later))
            continue;
        told = later->batch;
        warnings_add(warnings, WARN_OVERLAPPING_LOGS,
                     "%s and %s overlap in time; if they watched the same run, add --merge", earlier->name,
                     later->name);
    }
}
