#include "ingest/model/meaning.h"

#include "ingest/base/text.h"

Meaning meaning_copy(const Meaning *meaning) {
    Meaning copy = *meaning;
    copy.pmu = g_strdup(meaning->pmu);
    copy.base = g_strdup(meaning->base);
    return copy;
}

void meaning_clear(Meaning *meaning) {
    g_free(meaning->pmu);
    g_free(meaning->base);
}

bool meaning_has_role(const Meaning *meaning, const char *role) {
    return meaning->rule && g_str_equal(meaning->rule->role, role);
}

bool meaning_is_core_type(const Meaning *meaning) {
    return g_str_has_prefix(meaning->pmu, "cpu_") || g_str_has_prefix(meaning->pmu, "armv") ||
           g_str_has_prefix(meaning->pmu, "apple_");
}

bool meaning_is_socket_wide(const Meaning *meaning) {
    if (!meaning->rule)
        return false;
    Dimension dimension = role_dimension(meaning->rule->role);
    return dimension.bytes || dimension.joules ||
           text_is_one_of(meaning->rule->role, "none|bus.data_slots|bus.memory_clocks");
}

// Not a row of the table: so loose a pattern would catch known events that are spelt with "_" for ".".
bool meaning_may_be_traffic(const Meaning *meaning) {
    return !meaning->rule && (strstr(meaning->base, "cas_count") || strstr(meaning->base, "pq_inserts") ||
                              strstr(meaning->base, "imc_reads") || strstr(meaning->base, "imc_writes"));
}

bool role_is_ratio(const char *role) {
    return g_str_has_prefix(role, "ratio.");
}

bool role_is_share(const char *role) {
    return role_is_ratio(role) && !text_is_one_of(role + strlen("ratio."), "bus|busy|cpus|cpu|ipc|mpki|cpi");
}

Dimension role_dimension(const char *role) {
    return (Dimension){.bytes = g_str_has_prefix(role, "memory."),
                       .joules = g_str_has_prefix(role, "energy."),
                       .seconds = g_str_has_prefix(role, "time."),
                       .flops = g_str_has_prefix(role, "flop.") || g_str_has_prefix(role, "flops.")};
}
