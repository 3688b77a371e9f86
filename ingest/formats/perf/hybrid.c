#include "ingest/formats/perf/hybrid.h"

#include "ingest/base/text.h"

void hybrid_free(void *data) {
    g_ptr_array_unref(((Hybrid *)data)->members);
    g_free(data);
}

void hybrid_join(Block *block, Slot *slot) {
    const Event *event = slot->series->event;
    if (!meaning_is_core_type(&event->meaning))
        return;
    static const char *const modifiers[] = {"", "u", "k", ""};
    // The core types may spell these two differently, as cpu_clk_unhalted.thread and .core.
    const char *role = event->meaning.rule ? event->meaning.rule->role : "";
    g_autofree char *name = g_strdup_printf(
        "hybrid/%s/%s", text_is_one_of(role, "cycles|instructions") ? role : event->meaning.base,
        modifiers[event->meaning.privilege]);
    Series *sum = import_derived(block->import, name, event->unit_name, slot->series->scope);
    sum->absent = slot->series->absent;
    Hybrid *hybrid = g_hash_table_lookup(block->hybrids, sum);
    if (!hybrid) {
        hybrid = g_new(Hybrid, 1);
        *hybrid = (Hybrid){sum, g_ptr_array_new(), false};
        g_hash_table_insert(block->hybrids, sum, hybrid);
    }
    FOR_EACH (Slot, member, hybrid->members)
        if (g_str_equal(member->series->event->meaning.pmu, event->meaning.pmu))
            return;
    g_ptr_array_add(hybrid->members, slot);
    slot->hybrid = hybrid;
}

// For a process, perf extrapolates each core type's row to the whole run, so the rows must be weighted by the
// share of the time that they ran. System-wide rows simply add.
static void add_core_types(Block *block, Hybrid *hybrid) {
    double plain = 0, weighted = 0, shares = 0;
    int active = 0;
    FOR_EACH (Slot, member, hybrid->members) {
        if (member->series->event->unsupported)
            continue;
        bool present = member->seen == block_sample(block) + 1;
        plain += present ? member->value : member->series->absent;
        if (!present || isnan(member->value))
            continue;
        weighted += member->value * member->running;
        shares += member->running;
        active++;
    }
    Coverage coverage = block->import->track->coverage;
    bool one_task =
        (coverage != COVERS_SYSTEM || hybrid->sum->scope.kind >= SCOPE_CORE) && shares > 0 && shares <= 1.02;
    if (hybrid->sum->wanted)
        series_set(hybrid->sum, block_sample(block), one_task ? weighted / shares : plain);
    if (one_task && active > 1 && coverage == COVERS_UNSTATED && block_sample(block) < 2)
        import_warn(block->import, WARN_HYBRID_CPU,
                    "the rows of the two core types are taken to be of one process, and each is weighted by "
                    "its share of the running time; if the log is system-wide, the counts are too low");
    hybrid->touched = false;
}

void hybrids_close_interval(Block *block) {
    FOR_EACH (Hybrid, hybrid, block->touched)
        add_core_types(block, hybrid);
    g_ptr_array_set_size(block->touched, 0);
}

static bool ran_on_several_core_types(const Block *block) {
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, block->hybrids);
    for (void *data = NULL; g_hash_table_iter_next(&walk, NULL, &data);) {
        size_t counted = 0;
        FOR_EACH (Slot, member, ((Hybrid *)data)->members)
            counted += member->rows > 0;
        if (counted > 1)
            return true;
    }
    return false;
}

void hybrids_note_mismatches(Block *block) {
    const Track *track = block->import->track;
    size_t cycles = track_core_types(track, "cycles"), instructions = track_core_types(track, "instructions"),
           backend = track_core_types(track, "topdown.backend"),
           memory = track_core_types(track, "topdown.memory");
    if (memory && memory < backend && ran_on_several_core_types(block))
        import_warn(block->import, WARN_HYBRID_CPU,
                    "only one core type counts its memory-bound slots, so memory_bound is too low; pin the "
                    "program to that type, and count on it alone with --cputype");
    else if (backend && backend < cycles && ran_on_several_core_types(block))
        import_warn(block->import, WARN_HYBRID_CPU,
                    "only one core type counts top-down slots, so the stalled shares leave out work on the "
                    "other; pin the program to that type");
    if (cycles && instructions && cycles != instructions)
        import_warn(block->import, WARN_HYBRID_CPU,
                    "cycles and instructions are not counted on the same core types, so ipc mixes them; "
                    "count both on each, or use --metric 'ipc=cpu_core/instructions/ / cpu_core/cycles/'");
}
