#include "stats/experiment/row.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"

// "unstated" could be either, and a process's name changes from run to run.
static bool is_definite(const char *scope) {
    return text_is_one_of(scope, "system|process|simulated");
}

static bool note_unlike_metric(const Measure *one, const char *one_run, const Measure *other,
                               const char *other_run, Warnings *warnings) {
    size_t channels = one->channels, other_channels = other->channels;
    if (!g_str_equal(one->unit, other->unit))
        warnings_add(
            warnings, WARN_UNLIKE_RUNS,
            "%s has the unit %s in %s, but %s in %s, so their figures cannot be joined; give it one unit",
            one->name, one->unit, one_run, other->unit, other_run);
    else if (is_definite(one->scope) && is_definite(other->scope) && !g_str_equal(one->scope, other->scope))
        warnings_add(warnings, WARN_UNLIKE_RUNS,
                     "%s has the scope %s in %s, but %s in %s, so they measure different things; collect "
                     "both the same way",
                     one->name, one->scope, one_run, other->scope, other_run);
    else if (channels && other_channels && channels != other_channels)
        warnings_add(warnings, WARN_UNLIKE_RUNS,
                     "traffic is counted on %zu channel%s in %s, but on %zu in %s; unless the machines "
                     "differ, count the same ones",
                     channels, plural(channels), one_run, other_channels, other_run);
    else
        return false;
    return true;
}

static void note_unlike_metrics(const GPtrArray *rows, Warnings *warnings) {
    g_autoptr(GHashTable) first_with = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Row, row, rows) {
        FOR_EACH (Measure, measure, row->measures) {
            if (!measure->used)
                continue;
            const Row *first = g_hash_table_lookup(first_with, measure->name);
            if (!first)
                g_hash_table_insert(first_with, (char *)measure->name, row);
            // One example names the fault, which the other metrics and runs mostly share.
            else if (note_unlike_metric(row_measure(first, measure->name), first->name, measure, row->name,
                                        warnings))
                return;
        }
    }
}

void check_comparable(const GPtrArray *rows, const Query *query, Warnings *warnings) {
    const Row *first = NULL;
    note_unlike_metrics(rows, warnings);
    FOR_EACH (Row, row, rows) {
        if (query_level_peak(query, row->levels))
            continue;
        if (!first && row->peak.rate > 0)
            first = row;
        if (!first || !(fabs(row->peak.rate / first->peak.rate - 1) > 0.005))
            continue;
        warnings_add(warnings, WARN_UNLIKE_RUNS,
                     "%s states a peak of %s, but %s one of %s. Each run's utilisation is against its own, "
                     "and only one is shown; give --peak for all",
                     first->name, quantity(first->peak.rate, "B/s").text, row->name,
                     quantity(row->peak.rate, "B/s").text);
        return;
    }
}
