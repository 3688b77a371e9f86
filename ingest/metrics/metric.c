#include "ingest/metrics/metric.h"

#include "ingest/base/base.h"
#include "ingest/base/parallel.h"
#include "ingest/base/text.h"
#include "ingest/metrics/counted.h"
#include "ingest/metrics/groups.h"
#include "ingest/model/stream.h"
#include "ingest/model/system_metrics.h"

static double finite_or_missing(double value) {
    return isfinite(value) ? value : NAN;
}

static double apply(TermKind kind, double left, double right) {
    double result = kind == TERM_ADD        ? left + right
                    : kind == TERM_SUBTRACT ? left - right
                    : kind == TERM_MULTIPLY ? left * right
                    : kind == TERM_DIVIDE   ? left / right
                    : isnan(left + right)   ? NAN
                    : kind == TERM_MIN      ? fmin(left, right)
                                            : fmax(left, right);
    return finite_or_missing(result);
}

// A loop for each usual operator, so that the compiler can use vector instructions. `out` may be `left`.
WIDE_VECTORS static void apply_to_all(TermKind kind, const double *left, const double *right, size_t count,
                                      double *out) {
    if (kind == TERM_ADD)
        for (size_t i = 0; i < count; i++)
            out[i] = finite_or_missing(left[i] + right[i]);
    else if (kind == TERM_DIVIDE)
        for (size_t i = 0; i < count; i++)
            out[i] = finite_or_missing(left[i] / right[i]);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = apply(kind, left[i], right[i]);
}

// Returns the values, which lie in `room` or in `columns`, as columns_read() gives those. Every amount enters
// per second, so `time` is 1.
static const double *evaluate(const Term *term, const double *columns, size_t count, double *room) {
    if (term->kind == TERM_COUNTER || (term_is_extreme(term) && term->slot))
        return columns + term->slot * count;
    if (!term->left) {
        for (size_t i = 0; i < count; i++)
            room[i] = term->number;
        return room;
    }
    const double *left = evaluate(term->left, columns, count, room);
    if (!term->right ||
        (term->right->kind == TERM_TIME && (term->kind == TERM_MULTIPLY || term->kind == TERM_DIVIDE)))
        return left;
    g_autofree double *other_room = g_new(double, count);
    apply_to_all(term->kind, left, evaluate(term->right, columns, count, other_room), count, room);
    return room;
}

// `measured` may be NULL, and stays as it is for a metric without counters.
static double window_mean(const Metric *metric, const Term *term, Nanos from, Nanos to, Nanos *measured) {
    g_autofree double *means = g_new(double, metric->columns.list->len + 1);
    Nanos covered = columns_means(&metric->columns, from, to, means);
    if (measured && metric->counters->len)
        *measured = covered;
    double mean = NAN;
    return finite_or_missing(*evaluate(term, means, 1, &mean));
}

double metric_mean(const Metric *metric, Nanos from, Nanos to) {
    if (metric && metric->term->per_run)
        return metric->mean;
    return metric ? window_mean(metric, metric->term, from, to, NULL) : NAN;
}

double metric_term_mean(const Metric *metric, const Term *term) {
    return window_mean(metric, term, INT64_MIN, INT64_MAX, NULL);
}

static void evaluate_block(const Metric *metric, const Term *term, size_t first, size_t count, double *out) {
    g_autofree double *columns = g_new(double, metric->columns.list->len *count + 1);
    columns_read(&metric->columns, first, count, columns);
    const double *values = evaluate(term, columns, count, out);
    if (values != out)
        memcpy(out, values, count * sizeof *out);
}

typedef struct {
    const Metric *metric;
    const Term *term;
    double *values;
} Filling;

static void fill_share(Share share, void *data) {
    const Filling *filling = data;
    for (size_t at = share.first; at < share.end; at += CURVE_BLOCK)
        evaluate_block(filling->metric, filling->term, at, MIN(CURVE_BLOCK, share.end - at),
                       filling->values + at);
}

