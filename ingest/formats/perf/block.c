#include "ingest/formats/perf/block.h"

#include "ingest/base/text.h"
#include "ingest/formats/perf/hybrid.h"
#include "ingest/formats/perf/shares.h"
#include "ingest/formats/perf/slot.h"
#include "ingest/metrics/groups.h"
#include "ingest/read/recorded.h"

Block *block_new(Import *import) {
    Block *block = g_new(Block, 1);
    *block = (Block){
        .import = import,
        .intervals = g_array_new(false, false, sizeof(Interval)),
        .slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .hybrids = g_hash_table_new_full(NULL, NULL, NULL, hybrid_free),
        .readers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
        .touched = g_ptr_array_new(),
        .held_shares = g_array_new(false, false, sizeof(HeldShare)),
        .core_type = -1,
        .elapsed = NAN,
        .user_seconds = NAN,
        .system_seconds = NAN,
        .implied_length = NAN};
    return block;
}

void block_free(Block *block) {
    g_array_unref(block->intervals);
    g_hash_table_unref(block->slots);
    g_hash_table_unref(block->hybrids);
    g_hash_table_unref(block->readers);
    g_ptr_array_unref(block->touched);
    g_array_unref(block->held_shares);
    g_free(block);
}

void block_begin_interval(Block *block, Nanos stamp, double enabled) {
    hybrids_close_interval(block);
    shares_close_interval(block);
    if (block->intervals->len == 1)
        import_select(block->import);
    g_array_append_val(block->intervals, ((Interval){stamp, enabled, block->import->lost}));
    import_note_sample(block->import);
    block->import->track->stored += 6;
    block->import->lost = false;
}

// Each of AMD's controllers belongs to one socket, so the sockets are told by the CPUs that read them.
static int socket_of_reader(Block *block, const Meaning *meaning, const char *cpu) {
    g_autofree char *family = g_strndup(meaning->pmu, strcspn(meaning->pmu, "0123456789"));
    GPtrArray *readers = g_hash_table_lookup(block->readers, family);
    if (!readers)
        g_hash_table_insert(block->readers, g_steal_pointer(&family),
                            readers = g_ptr_array_new_with_free_func(g_free));
    guint index = readers->len;
    if (!g_ptr_array_find_with_equal_func(readers, cpu, g_str_equal, &index))
        g_ptr_array_add(readers, g_strdup(cpu));
    return (int)index;
}

static Scope scope_of_row(Block *block, const PerfRow *row, const Event *event) {
    Scope scope = perf_scope(row->scope);
    if (*row->cgroup) {
        g_autofree char *name = g_strconcat(row->cgroup, *row->scope ? " on " : NULL, row->scope, NULL);
        return scope_process(name);
    }
    // A socket's counter stands under one of its CPUs or nodes.
    if ((scope.kind != SCOPE_CORE && !g_str_has_prefix(scope.name, "node")) ||
        !meaning_is_socket_wide(&event->meaning))
        return scope;
    if (scope.socket >= 0 && !g_hash_table_contains(event->series_by_scope, scope_socket(scope.socket).name))
        return scope_socket(scope.socket);
    return scope_socket(scope.socket < 0 && event->meaning.channel >= 0
                            ? socket_of_reader(block, &event->meaning, row->scope)
                            : (int)event->series->len);
}

// Without a unit, a clock with a fraction is in ms and a whole one in ns.
static void settle_unit(Event *event, const PerfRow *row) {
    if (row->state != VALUE_COUNTED)
        return;
    if (!*event->unit_name && meaning_has_role(&event->meaning, "time.cpu"))
        event_set_unit(event, row->has_fraction ? "msec" : "ns");
    if (!*event->unit_name && g_str_equal(event->meaning.base, "duration_time"))
        event_set_unit(event, "ns");
    if (event->unit.dimension.bytes && event->unit.scale > 1 && event->unit.kind == KIND_AMOUNT)
        event->step = fabs(row->value * 100 - round(row->value * 100)) < 1e-4 ? 0.01 : 0;
}

