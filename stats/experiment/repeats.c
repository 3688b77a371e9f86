#include "stats/experiment/repeats.h"

#include "ingest/base/quantity.h"

static void aggregate_free(void *data) {
    g_free(((Aggregate *)data)->values);
    g_free(data);
}

static Aggregate *aggregate_new(Repeats *repeats, const char *name) {
    size_t count = repeats->analyses->len, lacking = 0;
    Aggregate aggregate = {.values = g_new(double, count)};
    for (size_t i = 0; i < count; i++) {
        const Metric *metric = analysis_metric(repeats_run(repeats, i), name);
        lacking += metric == NULL;
        aggregate.values[i] =
            metric && !(repeats->drops_odd && is_odd(&repeats->oddness[i])) ? metric_value(metric) : NAN;
        if (metric && !aggregate.name)
            aggregate = (Aggregate){metric->name,  metric->label,    metric_value_unit(metric),
                                    metric->scope, aggregate.values, {0}};
    }
    aggregate.estimate = estimate_of(aggregate.values, count);
    if (aggregate.estimate.n == 0) {
        g_free(aggregate.values);
        return NULL;
    }
    if (lacking)
        warnings_add(repeats->warnings, WARN_MISSING_METRIC,
                     "%s is missing from %zu of %zu runs, and is aggregated over the rest", aggregate.name,
                     lacking, count);
    return g_memdup2(&aggregate, sizeof aggregate);
}

const Aggregate *repeats_aggregate(Repeats *repeats, const char *name) {
    Aggregate *aggregate = g_hash_table_lookup(repeats->by_name, name);
    if (aggregate || !(aggregate = aggregate_new(repeats, name)))
        return aggregate;
    g_hash_table_insert(repeats->by_name, g_strdup(name), aggregate);
    return aggregate;
}

const char *repeats_common_lead(const GPtrArray *analyses) {
    const Query *query = ((Analysis *)analyses->pdata[0])->query;
    static const char *const defaults[] = {"bandwidth", "bandwidth.read", "duration"};
    for (size_t i = 0; i < (query->names->len ? 1 : G_N_ELEMENTS(defaults)); i++) {
        size_t having = 0;
        const Metric *example = NULL;
        FOR_EACH (Analysis, analysis, analyses) {
            const Metric *metric =
                analysis_metric(analysis, query->names->len ? query->names->pdata[0] : defaults[i]);
            having += metric != NULL;
            example = example ? example : metric;
        }
        if (example && (query->names->len || 2 * having >= analyses->len))
            return example->name;
    }
    // Totals without a time have no duration either.
    FOR_EACH (Analysis, analysis, analyses)
        if (analysis->shape)
            return analysis->shape->name;
    return "duration";
}

static void judge(Repeats *repeats) {
    size_t count = repeats->analyses->len;
    bool by_duration = g_str_equal(repeats->lead, "duration");
    FOR_EACH (Analysis, analysis, repeats->analyses)
        if (!repeats->shape)
            repeats->shape = !by_duration ? repeats->lead : analysis->shape ? analysis->shape->name : NULL;
    for (size_t i = 0; i < count; i++) {
        Analysis *analysis = repeats_run(repeats, i);
        const Metric *lead = analysis_metric(analysis, repeats->lead),
                     *shape = repeats->shape ? analysis_metric(analysis, repeats->shape) : NULL;
        repeats->oddness[i] =
            (Oddness){.value = lead ? metric_value(lead) : NAN, .seconds = run_seconds(analysis->run)};
        if (shape && shape->timed)
            repeats->oddness[i].curve = shape->curve;
        if (lead)
            repeats->lead_unit = metric_value_unit(lead);
    }
    judge_oddness(repeats->oddness, count, by_duration);
    for (size_t i = 0; i < count; i++)
        repeats->odd_count += is_odd(&repeats->oddness[i]);
}

