#include "stats/run/analysis.h"

#include "ingest/base/builtin.h"
#include "ingest/base/quantity.h"
#include "ingest/base/text.h"
#include "ingest/model/system_metrics.h"
#include "stats/run/counter_checks.h"

#define MOST_EVENTS_LISTED 12

const char *query_label(const Query *query, const char *text) {
    const char *label = query->labels ? g_hash_table_lookup(query->labels, text) : NULL;
    return label ? label : text;
}

Metric *analysis_metric(Analysis *analysis, const char *name) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(analysis->metrics, name, NULL, &known))
        return known;
    Metric *metric = metric_new(analysis->resolver, name, NULL, NULL);
    g_hash_table_insert(analysis->metrics, g_strdup(name), metric);
    if (metric && query_label(analysis->query, metric->name) != metric->name) {
        g_free(metric->label);
        metric->label = g_strdup(query_label(analysis->query, metric->name));
    }
    return metric;
}

Metric *analysis_builtin(Analysis *analysis, const char *name) {
    Metric *metric = analysis_metric(analysis, name);
    return metric && metric_is_builtin(metric) ? metric : NULL;
}

GPtrArray *analysis_per_scope(Analysis *analysis, const char *name, ScopeKind kind) {
    g_autoptr(GPtrArray) scopes = resolver_scopes(analysis->resolver, kind, false);
    GPtrArray *metrics = g_ptr_array_new();
    FOR_EACH (char, scope, scopes) {
        g_autofree char *scoped = g_strconcat(name, "@", scope, NULL);
        Metric *metric = analysis_metric(analysis, scoped);
        if (metric)
            g_ptr_array_add(metrics, metric);
    }
    return metrics;
}

Metric *analysis_traffic(Analysis *analysis) {
    // A plain table's column of that name may be anything.
    Metric *both = analysis_metric(analysis, "bandwidth");
    if (both && both->term->kind == TERM_COUNTER && !g_str_equal(both->unit, "B/s"))
        return NULL;
    return both ? both : analysis_metric(analysis, "bandwidth.read");
}

double analysis_saturation(const Analysis *analysis) {
    return threshold(analysis->peak.theoretical ? "saturated.theoretical" : "saturated.achievable");
}

static bool is_listed(Analysis *analysis, const Definition *definition) {
    if (!definition->listed && !(definition->summarised && analysis->query->each_run))
        return false;
    return !definition->yields || (!definition->by_user && analysis_builtin(analysis, definition->name));
}

// A program's own figures come first, since they say what it achieved.
static void list_columns(const Run *run, GPtrArray *names) {
    FOR_EACH (Track, track, run->tracks)
        for (size_t i = 0; track->holds == HOLDS_COLUMNS && i < track->events->len; i++)
            g_ptr_array_add(names, ((Event *)track->events->pdata[i])->name);
}

static void list_readings(const Run *run, GPtrArray *names) {
    bool has_readings = false, has_lines = false;
    FOR_EACH (Track, track, run->tracks) {
        has_readings |= track->holds == HOLDS_READINGS;
        has_lines |= track->holds == HOLDS_LINES;
    }
    for (size_t i = 0; has_readings && i < system_metrics()->len; i++)
        g_ptr_array_add(names, (char *)((SystemMetric *)system_metrics()->pdata[i])->name);
    if (has_lines)
        g_ptr_array_add(names, EVENT_LINES);
}

static void choose_shown(Analysis *analysis) {
    const Query *query = analysis->query;
    g_autoptr(GPtrArray) names = g_ptr_array_copy(query->names, NULL, NULL);
    g_ptr_array_set_free_func(names, NULL);
    if (names->len == 0) {
        list_columns(analysis->run, names);
        FOR_EACH (Definition, definition, query->catalog->definitions)
            if (is_listed(analysis, definition))
                g_ptr_array_add(names, definition->name);
        list_readings(analysis->run, names);
        FOR_EACH (Value, value, analysis->run->values)
            g_ptr_array_add(names, value->name);
        if (query->asides)
            g_ptr_array_extend(names, query->asides, NULL, NULL);
    }
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH (char, name, names) {
        Metric *metric = analysis_metric(analysis, name);
        // The devices of a long table need not share their times, and then have no whole.
        if (!metric && query->by == SCOPE_DEVICE)
            g_ptr_array_add(found, name);
        if (!metric || !g_hash_table_add(seen, metric))
            continue;
        g_ptr_array_add(analysis->shown, metric);
        check_counters(metric, analysis->warnings);
        if (!strchr(name, '@') && metric->counters->len)
            g_ptr_array_add(found, name);
    }
    if (query->by == SCOPE_SYSTEM)
        return;
    size_t whole = analysis->shown->len;
    FOR_EACH (char, name, found)
        g_ptr_array_extend_and_steal(analysis->shown, analysis_per_scope(analysis, name, query->by));
    if (analysis->shown->len == whole)
        warnings_add(analysis->warnings, WARN_NO_SUCH_SCOPE,
                     "the log gives no metric for the parts that --by names; collect with perf stat "
                     "--per-socket, -A, --per-thread or --no-merge, or with PCM, pidstat or iostat");
}

void analysis_use(Analysis *analysis, Metric *metric) {
    if (!metric || g_ptr_array_find(analysis->used, metric, NULL))
        return;
    g_ptr_array_add(analysis->used, metric);
    check_counters(metric, analysis->warnings);
}