static double *new_column(const Metric *metric, const Term *term) {
    Filling filling = {metric, term, prefer_huge_pages(g_new(double, metric->samples))};
    parallel_pass(0, metric->samples, CURVE_BLOCK, fill_share, &filling);
    return filling.values;
}

double *metric_samples(const Metric *metric) {
    return new_column(metric, metric->term);
}

static void integrate_share(Share share, void *data) {
    const Curve *curve = data;
    for (size_t first = share.first; first + CURVE_BLOCK <= share.end; first += CURVE_BLOCK)
        curve_integrate(&(Curve){curve->edges + first, curve->values + first, CURVE_BLOCK}, INT64_MIN,
                        INT64_MAX, (Integral *)&curve->blocks[first / CURVE_BLOCK]);
}

const Curve *metric_curve(const Metric *metric) {
    Curve *curve = (Curve *)&metric->kept;
    if (curve->edges)
        return curve;
    // A run's figure is one number, which stands in every sample.
    Term flat = {.kind = TERM_NUMBER, .number = metric->flat_value};
    *curve = (Curve){metric->edges, new_column(metric, metric->term->per_run ? &flat : metric->term),
                     metric->samples, g_new0(Integral, metric->samples / CURVE_BLOCK),
                     metric->columns.counts_each};
    parallel_pass(0, metric->samples, CURVE_BLOCK, integrate_share, curve);
    return curve;
}

static const double *read_block(const void *source, size_t first, size_t count, double *room) {
    const Metric *metric = source;
    evaluate_block(metric, metric->term, first, count, room);
    return room;
}

Stream metric_stream(const Metric *metric) {
    if (metric->kept.edges || metric->term->per_run)
        return curve_stream(metric_curve(metric));
    return (Stream){metric->edges, metric->samples, read_block, metric, metric->columns.counts_each};
}

static double statistic(const Metric *metric, const Term *term) {
    if (term->left->untimed || (!isnan(term->number) && metric->samples < 2))
        return NAN;
    if (isnan(term->number))
        return metric_term_mean(metric, term->left);
    g_autofree double *values = new_column(metric, term->left);
    double result = NAN;
    Stream stream =
        curve_stream(&(Curve){metric->edges, values, metric->samples, NULL, metric->columns.counts_each});
    stream_percentiles(&stream, INT64_MIN, INT64_MAX, &term->number, 1, &result);
    return result;
}

double metric_term_value(const Metric *metric, const Term *term) {
    if (!term->per_run && !(term->uses_duration && metric->term->per_run))
        return !metric->timed && metric->term->per_run && term->untimed != term->degree
                   ? NAN
                   : metric_term_mean(metric, term) * pow(metric->timed ? metric->spanned : 1, term->degree);
    switch (term->kind) {
    case TERM_VALUE: return term->number;
    case TERM_TIME: return metric->length;
    case TERM_STATISTIC: return statistic(metric, term);
    case TERM_METRIC: return metric_term_value(metric, term->left);
    default:
        return apply(term->kind, metric_term_value(metric, term->left),
                     metric_term_value(metric, term->right));
    }
}

// The mean of a maximum is not the maximum of the means, so each is worked out sample by sample.
static void add_extremes(Metric *metric, Term *term) {
    if (!term || metric->counters->len == 0)
        return;
    add_extremes(metric, term->left);
    add_extremes(metric, term->right);
    if (!term_is_extreme(term) || term->per_run)
        return;
    term->slot = columns_add(&metric->columns, new_column(metric, term));
}

// The coarsest of its logs, so that no detail is invented.
const Track *metric_track(const Metric *metric) {
    const Track *coarsest = NULL;
    FOR_EACH (Term, counter, metric->counters)
        if (!coarsest || track_step(term_event(counter)->track) > track_step(coarsest))
            coarsest = term_event(counter)->track;
    return coarsest;
}