static bool same_events(const Track *one, const Track *other) {
    if (one->events->len != other->events->len)
        return false;
    FOR_EACH (Event, event, one->events)
        if (!g_hash_table_contains(other->events_by_name, event->name))
            return false;
    return true;
}

static void check_kinship(Repeats *repeats) {
    const Run *first = repeats_run(repeats, 0)->run;
    bool commands = false, events = false;
    FOR_EACH (Analysis, analysis, repeats->analyses) {
        const Run *run = analysis->run;
        if (!commands && run->command && first->command &&
            (commands = !g_str_equal(run->command, first->command)))
            warnings_add(repeats->warnings, WARN_NOT_REPEATS,
                         "these may not be repeats: %s measured '%.80s', but %s '%.80s'; use compare or "
                         "scaling for different configurations",
                         first->name, first->command, run->name, run->command);
        if (!events && (events = !same_events(run_first_track(run), run_first_track(first))))
            warnings_add(repeats->warnings, WARN_NOT_REPEATS,
                         "these may not be repeats: %s and %s count different events", first->name,
                         run->name);
        if (run->repeats)
            warnings_add(
                repeats->warnings, WARN_PERF_REPEAT,
                "a perf stat -r block counts as one run: it hides its runs' values, and its counts are their "
                "mean in most releases, but the last run's in 6.1 and their sum in 6.3. "
                "Its elapsed time is always their mean. For a test, repeat with separate invocations");
    }
}

Repeats *repeats_new(const char *name, GPtrArray *analyses, const char *lead, bool drop_odd) {
    Repeats *repeats = g_new(Repeats, 1);
    *repeats = (Repeats){.name = name,
                         .analyses = analyses,
                         .lead = lead ? lead : repeats_common_lead(analyses),
                         .lead_unit = "1",
                         .oddness = g_new(Oddness, analyses->len),
                         .aggregates = g_ptr_array_new(),
                         .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, aggregate_free),
                         .warnings = warnings_new()};
    FOR_EACH (Analysis, analysis, analyses) {
        repeats->cropped |= analysis->run->cropped;
        repeats->cut_short |= analysis->run->cut_short;
        warnings_gather(repeats->warnings, analysis->warnings, analysis->run->name);
    }
    check_kinship(repeats);
    judge(repeats);
    repeats->drops_odd = drop_odd && repeats->odd_count > 0 && repeats->odd_count < analyses->len;
    if (drop_odd && repeats->odd_count)
        warnings_add(repeats->warnings, WARN_DROPPED_ODD,
                     repeats->drops_odd
                         ? "--drop-odd leaves out %zu of %u runs; say so where you report the result"
                         : "--drop-odd leaves out nothing, since %zu of %u runs are odd",
                     repeats->odd_count, analyses->len);
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)repeats->lead);
    FOR_EACH (Analysis, analysis, analyses)
        FOR_EACH (Metric, metric, analysis->shown)
            g_ptr_array_add(names, metric->name);
    FOR_EACH (char, metric, names) {
        const Aggregate *aggregate =
            g_hash_table_add(listed, metric) ? repeats_aggregate(repeats, metric) : NULL;
        if (aggregate)
            g_ptr_array_add(repeats->aggregates, (Aggregate *)aggregate);
    }
    return repeats;
}

void repeats_note_odd(const Repeats *repeats, const char *subject, Warnings *warnings) {
    if (repeats->odd_count && !repeats->drops_odd)
        warnings_add(
            warnings, WARN_ODD_RUNS,
            "%s has %zu odd run%s, which stay%s in; 'bwlens runs' says why, and --drop-odd leaves them out",
            subject, repeats->odd_count, plural(repeats->odd_count), repeats->odd_count == 1 ? "s" : "");
}

void repeats_free(Repeats *repeats) {
    g_free(repeats->oddness);
    g_ptr_array_unref(repeats->aggregates);
    g_hash_table_unref(repeats->by_name);
    g_ptr_array_unref(repeats->warnings);
    g_free(repeats);
}
