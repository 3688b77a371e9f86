#include "ingest/formats/perf/shares.h"

#include "ingest/base/text.h"

// Work on the other core types is remarked on from this share of the cycles.
#define NOTABLE_SHARE 0.05

static const char *const core_types[] = {"cpu_core", "cpu_atom", "cpu_lowpower"};
#define CORE_TYPES G_N_ELEMENTS(core_types)

void shares_note_core_type(Block *block, const char *line) {
    for (size_t i = 0; i < CORE_TYPES && strstr(line, "cpu_"); i++)
        if (strstr(line, core_types[i]))
            block->core_type = (int)i;
}

bool shares_hold(Block *block, Slot *slot, const PerfRow *row) {
    if (block->core_type < 0)
        return false;
    HeldShare held = {
        .slot = slot, .core_type = block->core_type, .value = row->metric_value, .running = row->running};
    g_array_append_val(block->held_shares, held);
    return true;
}

// Metric groups each print the shares that they have in common, and the first is kept.
static void record_share(const Block *block, const HeldShare *held) {
    size_t sample = block_sample(block);
    if (held->slot->seen == sample + 1)
        return;
    held->slot->seen = sample + 1;
    if (held->slot->series->wanted)
        series_set(held->slot->series, sample, held->value);
}

// Per core type, the cycles that it really counted in this sample. False if the log has none.
static bool count_cycles(const Block *block, double work[CORE_TYPES]) {
    bool found = false;
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, block->slots);
    for (void *data = NULL; g_hash_table_iter_next(&walk, NULL, &data);) {
        const Slot *slot = data;
        const Meaning *meaning = &slot->series->event->meaning;
        if (slot->seen != block_sample(block) + 1 || !meaning_has_role(meaning, "cycles") ||
            !(slot->value > 0))
            continue;
        for (size_t i = 0; i < CORE_TYPES; i++) {
            if (!g_str_equal(meaning->pmu, core_types[i]))
                continue;
            work[i] += slot->value * slot->running;
            found = true;
        }
    }
    return found;
}

// Without cycles, a process's time on each core type shows in how long its counters ran.
static void measure_work(const Block *block, double work[CORE_TYPES]) {
    if (count_cycles(block, work))
        return;
    for (size_t i = 0; i < block->held_shares->len; i++) {
        const HeldShare *held = &g_array_index(block->held_shares, HeldShare, i);
        work[held->core_type] = fmax(work[held->core_type], held->running);
    }
}

void shares_close_interval(Block *block) {
    GArray *shares = block->held_shares;
    if (shares->len == 0)
        return;
    double work[CORE_TYPES] = {0}, all = 0;
    measure_work(block, work);
    for (size_t i = 0; i < CORE_TYPES; i++)
        all += work[i];
    int chosen = g_array_index(shares, HeldShare, 0).core_type;
    bool several = false;
    for (size_t i = 0; i < shares->len; i++) {
        int type = g_array_index(shares, HeldShare, i).core_type;
        several |= type != chosen;
        if (work[type] > work[chosen] || (work[type] == work[chosen] && type < chosen))
            chosen = type;
    }
    for (size_t i = 0; i < shares->len; i++) {
        const HeldShare *held = &g_array_index(shares, HeldShare, i);
        if (held->core_type == chosen)
            record_share(block, held);
    }
    if (all > 0 ? work[chosen] < (1 - NOTABLE_SHARE) * all : several)
        import_warn(block->import, WARN_HYBRID_CPU,
                    "the program ran on more than one core type, and the top-down shares are those of %s "
                    "alone; pin the program to one type, and count on it with --cputype",
                    core_types[chosen]);
    g_array_set_size(shares, 0);
}