static void choose_used(Analysis *analysis) {
    analysis->used = g_ptr_array_copy(analysis->shown, NULL, NULL);
    for (size_t i = 0; analysis->query->extra && i < analysis->query->extra->len; i++)
        analysis_use(analysis, analysis_metric(analysis, analysis->query->extra->pdata[i]));
    for (size_t i = 0; analysis->query->drawn && i < analysis->query->drawn->len; i++)
        analysis_use(analysis, analysis_metric(analysis, analysis->query->drawn->pdata[i]));
    if (analysis->query->along)
        analysis_use(analysis, analysis_metric(analysis, analysis->query->along));
}

static Metric *choose_shape(Analysis *analysis) {
    if (analysis->primary && !analysis->primary->per_run)
        return analysis->primary;
    // A value has no curve, but the traffic behind it has.
    Metric *metric =
        analysis->primary && analysis->primary->term->per_run ? analysis_traffic(analysis) : NULL;
    if (!metric)
        metric = analysis_metric(analysis, "ipc");
    if (!metric)
        metric = analysis_metric(analysis, "cpu");
    return metric
               ? metric
               : analysis_metric(analysis, ((Event *)run_first_track(analysis->run)->events->pdata[0])->name);
}

const LevelPeak *query_level_peak(const Query *query, const Levels *levels) {
    for (size_t i = query->level_peaks ? query->level_peaks->len : 0; i-- > 0;) {
        const LevelPeak *own = &g_array_index(query->level_peaks, LevelPeak, i);
        FOR_EACH (FactorLevel, entry, levels->list) {
            g_autofree char *in_full = g_strconcat(entry->factor, "=", entry->level, NULL);
            if (g_str_equal(own->level, entry->level) || g_str_equal(own->level, in_full))
                return own;
        }
    }
    return NULL;
}

Analysis *analysis_new(Run *run, const Query *query) {
    const LevelPeak *own = query_level_peak(query, run->levels);
    Analysis *analysis = g_new(Analysis, 1);
    *analysis = (Analysis){
        .run = run,
        .query = query,
        .peak = own ? own->peak : query->peak,
        .metrics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)metric_free),
        .shown = g_ptr_array_new(),
        .warnings = warnings_new()};
    if (isnan(analysis->peak.rate) && run->peak > 0)
        analysis->peak =
            (Peak){run->peak, run->peak_theoretical,
                   run->peak_theoretical ? "theoretical, as the log states" : "as the log states", "", NULL};
    analysis->resolver = resolver_new(run, query->catalog, analysis->peak.rate);
    resolver_set_ceiling(analysis->resolver, analysis->peak.flops);
    warnings_copy(analysis->warnings, run->warnings);
    if (analysis->peak.warnings)
        warnings_copy(analysis->warnings, analysis->peak.warnings);
    choose_shown(analysis);
    choose_used(analysis);
    analysis->primary =
        query->names->len ? analysis_metric(analysis, query->names->pdata[0]) : analysis_traffic(analysis);
    if (!analysis->primary && !query->names->len && !run_has_counters(run))
        FOR_EACH (Metric, metric, analysis->shown)
            if (!analysis->primary && !metric->per_run)
                analysis->primary = metric;
    if (!analysis->primary && !query->names->len)
        analysis->primary = analysis_metric(analysis, "duration");
    analysis->shape = choose_shape(analysis);
    return analysis;
}

void analysis_free(Analysis *analysis) {
    if (analysis->activity)
        g_free(analysis->activity->values);
    g_free(analysis->activity);
    g_hash_table_unref(analysis->metrics);
    g_ptr_array_unref(analysis->shown);
    g_ptr_array_unref(analysis->used);
    g_ptr_array_unref(analysis->warnings);
    resolver_free(analysis->resolver);
    g_free(analysis);
}

static char *list_offer(Analysis *analysis) {
    GString *offer = g_string_new("");
    size_t events = 0;
    FOR_EACH (Definition, definition, analysis->query->catalog->definitions)
        if ((definition->listed || definition->summarised) && analysis_builtin(analysis, definition->name))
            text_list_add(offer, ", ", definition->name);
    FOR_EACH (Value, value, analysis->run->values)
        if (!isnan(value->number))
            text_list_add(offer, ", ", value->name);
    FOR_EACH (Track, track, analysis->run->tracks)
        FOR_EACH (Event, event, track->events)
            if (!event->derived && !event->unsupported &&
                !catalog_reserves(analysis->query->catalog, event->name) && ++events <= MOST_EVENTS_LISTED)
                text_list_add(offer, ", ", event->name);
    if (events > MOST_EVENTS_LISTED)
        g_string_append_printf(offer, " and %zu more events, which --events lists",
                               events - MOST_EVENTS_LISTED);
    return g_string_free(offer, false);
}

bool analysis_require(Analysis *analysis, const char *name, GError **error) {
    const Metric *metric = analysis_metric(analysis, name);
    if (metric && !metric->term->unfilled)
        return true;
    g_autoptr(GError) reason = NULL;
    if (!metric)
        metric_free(metric_new(analysis->resolver, name, NULL, &reason));
    if (reason && reason->code != FAULT_MISSING_NAME)
        return FAIL(error, "%s: %s", analysis->run->name, reason->message);
    g_autofree char *offer = list_offer(analysis);
    FOR_EACH (Warning, warning, analysis->run->warnings)
        if (warning_is(warning, WARN_NO_MATCH) || warning_is(warning, WARN_AMBIGUOUS_MATCH))
            return FAIL(error, "%s: %s (%s); this log offers %s", analysis->run->name,
                        reason ? reason->message : metric->term->unfilled, warning->text, offer);
    return FAIL(error, "%s: %s; this log offers %s", analysis->run->name,
                reason ? reason->message : metric->term->unfilled, offer);
}