// In seconds; 0 without counters. Where a formula joins logs, only the coarsest one's whole samples count.
static double common_span(const Metric *metric) {
    Curve grid = {metric->edges, NULL, metric->samples};
    Nanos from = grid.edges[0], to = grid.edges[grid.count];
    FOR_EACH (Term, counter, metric->counters) {
        const Track *track = term_event(counter)->track;
        if (track_edges(track)[0] > from)
            from = grid.edges[curve_index(&grid, track_edges(track)[0] - 1) + 1];
        if (track_end(track) < to)
            to = grid.edges[curve_index(&grid, track_end(track))];
    }
    return metric->counters->len ? to_seconds(to - from) : 0;
}

static void compute(Metric *metric, const Run *run) {
    const Track *grid = metric->counters->len ? metric_track(metric) : run_first_track(run);
    metric->timed = grid->timed;
    columns_init(&metric->columns, metric->counters, grid, facts_text(run->facts, FACT_PASSES) != NULL);
    metric->edges = metric->columns.edges;
    metric->samples = metric->columns.count;
    add_extremes(metric, metric->term);
    metric->length = run_seconds(run);
    Nanos measured = run_end(run) - run_begin(run);
    metric->mean = window_mean(metric, metric->term, INT64_MIN, INT64_MAX, &measured);
    metric->measured = to_seconds(measured);
    metric->spanned = fmax(common_span(metric), metric->measured);
    if (metric->term->per_run)
        metric->flat_value = metric->mean = metric_term_value(metric, metric->term);
}

// Empty for any other term, and for a fact.
static const char *unit_of_value(const Resolver *resolver, const Term *term) {
    const Value *value = term->kind == TERM_VALUE ? run_value(resolver_run(resolver), term->name) : NULL;
    return value ? value->unit : "";
}

// A value, or a statistic of a metric, keeps a unit that no dimension tells, such as Mops or a share.
static const char *own_unit(const Resolver *resolver, const Term *term) {
    const Definition *definition =
        term->kind == TERM_METRIC ? catalog_find(resolver_catalog(resolver), term->name) : NULL;
    if (definition && *definition->unit && !term->has_own_unit)
        return definition->unit;
    if (term->kind == TERM_METRIC || term->kind == TERM_STATISTIC)
        return term->per_run ? own_unit(resolver, term->left) : NULL;
    const char *unit = unit_of_value(resolver, term);
    if (unit_parse_as_printed(unit).known && !g_str_equal(unit, "%"))
        return g_str_has_suffix(unit, "Hz") ? "Hz" : NULL;
    return text_intern(unit);
}

static int power_of(const Resolver *resolver, const Term *term, const char *unit) {
    if (term->kind == TERM_VALUE)
        return g_str_equal(unit_of_value(resolver, term), unit);
    int sign = (term->kind == TERM_MULTIPLY) - (term->kind == TERM_DIVIDE);
    return (term->left ? power_of(resolver, term->left, unit) : 0) +
           (sign ? sign * power_of(resolver, term->right, unit) : 0);
}

// Within a formula too, where bandwidth over Mops would otherwise pass for B/s.
static const char *with_foreign_units(const Resolver *resolver, Term *term, const char *unit) {
    g_autoptr(GString) whole = g_string_new(unit);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    term_collect(term, TERM_VALUE, values);
    FOR_EACH (Term, value, values) {
        const char *own = unit_of_value(resolver, value);
        int power =
            unit_parse_as_printed(own).known || strstr(whole->str, own) ? 0 : power_of(resolver, term, own);
        if (power > 0 && g_str_equal(whole->str, "1"))
            g_string_assign(whole, own);
        else if (power)
            g_string_append_printf(whole, "%s%s", power > 0 ? "·" : " per ", own);
        if (abs(power) > 1)
            g_string_append_printf(whole, "^%d", abs(power));
    }
    return text_intern(whole->str);
}

// The mean that gives its total: less than its own, where a counter ran for only a part of the time.
static double counted_mean(const Metric *metric) {
    bool partial = false;
    FOR_EACH (Term, counter, metric->counters)
        partial |= track_counting_shares(term_event(counter)->track) != NULL;
    if (!partial)
        return metric->mean;
    g_autofree double *means = g_new(double, metric->columns.list->len + 1);
    columns_means(&metric->columns, INT64_MIN, INT64_MAX, means);
    FOR_EACH (Term, counter, metric->counters)
        if (counter->as_rate)
            means[counter->slot] *= counted_share(counter, 0, track_length(term_event(counter)->track));
    double mean = NAN;
    return finite_or_missing(*evaluate(metric->term, means, 1, &mean));
}

