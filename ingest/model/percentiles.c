#include "ingest/base/parallel.h"
#include "ingest/model/stream.h"

#define SLICES 2048
#define PROBES 64
#define PROBE_LENGTH 64

typedef struct {
    double value;
    Nanos weight;
} Weighted;

typedef struct {
    Nanos weight; // the value wanted is the least with this much weight at or under it
    double *result;
} Target;

// Moves the items under `pivot` (or, with `equal`, at it) to the front without a branch, which noise would
// make unpredictable. Returns how many, and adds their weight to `weight`.
static size_t partition(Weighted *items, size_t count, double pivot, bool equal, Nanos *weight) {
    size_t front = 0;
    Nanos sum = 0;
    for (size_t i = 0; i < count; i++) {
        Weighted item = items[i];
        bool moves = (item.value < pivot) | (equal & (item.value == pivot));
        items[i] = items[front];
        items[front] = item;
        front += moves;
        sum += item.weight * moves;
    }
    *weight += sum;
    return front;
}

// Quickselect for several ascending targets at once: sorting would cost more than reading the log.
static void select_targets(Weighted *items, size_t count, Nanos below, const Target *targets, size_t wanted,
                           guint32 seed) {
    while (wanted > 0 && count > 0) {
        seed = seed * 1664525U + 1013904223U;
        double pivot = items[(uint64_t)seed * count >> 32].value;
        Nanos under = below;
        size_t less = partition(items, count, pivot, false, &under), left = 0;
        while (left < wanted && targets[left].weight <= under)
            left++;
        select_targets(items, less, below, targets, left, seed);
        if (left == wanted)
            return;
        below = under;
        less += partition(items + less, count - less, pivot, true, &below);
        for (; left < wanted && targets[left].weight <= below; left++)
            *targets[left].result = pivot;
        items += less;
        count -= less;
        targets += left;
        wanted -= left;
    }
}

// Even slices of the likely range, whose outermost take what lies beyond it. Only those in which a target
// falls need a closer look.
typedef struct {
    double low, scale;
    Nanos weight[SLICES];
    bool wanted[SLICES + 1];
} Slices;

// What one thread has found.
typedef struct {
    Nanos weight[SLICES + 1];
    GArray *items; // Weighted
} Tally;

typedef struct {
    const Nanos *edges; // NULL where each sample weighs 1
    Nanos from, to;
    Slices slices;
    Tally *tallies;
} Search;

static Nanos weight_of(const Search *search, size_t sample) {
    const Nanos *edges = search->edges;
    return edges ? MAX(MIN(search->to, edges[sample + 1]) - MAX(search->from, edges[sample]), 0) : 1;
}

// A gap gets the number SLICES.
WIDE_VECTORS static void find_slices(const Slices *slices, StreamBlock block, int *numbers) {
    double low = slices->low, scale = slices->scale;
    for (size_t i = 0; i < block.count; i++) {
        double place = (block.values[i] - low) * scale;
        place = place > 0 ? place : 0;
        place = place < SLICES - 1 ? place : SLICES - 1;
        numbers[i] = (int)(isnan(block.values[i]) ? SLICES : place);
    }
}

// A wrong guess costs only time.
static void guess_range(const Stream *stream, size_t first, size_t end, Slices *slices) {
    double low = INFINITY, high = -INFINITY, room[PROBE_LENGTH];
    size_t stride = MAX((end - first) / PROBES, PROBE_LENGTH);
    for (size_t at = first; at < end; at += stride) {
        size_t count = MIN(PROBE_LENGTH, end - at);
        const double *values = stream->read(stream->source, at, count, room);
        for (size_t i = 0; i < count; i++) {
            low = values[i] < low ? values[i] : low;
            high = values[i] > high ? values[i] : high;
        }
    }
    slices->low = low;
    slices->scale = (SLICES - 1) / (high - low);
}

static void weigh_slices(StreamBlock block, void *data) {
    const Search *search = data;
    Nanos *weight = search->tallies[block.share].weight;
    const Nanos *edges = search->edges;
    int slices[CURVE_BLOCK];
    find_slices(&search->slices, block, slices);
    bool within =
        edges && edges[block.first] >= search->from && edges[block.first + block.count] <= search->to;
    for (size_t i = 0; i < block.count; i++) {
        size_t sample = block.first + i;
        weight[slices[i]] += within ? edges[sample + 1] - edges[sample] : weight_of(search, sample);
    }
}

