#include "ingest/model/loss.h"

#include "ingest/base/text.h"

static void loss_free(void *data) {
    Loss *loss = data;
    g_free(loss->name);
    g_free(loss->cause);
    levels_unref(loss->levels);
    g_free(loss);
}

GPtrArray *loss_list_new(void) {
    return g_ptr_array_new_with_free_func(loss_free);
}

Loss *loss_add(GPtrArray *losses, LossKind kind, const char *name, const char *cause, const Levels *levels) {
    Loss *loss = g_new(Loss, 1);
    *loss = (Loss){.kind = kind,
                   .count = 1,
                   .name = text_printable(name),
                   .cause = text_printable(cause),
                   .levels = levels_copy(levels)};
    g_ptr_array_add(losses, loss);
    return loss;
}

bool loss_fits(const Loss *loss, const Levels *levels) {
    FOR_EACH (FactorLevel, entry, levels->list) {
        const char *own = levels_get(loss->levels, entry->factor);
        if (own && !g_str_equal(own, entry->level))
            return false;
    }
    return true;
}

const char *run_failure(const Run *run) {
    double status = facts_number(run->facts, FACT_STATUS);
    if (!isnan(status) && status != 0)
        return "ended with a status other than 0";
    return facts_text(run->facts, FACT_CRASHED);
}

const char *run_incompleteness(const Run *run) {
    return facts_text(run->facts, FACT_PARTIAL);
}