static void set_units(Metric *metric, const Definition *definition) {
    Dimension per_second = metric->term->dimension;
    metric->amount = metric->term->degree == 1;
    metric->per_run = metric->term->per_run || (metric->amount && metric->counters->len == 0);
    per_second.seconds -= metric->amount;
    Dimension whole = per_second;
    whole.seconds++;
    metric->unit = definition && *definition->unit ? definition->unit : dimension_name(per_second);
    bool adds_up =
        metric->amount || (!metric->per_run && per_second.seconds == -1 && !g_str_equal(metric->unit, "Hz"));
    metric->total_unit = adds_up ? dimension_name(whole) : NULL;
    metric->total = adds_up && (metric->timed || metric->term->untimed == 1)
                        ? counted_mean(metric) * metric->spanned
                        : NAN;
    if (metric->term->untimed)
        metric->mean = NAN;
    if (metric->per_run && metric->amount)
        metric->mean = metric->total;
}

// Whose activity a figure for the whole log describes.
static char *describe_scope(const Metric *metric, const Run *run) {
    g_autoptr(GString) scopes = g_string_new("");
    FOR_EACH (Term, counter, metric->counters) {
        const Series *series = g_array_index(counter->parts, Part, 0).series;
        const Track *track = series->event->track;
        const char *scope = coverage_name(track->coverage);
        // A program that logs its own traffic says so; a memory controller cannot tell whose it is.
        bool own_account =
            g_str_has_prefix(series->event->meaning.base, "memory") && track->coverage == COVERS_PROCESS;
        if (counter->scope)
            scope = counter->scope;
        else if (series->scope.kind >= SCOPE_DEVICE && counter->parts->len == 1)
            scope = series->scope.name;
        else if (series->scope.kind >= SCOPE_DEVICE ||
                 (series->scope.kind == SCOPE_CORE && track->holds == HOLDS_READINGS))
            scope = counter_is_averaged(counter) && track->holds != HOLDS_COUNTS ? "mean of all listed"
                                                                                 : "all listed";
        else if (track->holds >= HOLDS_COLUMNS)
            scope = "log";
        else if (meaning_is_socket_wide(&series->event->meaning) && !own_account)
            scope = "system";
        if (!strstr(scopes->str, scope))
            text_list_add(scopes, " and ", scope);
    }
    if (scopes->len)
        return g_strdup(scopes->str);
    if (!metric->term->uses_duration && metric->term->per_run)
        return g_strdup("run");
    return g_strdup(run->cropped ? "cropped" : run->tracks->len > 1 ? "all logs" : "log");
}

// A monitor's reading has its own label and unit. A table's column keeps one that no dimension tells.
static void describe_reading(Metric *metric, const char *scope) {
    const Event *event = term_event(metric->term);
    const SystemMetric *known = event->track->holds == HOLDS_READINGS ? system_metric(event->name) : NULL;
    const char *printed = text_after(event->unit_name, "level");
    printed = printed ? printed : event->unit_name;
    if (known) {
        g_free(metric->label);
        metric->label = g_strconcat(known->label, g_str_equal(scope, "system") ? NULL : ", ", scope, NULL);
        metric->unit = known->unit;
        metric->amount = false;
    } else if (event->track->holds == HOLDS_LINES) {
        metric->amount = false;
    } else if (!event->unit.known || text_is_one_of(printed, "%|C|°C|V|A|rpm")) {
        metric->unit = text_intern(printed);
        metric->total_unit = NULL;
    }
}

