#include "ingest/metrics/metric.h"

#include "ingest/base/text.h"
#include "ingest/model/percentiles.h"

static const Event *first_event(const Term *counter) {
    return g_array_index(counter->parts, Part, 0).series->event;
}

// A counter's value per second, or its ratio or level, in each sample of its own track.
static double *counter_column(const Term *counter) {
    const Event *event = first_event(counter);
    const Nanos *edges = track_edges(event->track);
    size_t length = track_length(event->track);
    double *column = g_new0(double, length), constant = 0;
    for (size_t p = 0; p < counter->parts->len; p++) {
        Part part = g_array_index(counter->parts, Part, p);
        const double *values = part.series->values;
        size_t first = part.series->first, end = series_end(part.series);
        for (size_t i = first; i < end; i++)
            column[i] += values[i - first] * part.factor;
        if (first == end)
            constant += part.series->absent * part.factor;
        if (!isnan(part.series->absent))
            continue;
        for (size_t i = 0; i < first; i++)
            column[i] = NAN;
        for (size_t i = end; i < length; i++)
            column[i] = NAN;
    }
    // Counts of CPUs add up over scopes; other ratios and levels average.
    bool averaged = event->unit.kind >= KIND_RATIO && !counter->summed &&
                    !text_is_one_of(counter->name, "ratio.cpus|ratio.cpu");
    double parts = averaged ? counter->parts->len : 1;
    for (size_t i = 0; i < length; i++)
        column[i] = (column[i] + constant) /
                    (event->unit.kind == KIND_AMOUNT ? (double)(edges[i + 1] - edges[i]) * 1e-9 : parts);
    return column;
}

// From a finer log to the metric's samples. One that it does not cover whole is a gap.
static double *resample(const Track *track, const double *column, const Curve *grid) {
    Curve own = {track_edges(track), column, track_length(track)};
    double *resampled = g_new(double, grid->count);
    for (size_t i = 0; i < grid->count; i++) {
        Nanos measured = 0;
        double mean = curve_mean(&own, grid->edges[i], grid->edges[i + 1], &measured);
        resampled[i] = measured == grid->edges[i + 1] - grid->edges[i] ? mean : NAN;
    }
    return resampled;
}

static double apply(TermKind kind, double left, double right) {
    double result = kind == TERM_ADD        ? left + right
                    : kind == TERM_SUBTRACT ? left - right
                    : kind == TERM_MULTIPLY ? left * right
                    : kind == TERM_DIVIDE   ? left / right
                    : isnan(left + right)   ? NAN
                    : kind == TERM_MIN      ? fmin(left, right)
                                            : fmax(left, right);
    return isfinite(result) ? result : NAN;
}

// Every amount enters per second, so `time` is 1.
static void evaluate(const Term *term, double *const *columns, size_t count, double *out) {
    if (term->kind == TERM_COUNTER || (term_is_extreme(term) && term->slot)) {
        memcpy(out, columns[term->slot], count * sizeof *out);
        return;
    }
    if (!term->left) {
        for (size_t i = 0; i < count; i++)
            out[i] = term->number;
        return;
    }
    evaluate(term->left, columns, count, out);
    if (!term->right ||
        (term->right->kind == TERM_TIME && (term->kind == TERM_MULTIPLY || term->kind == TERM_DIVIDE)))
        return;
    g_autofree double *right = g_new(double, count);
    evaluate(term->right, columns, count, right);
    for (size_t i = 0; i < count; i++)
        out[i] = apply(term->kind, out[i], right[i]);
}

static double window_mean(const Metric *metric, const Term *term, Nanos from, Nanos to, Nanos *measured) {
    size_t count = metric->columns->len;
    g_autofree double *means = g_new(double, count);
    g_autofree double **columns = g_new(double *, count);
    for (size_t slot = 0; slot < count; slot++) {
        Curve column = {metric->curve.edges, metric->columns->pdata[slot], metric->curve.count};
        means[slot] = curve_mean(&column, from, to, slot == 0 ? measured : NULL);
        columns[slot] = &means[slot];
    }
    double mean = NAN;
    evaluate(term, columns, 1, &mean);
    return isfinite(mean) ? mean : NAN;
}

double metric_mean(const Metric *metric, Nanos from, Nanos to) {
    if (metric && metric->term->per_run)
        return metric->mean;
    return metric ? window_mean(metric, metric->term, from, to, NULL) : NAN;
}

double metric_term_mean(const Metric *metric, const Term *term) {
    return window_mean(metric, term, INT64_MIN, INT64_MAX, NULL);
}

static double *new_column(const Metric *metric, const Term *term) {
    double *values = g_new(double, metric->curve.count);
    evaluate(term, (double **)metric->columns->pdata, metric->curve.count, values);
    return values;
}

static double statistic(const Metric *metric, const Term *term) {
    if (term->left->untimed || (!isnan(term->number) && metric->curve.count < 2))
        return NAN;
    if (isnan(term->number))
        return metric_term_mean(metric, term->left);
    g_autofree double *values = new_column(metric, term->left);
    double result = NAN;
    curve_percentiles(&(Curve){metric->curve.edges, values, metric->curve.count}, INT64_MIN, INT64_MAX,
                      &term->number, 1, &result);
    return result;
}