static void gather_wanted(StreamBlock block, void *data) {
    const Search *search = data;
    int slices[CURVE_BLOCK];
    Weighted found[CURVE_BLOCK];
    guint count = 0;
    find_slices(&search->slices, block, slices);
    for (size_t i = 0; i < block.count; i++) {
        if (!search->slices.wanted[slices[i]])
            continue;
        // Equal neighbours become one item, or a flat curve would be copied whole.
        if (count == 0 || found[count - 1].value != block.values[i])
            found[count++] = (Weighted){block.values[i], 0};
        found[count - 1].weight += weight_of(search, block.first + i);
    }
    g_array_append_vals(search->tallies[block.share].items, found, count);
}

// Lowers each target by the weight of the slices below it that are passed over.
static void choose_slices(Slices *slices, Target *targets, size_t count) {
    Nanos below = 0, passed_over = 0;
    for (size_t slice = 0, next = 0; slice < SLICES && next < count; slice++) {
        below += slices->weight[slice];
        for (; next < count && targets[next].weight <= below; next++) {
            slices->wanted[slice] = true;
            targets[next].weight -= passed_over;
        }
        passed_over += slices->wanted[slice] ? 0 : slices->weight[slice];
    }
}

// Rounds up, in whole numbers, so that a percentile that falls on an edge is exact.
static Nanos weight_at(Nanos total, double percent) {
    const Nanos whole = 1000000, parts = llround(percent * 1e4);
    return MAX(total / whole * parts + (total % whole * parts + whole - 1) / whole, 1);
}

static void find_window(const Stream *stream, Nanos from, Nanos to, size_t *first, size_t *end) {
    *first = 0;
    *end = stream->count;
    if (!stream->edges || stream->count == 0)
        return;
    Curve grid = {stream->edges, NULL, stream->count};
    *first = curve_index(&grid, from);
    *end = MAX(curve_index(&grid, to) + 1, *first);
    while (*end > *first && grid.edges[*end - 1] >= to)
        --*end;
    if (*first < *end && grid.edges[*first + 1] <= from)
        ++*first;
}

// Returns the whole weight.
static Nanos add_up(Search *search, size_t shares) {
    Nanos total = 0;
    for (size_t share = 0; share < shares; share++) {
        for (size_t slice = 0; slice < SLICES; slice++) {
            search->slices.weight[slice] += search->tallies[share].weight[slice];
            total += search->tallies[share].weight[slice];
        }
    }
    return total;
}

void stream_percentiles(const Stream *stream, Nanos from, Nanos to, const double *percents, size_t wanted,
                        double *results) {
    size_t first = 0, end = 0;
    find_window(stream, from, to, &first, &end);
    size_t shares = parallel_share_count(end - first);
    g_autofree Tally *tallies = g_new0(Tally, shares);
    Search search = {
        .edges = stream->counts_each ? NULL : stream->edges, .from = from, .to = to, .tallies = tallies};
    guess_range(stream, first, end, &search.slices);
    stream_visit(stream, first, end, weigh_slices, &search);
    Nanos total = add_up(&search, shares);
    g_autofree Target *targets = g_new(Target, wanted);
    for (size_t i = 0; i < wanted; i++) {
        results[i] = NAN;
        targets[i] = (Target){weight_at(total, percents[i]), &results[i]};
    }
    if (total == 0)
        return;
    choose_slices(&search.slices, targets, wanted);
    for (size_t i = 0; i < shares; i++)
        tallies[i].items = g_array_new(false, false, sizeof(Weighted));
    stream_visit(stream, first, end, gather_wanted, &search);
    g_autoptr(GArray) items = tallies->items;
    for (size_t i = 1; i < shares; i++) {
        g_array_append_vals(items, tallies[i].items->data, tallies[i].items->len);
        g_array_unref(tallies[i].items);
    }
    select_targets((void *)items->data, items->len, 0, targets, wanted, 1);
}
