#include "stats/experiment/shortfall.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

void shortfall_add(Shortfall *shortfall, const Loss *loss) {
    shortfall->runs[loss->kind] += loss->count;
    if (!shortfall->example)
        shortfall->example = loss;
}

void shortfall_join(Shortfall *shortfall, const Shortfall *other) {
    for (LossKind kind = 0; kind < LOSS_KINDS; kind++)
        shortfall->runs[kind] += other->runs[kind];
    if (!shortfall->example)
        shortfall->example = other->example;
}

Shortfall shortfall_of(const GPtrArray *losses) {
    Shortfall shortfall = {0};
    FOR_EACH (Loss, loss, losses)
        shortfall_add(&shortfall, loss);
    return shortfall;
}

static const char *predicate(LossKind kind, size_t count) {
    static const char *const of_one[] = {"failed", "is missing", "is cut short"};
    static const char *const of_several[] = {"failed", "are missing", "are cut short"};
    return count == 1 ? of_one[kind] : of_several[kind];
}

char *shortfall_describe(const Shortfall *shortfall) {
    GString *text = g_string_new("");
    for (LossKind kind = 0; kind < LOSS_KINDS; kind++) {
        size_t count = shortfall->runs[kind];
        if (count)
            text_list_add(text, " and ",
                          phrase("%zu run%s %s", count, plural(count), predicate(kind, count)).text);
    }
    return g_string_free(text, false);
}

static void warn_of_kind(const GPtrArray *losses, LossKind kind, const char *effect, Warnings *warnings) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    Shortfall shortfall = {0};
    FOR_EACH (Loss, loss, losses) {
        if (loss->kind != kind)
            continue;
        shortfall_add(&shortfall, loss);
        if (g_hash_table_add(named, loss->name))
            g_ptr_array_add(names, loss->name);
    }
    if (!shortfall.example)
        return;
    text_sort_naturally(names);
    g_autofree char *list = text_join_briefly(names);
    size_t count = shortfall.runs[kind];
    warnings_add(warnings, kind == LOSS_FAILED ? WARN_FAILED_RUNS : WARN_INCOMPLETE_RUNS,
                 "%zu run%s of %s %s%s; %s %s", count, plural(count), list, predicate(kind, count), effect,
                 shortfall.example->name, shortfall.example->cause);
}

void losses_warn(const GPtrArray *losses, bool aggregated, Warnings *warnings) {
    warn_of_kind(losses, LOSS_FAILED, aggregated ? ", and failed runs are not counted" : "", warnings);
    if (!aggregated)
        return;
    warn_of_kind(losses, LOSS_MISSING, "", warnings);
    warn_of_kind(losses, LOSS_PARTIAL, ", so durations and totals may be too low", warnings);
}