// Takes `term`.
static Metric *build(Resolver *resolver, Term *term, const char *scope, GError **error) {
    const Definition *definition = NULL;
    if (term->kind == TERM_METRIC) {
        g_autofree char *lower = g_ascii_strdown(term->name, -1);
        definition = catalog_find(resolver_catalog(resolver), term->name);
        if (!definition)
            definition = catalog_find(resolver_catalog(resolver), lower);
    }
    bool whole = g_str_equal(scope, "system");
    g_autoptr(Metric) metric = g_new(Metric, 1);
    *metric = (Metric){
        .name = g_strconcat(definition ? definition->name : term->name, whole ? NULL : "@", scope, NULL),
        .label = g_strconcat(definition ? definition->label : term->name, whole ? NULL : ", ", scope, NULL),
        .term = term,
        .counters = g_ptr_array_new()};
    if (term->uses_duration && term->degree != 0 && term->degree != 1) {
        term->per_run = true;
        term->degree = term->untimed = 0;
    }
    if (term->degree != 0 && term->degree != 1)
        return FAIL_NULL(
            error,
            "%s is not a count, a rate or a ratio, so its value would depend on the sampling interval; "
            "divide each count by time",
            metric->name);
    term_collect(term, TERM_COUNTER, metric->counters);
    groups_match_core_type(metric->counters);
    groups_match(metric->counters);
    counted_mark_rates(term);
    compute(metric, resolver_run(resolver));
    if (term->has_own_unit)
        definition = NULL;
    set_units(metric, definition);
    if (term->kind == TERM_COUNTER && term_event(term)->track->holds != HOLDS_COUNTS)
        describe_reading(metric, scope);
    if (term->per_run && own_unit(resolver, term))
        metric->unit = own_unit(resolver, term);
    else if (term->per_run && !(definition && *definition->unit))
        metric->unit = with_foreign_units(resolver, term, metric->unit);
    metric->scope = whole ? describe_scope(metric, resolver_run(resolver)) : g_strdup(scope);
    if (g_str_equal(metric->name, "duration") && resolver_run(resolver)->cropped) {
        g_free(metric->label);
        metric->label = g_strdup("Cropped duration");
    }
    if (isnan(metric_value(metric)) || (!whole && metric->counters->len == 0)) {
        g_set_error(error, BWLENS_ERROR, FAULT_MISSING_NAME, "%s needs %s, which is lacking", metric->name,
                    metric->per_run && !metric->timed ? "the run's length (--interval)"
                    : metric->per_run                 ? "several samples, and a divisor above 0"
                                      : "a sample with all its counters and a divisor above 0");
        return NULL;
    }
    return g_steal_pointer(&metric);
}

Metric *metric_new(Resolver *resolver, const char *name, const Track *track, GError **error) {
    const char *scope = NULL;
    g_autofree char *plain = metric_name_split(name, &scope);
    Term *term = resolve(resolver, plain, scope, track, error);
    return term ? build(resolver, term, scope, error) : NULL;
}

Metric *metric_of_event(Resolver *resolver, Event *event) {
    Term *term = resolve_event(resolver, event);
    return term ? build(resolver, term, "system", NULL) : NULL;
}

void metric_free(Metric *metric) {
    if (!metric)
        return;
    term_free(metric->term);
    g_ptr_array_unref(metric->counters);
    columns_clear(&metric->columns);
    g_free((double *)metric->kept.values);
    g_free((Integral *)metric->kept.blocks);
    g_free(metric->name);
    g_free(metric->label);
    g_free(metric->scope);
    g_free(metric);
}

double metric_value(const Metric *metric) {
    return metric->amount ? metric->total : metric->mean;
}

const char *metric_value_unit(const Metric *metric) {
    return metric->amount ? metric->total_unit : metric->unit;
}

double metric_printed_value(const Metric *metric, const Series *series) {
    const Track *track = series->event->track;
    const Nanos *edges = track_edges(track);
    bool amount = series->event->unit.kind == KIND_AMOUNT;
    double sum = 0;
    if (series->count == 0)
        return series->absent;
    for (size_t i = series->first; i < series_end(series); i++) {
        Nanos overlap = columns_means(&metric->columns, edges[i], edges[i + 1], NULL);
        if (overlap)
            sum += series_at(series, i) * (amount ? (double)overlap / (double)(edges[i + 1] - edges[i])
                                                  : to_seconds(overlap) / metric->measured);
    }
    return sum;
}