Slot *block_slot(Block *block, const PerfRow *row, bool may_add) {
    char key[sizeof row->event + sizeof row->scope + sizeof row->cgroup];
    g_stpcpy(g_stpcpy(g_stpcpy(g_stpcpy(g_stpcpy(key, row->event), "\n"), row->scope), "\n"), row->cgroup);
    Slot *slot = g_hash_table_lookup(block->slots, key);
    if (slot || !may_add)
        return slot;
    Track *track = block->import->track;
    Event *event = counter_event(track, row->event, row->unit);
    // Some releases print a row without a count for every CPU that does not read the socket's counter.
    if (row->state != VALUE_COUNTED && (g_str_has_prefix(row->scope, "CPU") || *row->scope == 'N') &&
        meaning_is_socket_wide(&event->meaning))
        return NULL;
    Scope scope = scope_of_row(block, row, event);
    slot = g_new0(Slot, 1);
    slot->series = import_series(block->import, row->event, row->unit, scope);
    if (*row->scope && !*row->cgroup)
        track->coverage = scope.kind == SCOPE_PROCESS ? COVERS_PROCESS : COVERS_SYSTEM;
    // perf leaves out the rows of threads that did not run.
    if (scope.kind == SCOPE_PROCESS && !*row->cgroup && row->state != VALUE_NOT_SUPPORTED)
        slot->series->absent = 0;
    hybrid_join(block, slot);
    if (!block->first)
        block->first = slot;
    g_hash_table_insert(block->slots, g_strdup(key), slot);
    return slot;
}

// Groups that take turns count at different times, so each one's count is kept for the ratios within it.
static Slot *slot_of_repeat(Block *block, Slot *slot) {
    const Series *first = slot->series;
    size_t number = 2;
    for (; slot->repeat && slot->repeat->seen == slot->seen; number++)
        slot = slot->repeat;
    if (!slot->repeat) {
        g_autofree char *name = group_repeat_name(first->event->name, number);
        slot->repeat = g_new0(Slot, 1);
        slot->repeat->series = import_derived(block->import, name, first->event->unit_name, first->scope);
        g_hash_table_insert(block->slots, g_strdup_printf("%p", (void *)slot->repeat), slot->repeat);
    }
    return slot->repeat;
}

static bool takes_turns(const Slot *slot, double running) {
    const Meaning *meaning = &slot->series->event->meaning;
    return slot->running < 1 && running < 1 && !isnan(slot->value) && !slot->hybrid &&
           !meaning_is_socket_wide(meaning);
}

// Metric groups each print the events that they share. One value is kept; they are never added.
__attribute__((noinline)) static bool is_needless_repeat(Block *block, Slot *slot, double value) {
    bool share = g_str_equal(slot->series->event->unit_name, "%");
    double difference = slot->series->wanted ? fabs(value - slot->value) : 0;
    if (share && difference > 2)
        import_warn(
            block->import, WARN_HYBRID_CPU,
            "a top-down share is printed twice, as for two core types, and the first is used; pin the "
            "program to one type, and count on it alone with --cputype");
    if (!share && difference > 0.25 * fmax(value, slot->value))
        import_warn_here(
            block->import, WARN_REPEATED_EVENT,
            "an event is printed twice in one sample with different values, and the first is used; "
            "tell two events apart with name=, or ask for fewer -M groups");
    else
        slot->has_twin |= !share && difference > 0 && slot->running >= 1;
    return !isnan(slot->value);
}

void block_record(Block *block, Slot *slot, double value, double running) {
    size_t sample = block_sample(block);
    if (G_UNLIKELY(slot->seen == sample + 1)) {
        if (takes_turns(slot, running))
            slot = slot_of_repeat(block, slot);
        else if (is_needless_repeat(block, slot, value))
            return;
    }
    block->import->last_row = block->import->line.number;
    slot->seen = sample + 1;
    slot->value = value;
    slot->running = running;
    if (slot->series->wanted)
        series_set(slot->series, sample, value);
    if (slot->hybrid && !slot->hybrid->touched) {
        slot->hybrid->touched = true;
        g_ptr_array_add(block->touched, slot->hybrid);
    }
    if (isnan(value))
        return;
    slot->running_sum += running;
    slot->rows++;
    if (slot == block->first)
        block->first_total += value;
}

