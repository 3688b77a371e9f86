#include "ingest/model/stream.h"

#include "ingest/base/parallel.h"

// NOLINTNEXTLINE(readability-non-const-parameter): the type is Stream's.
static const double *read_stored(const void *values, size_t first, G_GNUC_UNUSED size_t count,
                                 G_GNUC_UNUSED double *room) {
    return (const double *)values + first;
}

Stream curve_stream(const Curve *curve) {
    return (Stream){curve->edges, curve->count, read_stored, curve->values, curve->counts_each};
}

typedef struct {
    const Stream *stream;
    void (*visit)(StreamBlock block, void *data);
    void *data;
} Visit;

static void visit_share(Share share, void *data) {
    const Visit *visit = data;
    const Stream *stream = visit->stream;
    double room[CURVE_BLOCK];
    for (size_t first = share.first; first < share.end; first += CURVE_BLOCK) {
        size_t count = MIN(CURVE_BLOCK, share.end - first);
        visit->visit(
            (StreamBlock){share.number, first, count, stream->read(stream->source, first, count, room)},
            visit->data);
    }
}

void stream_visit(const Stream *stream, size_t first, size_t end,
                  void (*visit)(StreamBlock block, void *data), void *data) {
    parallel_pass(first, end, CURVE_BLOCK, visit_share, &(Visit){stream, visit, data});
}

typedef struct {
    const Nanos *edges;
    Nanos from, to;
    size_t first;
    Integral *blocks;
} Window;

static void integrate_block(StreamBlock block, void *data) {
    const Window *window = data;
    curve_integrate(&(Curve){window->edges + block.first, block.values, block.count}, window->from,
                    window->to, &window->blocks[(block.first - window->first) / CURVE_BLOCK]);
}

// The blocks are added in order, so that the result does not depend on the threads.
double stream_mean(Stream stream, Nanos from, Nanos to) {
    Curve grid = {stream.edges, NULL, stream.count};
    size_t first = curve_index(&grid, from), end = MIN(curve_index(&grid, MAX(from, to)) + 1, stream.count);
    size_t count = (end - first) / CURVE_BLOCK + 1;
    g_autofree Integral *blocks = g_new0(Integral, count);
    stream_visit(&stream, first, end, integrate_block, &(Window){stream.edges, from, to, first, blocks});
    for (size_t i = 1; i < count; i++) {
        blocks->sum += blocks[i].sum;
        blocks->measured += blocks[i].measured;
    }
    return integral_mean(*blocks);
}

typedef struct {
    double low, high;
    gint left;
} Range;

WIDE_VECTORS static void check_block(StreamBlock block, void *data) {
    Range *range = data;
    double low = range->low, high = range->high;
    int64_t outside = 0;
    for (size_t i = 0; i < block.count; i++)
        outside += (block.values[i] < low) | (block.values[i] > high);
    if (outside)
        g_atomic_int_set(&range->left, true);
}

bool stream_leaves_range(Stream stream, double low, double high) {
    Range range = {low, high};
    stream_visit(&stream, 0, stream.count, check_block, &range);
    return range.left;
}