double metric_term_value(const Metric *metric, const Term *term) {
    if (!term->per_run && !(term->uses_duration && metric->term->per_run))
        return !metric->timed && metric->term->per_run && term->untimed != term->degree
                   ? NAN
                   : metric_term_mean(metric, term) * pow(metric->timed ? metric->measured : 1, term->degree);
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
    g_ptr_array_add(metric->columns, new_column(metric, term));
    term->slot = metric->columns->len - 1;
}

// The coarsest of its logs, so that no detail is invented.
const Track *metric_track(const Metric *metric) {
    const Track *coarsest = NULL;
    FOR_EACH (Term, counter, metric->counters)
        if (!coarsest || track_step(first_event(counter)->track) > track_step(coarsest))
            coarsest = first_event(counter)->track;
    return coarsest;
}

// A sample counts only if every counter has it: else a ratio would compare different stretches of time.
static void share_gaps(Metric *metric) {
    double **columns = (double **)metric->columns->pdata;
    for (size_t slot = 1; slot < metric->columns->len; slot++)
        for (size_t i = 0; i < metric->curve.count; i++)
            if (isnan(columns[slot][i]))
                columns[0][i] = NAN;
    for (size_t slot = 1; slot < metric->columns->len; slot++)
        for (size_t i = 0; i < metric->curve.count; i++)
            if (isnan(columns[0][i]))
                columns[slot][i] = NAN;
}

// A thread's metric has samples only over its life. The time before and after it is one sample each, of
// zeros.
static bool keep_to_life(Metric *metric, const Track *track) {
    size_t first = SIZE_MAX, end = 0, length = track_length(track);
    FOR_EACH (Term, counter, metric->counters) {
        const Series *series = g_array_index(counter->parts, Part, 0).series;
        if (!track->sparse || counter->parts->len > 1 || series->event->track != track ||
            series->absent != 0 || series->scope.kind != SCOPE_PROCESS)
            return false;
        first = series->count ? MIN(first, series->first) : first;
        end = MAX(end, series_end(series));
    }
    if (metric->counters->len == 0)
        return false;
    first = first > 0 && end > 0 ? first - 1 : 0;
    end += end < length;
    metric->own_edges = g_memdup2(track_edges(track) + first, (end - first + 1) * sizeof(Nanos));
    metric->own_edges[0] = track_edges(track)[0];
    metric->own_edges[end - first] = track_end(track);
    metric->curve = (Curve){metric->own_edges, NULL, end - first};
    FOR_EACH (Term, counter, metric->counters) {
        Part part = g_array_index(counter->parts, Part, 0);
        bool amount = part.series->event->unit.kind == KIND_AMOUNT;
        double *column = g_new(double, end - first);
        for (size_t i = 0; i < end - first; i++)
            column[i] = series_at(part.series, first + i) * part.factor /
                        (amount ? to_seconds(metric->own_edges[i + 1] - metric->own_edges[i]) : 1);
        counter->slot = metric->columns->len;
        g_ptr_array_add(metric->columns, column);
    }
    return true;
}

static void add_columns(Metric *metric, const Track *grid, bool of_passes) {
    metric->curve = (Curve){track_edges(grid), NULL, track_length(grid)};
    FOR_EACH (Term, counter, metric->counters) {
        const Track *track = first_event(counter)->track;
        g_autofree double *column = counter_column(counter);
        counter->slot = metric->columns->len;
        // Each pass did the same work, however long it took, so its amounts are kept whole.
        bool whole = of_passes && track_length(track) == 1 && track_length(grid) == 1;
        if (whole && first_event(counter)->unit.kind < KIND_RATIO)
            column[0] *= (double)track_step(track) / (double)track_step(grid);
        g_ptr_array_add(metric->columns, track == grid || whole ? g_steal_pointer(&column)
                                                                : resample(track, column, &metric->curve));
    }
}

static void compute(Metric *metric, const Run *run) {
    const Track *grid = metric->counters->len ? metric_track(metric) : run_first_track(run);
    metric->timed = grid->timed;
    if (!keep_to_life(metric, grid))
        add_columns(metric, grid, facts_text(run->facts, FACT_PASSES) != NULL);
    share_gaps(metric);
    add_extremes(metric, metric->term);
    metric->curve.values = new_column(metric, metric->term);
    metric->length = run_seconds(run);
    Nanos measured = run_end(run) - run_begin(run);
    metric->mean = window_mean(metric, metric->term, INT64_MIN, INT64_MAX, &measured);
    metric->measured = to_seconds(measured);
    if (!metric->term->per_run)
        return;
    metric->mean = metric_term_value(metric, metric->term);
    for (size_t i = 0; i < metric->curve.count; i++)
        ((double *)metric->curve.values)[i] = metric->mean;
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
    metric->total =
        adds_up && (metric->timed || metric->term->untimed == 1) ? metric->mean * metric->measured : NAN;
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
        else if (series->scope.kind == SCOPE_PROCESS)
            scope = counter->parts->len == 1 ? series->scope.name : "all listed";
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
        .counters = g_ptr_array_new(),
        .columns = g_ptr_array_new_with_free_func(g_free)};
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
    compute(metric, resolver_run(resolver));
    if (term->has_own_unit)
        definition = NULL;
    set_units(metric, definition);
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
    g_ptr_array_unref(metric->columns);
    g_free((double *)metric->curve.values);
    g_free(metric->own_edges);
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