void block_add_row(Block *block, Slot *slot, const PerfRow *row) {
    Event *event = slot->series->event;
    if (slot->rows == 0)
        settle_unit(event, row);
    if (*row->unit && !text_equal(row->unit, event->unit_name)) {
        import_drop_row(block->import, "its unit differs from that of the event's first row");
        return;
    }
    if (row->state == VALUE_NOT_SUPPORTED && event->series->len == 1)
        event->unsupported = true;
    if (row->state == VALUE_COUNTED)
        event->unsupported = false;
    if (isnan(block->implied_length) && meaning_has_role(&event->meaning, "time.cpu"))
        block->implied_length = row->value * event->unit.scale / row->cpus_utilised;
    block->import->run->repeats_are_means |= row->old_clock;
    if (row->has_spread && block->import->run->repeats == 0)
        block->import->run->repeats = -1;
    // A process that slept through an interval was "not counted" though no counter was lacking.
    bool full_share = isnan(row->running) ? isnan(row->run_time) : row->running >= 1 && row->run_time == 0;
    bool slept = row->state == VALUE_NOT_COUNTED && row->stamped && full_share &&
                 !meaning_is_socket_wide(&event->meaning) &&
                 !g_str_equal(event->meaning.base, "duration_time");
    // CSV cuts the share to a whole percent, so 0 can stand beside a count.
    block_record(block, slot, slept ? 0 : row->value, isnan(row->running) ? 1 : fmax(row->running, 0.005));
}

static void note_running_shares(Block *block) {
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, block->slots);
    for (void *data = NULL; g_hash_table_iter_next(&walk, NULL, &data);) {
        const Slot *slot = data;
        double running = slot->running_sum / (double)slot->rows;
        slot->series->event->running = fmin(slot->series->event->running, running);
        if (slot->hybrid) {
            // One core type's share says where the task ran; only the best tells of multiplexing.
            FOR_EACH (Slot, member, slot->hybrid->members)
                running = fmax(running, member->running_sum / (double)member->rows);
            slot->hybrid->sum->event->running =
                fmin(slot->hybrid->sum->event->running, running * slot->hybrid->members->len);
        }
    }
}

// Evenly loaded channels that were given one name look like a metric group's repeats. But a metric of
// bandwidth brings duration_time.
static void note_twins(Block *block) {
    FOR_EACH (Event, event, block->import->track->events)
        if (g_str_equal(event->meaning.base, "duration_time"))
            return;
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, block->slots);
    for (void *data = NULL; g_hash_table_iter_next(&walk, NULL, &data);) {
        const Slot *slot = data;
        const Meaning *meaning = &slot->series->event->meaning;
        if (slot->has_twin && (!meaning->rule || meaning_is_socket_wide(meaning)))
            import_warn(
                block->import, WARN_REPEATED_EVENT,
                "an event is printed more than once in a sample, and only the first is used; if its rows "
                "are different channels, the true count is their sum, so give each its own name=");
    }
}

// perf ends a run with a shorter interval, so a lone one of a round length was followed by more.
static void note_lone_interval(Block *block) {
    double seconds = to_seconds(block_stamp(block)), digits = seconds / pow(10, floor(log10(seconds) - 1));
    g_autofree char *recording = block->intervals->len == 1 ? recorded_folder(block->import->path) : NULL;
    bool ended_well = recording || facts_text(block->import->run->facts, FACT_STATUS);
    if (block->intervals->len == 1 && fmod(digits, 5) < 0.02 * digits && !ended_well)
        import_warn(
            block->import, WARN_ONE_INTERVAL,
            "the log ends with its first interval, so it may be cut short and lack rows, such as a socket's");
}

static void note_cut_interval(Block *block) {
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, block->slots);
    for (void *data = NULL; g_hash_table_iter_next(&walk, NULL, &data);) {
        const Slot *slot = data;
        if (slot->seen + 1 == block->intervals->len && isnan(slot->series->absent))
            import_warn(
                block->import, WARN_CUT_LOG,
                "the last interval lacks some of its rows, which are left as gaps; the log seems cut short");
    }
}

void block_finish(Block *block) {
    if (!block->first)
        return;
    hybrids_close_interval(block);
    shares_close_interval(block);
    note_running_shares(block);
    note_twins(block);
    note_lone_interval(block);
    note_cut_interval(block);

    hybrids_note_mismatches(block);
    perf_set_times(block);
    perf_infer_coverage(block);
}
