#include "stats/experiment/comparability.h"

#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "stats/run/counter_checks.h"

// 0 unless the metric is traffic that the log counts channel by channel.
static size_t channels_behind(const Metric *metric) {
    const Term *counter = metric->counters->len ? metric->counters->pdata[0] : NULL;
    return counter && counter->dimension.bytes ? (size_t)__builtin_popcountll(channels_named(counter)) : 0;
}

// "unstated" could be either, and a process's name changes from run to run.
static bool is_definite(const char *scope) {
    return text_is_one_of(scope, "system|process|simulated");
}

static bool note_unlike_metric(const Metric *one, const char *one_run, const Metric *other,
                               const char *other_run, Warnings *warnings) {
    size_t channels = channels_behind(one), other_channels = channels_behind(other);
    if (!g_str_equal(metric_value_unit(one), metric_value_unit(other)))
        warnings_add(
            warnings, WARN_UNLIKE_RUNS,
            "%s has the unit %s in %s, but %s in %s, so their figures cannot be joined; give it one unit",
            one->name, metric_value_unit(one), one_run, metric_value_unit(other), other_run);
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

static void note_unlike_metrics(const GPtrArray *analyses, Warnings *warnings) {
    g_autoptr(GHashTable) first_with = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH (Analysis, analysis, analyses) {
        FOR_EACH (Metric, metric, analysis->used) {
            Analysis *first = g_hash_table_lookup(first_with, metric->name);
            const Metric *model = first ? analysis_metric(first, metric->name) : NULL;
            if (!first)
                g_hash_table_insert(first_with, metric->name, analysis);
            // One example names the fault, which the other metrics and runs mostly share.
            if (model && note_unlike_metric(model, first->run->name, metric, analysis->run->name, warnings))
                return;
        }
    }
}

void check_comparable(const GPtrArray *analyses, Warnings *warnings) {
    const Analysis *first = NULL;
    note_unlike_metrics(analyses, warnings);
    FOR_EACH (Analysis, analysis, analyses) {
        if (!first && analysis->peak.rate > 0)
            first = analysis;
        if (!first || !(fabs(analysis->peak.rate / first->peak.rate - 1) > 0.005))
            continue;
        warnings_add(warnings, WARN_UNLIKE_RUNS,
                     "%s states a peak of %s, but %s one of %s. Each run's utilisation is against its own, "
                     "and only one is shown; give --peak for all",
                     first->run->name, quantity(first->peak.rate, "B/s").text, analysis->run->name,
                     quantity(analysis->peak.rate, "B/s").text);
        return;
    }
}
