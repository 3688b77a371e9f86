#include "stats/time/summary.h"

#include "ingest/base/builtin.h"
#include "ingest/base/parallel.h"
#include "ingest/base/quantity.h"
#include "ingest/model/wall_clock.h"
#include "stats/math/segments.h"
#include "stats/math/spread.h"
#include "stats/time/phases.h"

// Under this share of the busiest, a channel is taken to be empty.
#define INACTIVE 0.001
#define WORTH_A_THREAD 5000

static Balance balance_of(Analysis *analysis, const Metric *traffic, ScopeKind kind) {
    g_autoptr(GPtrArray) scopes = resolver_scopes(analysis->resolver, kind, true);
    g_autofree double *means = g_new0(double, scopes->len);
    Balance balance = {.count = scopes->len};
    double sum = 0, most = 0;
    for (size_t i = 0; scopes->len > 1 && i < scopes->len; i++) {
        // Not kept in the analysis: only the mean is needed, and a curve per channel adds up.
        g_autofree char *name = g_strconcat(traffic->name, "@", scopes->pdata[i], NULL);
        g_autoptr(Metric) part = metric_new(analysis->resolver, name, NULL, NULL);
        means[i] = part ? part->mean : NAN;
        sum += part ? part->mean : 0;
        if (means[i] > most)
            balance.busiest = scopes->pdata[i];
        most = fmax(most, means[i]);
    }
    for (size_t i = 0; i < scopes->len; i++)
        balance.active += kind == SCOPE_SOCKET ? means[i] >= 0 : means[i] > INACTIVE * most;
    if (balance.active < 2 && kind == SCOPE_SOCKET)
        balance.busiest = NULL;
    balance.share = most / sum;
    balance.over_mean = balance.share * (double)balance.active;
    balance.uneven = balance.over_mean >= threshold("imbalance.ratio");
    return balance;
}

static void describe_traffic(Summary *summary) {
    Analysis *analysis = summary->analysis;
    const Metric *traffic = analysis_traffic(analysis), *read = analysis_metric(analysis, "bandwidth.read");
    if (!traffic)
        return;
    summary->sockets = balance_of(analysis, traffic, SCOPE_SOCKET);
    summary->channels = balance_of(analysis, traffic, SCOPE_CHANNEL);
    if (traffic == read)
        return;
    if (read)
        summary->read_share = read->mean / traffic->mean;
    if (isnan(analysis->peak.rate) || traffic->samples < 2)
        return;
    double low = threshold("utilisation.low") * analysis->peak.rate,
           high = analysis_saturation(analysis) * analysis->peak.rate;
    summary->time_low = spread_share(metric_curve(traffic), -INFINITY, low);
    summary->time_high = spread_share(metric_curve(traffic), high, INFINITY);
    summary->time_medium = fmax(1 - summary->time_low - summary->time_high, 0);
}

static void urge_steady(Analysis *analysis) {
    const Metric *primary = analysis->primary;
    Steady part;
    if (!primary || primary->per_run || primary->amount || primary->samples < 5 ||
        !find_steady(primary, &part))
        return;
    Nanos from = part.from, to = part.to;
    double steady = metric_mean(primary, from, to);
    // A burst is no steady state.
    bool lasting =
        curve_index(metric_curve(primary), to - 1) - curve_index(metric_curve(primary), from) >= 3 &&
        to_seconds(to - from) > 0.25 * primary->measured;
    if (lasting && fabs(steady - primary->mean) > threshold("steady.difference") * fabs(primary->mean))
        warnings_add(
            analysis->warnings, WARN_NOT_STEADY,
            "%s averages %s over the whole run, but %s over its main part, %s; --steady crops to that",
            primary->name, quantity(primary->mean, primary->unit).text, quantity(steady, primary->unit).text,
            run_span(analysis->run, from, to).text);
}

Summary *summary_new(Analysis *analysis, bool cropped) {
    const Metric *shape = analysis->shape;
    const Track *track = shape && metric_track(shape) ? metric_track(shape) : run_first_track(analysis->run);
    Curve none = {track_edges(track), NULL, 0};
    Summary *summary = g_new(Summary, 1);
    *summary = (Summary){.analysis = analysis,
                         .spacing = spacing_of(track),
                         .phases = find_phases(analysis),
                         .time_low = NAN,
                         .time_medium = NAN,
                         .time_high = NAN,
                         .read_share = NAN};
    summary->spikes = find_spikes(analysis->shape, &summary->routine);
    // A ratio is also missing where its divisor is zero, so the gaps are those of its counters.
    g_autofree double *counted = shape && shape->columns.has_gaps ? columns_first(&shape->columns) : NULL;
    summary->gaps = find_gaps(counted ? &(Curve){shape->edges, counted, shape->samples} : &none);
    summary->tentative = summary->phases->len > 1 && analysis->run->marks->len == 0 &&
                         summary->spacing.samples < SEGMENTS_SURE_FROM;
    summary->conclusion = conclude(analysis, summary->phases);
    summary->evidence = citations_of(analysis, summary->phases, &summary->conclusion);
    check_phases(analysis, summary->phases);
    describe_traffic(summary);
    check_sampling(analysis, &summary->spacing);
    if (!cropped)
        urge_steady(analysis);
    if (!run_is_timed(analysis->run) && !track->blind_spot &&
        !warnings_have(analysis->run->warnings, WARN_NO_TIME))
        warnings_add(analysis->warnings, WARN_NO_TIME,
                     "the log does not say how long the run took, so its counts give no rates; state it with "
                     "--interval (with perf, count duration_time too)");
    if (analysis->run->repeats && !analysis->run->repeats_are_means)
        warnings_add(analysis->warnings, WARN_PERF_REPEAT,
                     "this is a perf stat -r block: its counts are the runs' mean in most releases, but the "
                     "last run's in 6.1 and their sum in 6.3; repeat with separate invocations");
    return summary;
}

void summary_free(Summary *summary) {
    g_array_unref(summary->phases);
    g_array_unref(summary->spikes);
    g_array_unref(summary->gaps);
    g_array_unref(summary->evidence.functions);

    g_free(summary);
}

Spread metric_spread(const Metric *metric) {
    double mean = metric->mean;
    if (metric->per_run || isnan(mean))
        return (Spread){mean, mean, mean, mean, mean, mean, mean};
    return spread_of_stream(metric_stream(metric));
}

static Outline outline_of(const Metric *metric) {
    Outline outline = {.spread = {NAN, NAN, NAN, NAN, NAN, NAN, NAN}};
    if (metric->samples < 2 || metric->per_run || isnan(metric->mean))
        return outline;
    outline.spread = metric_spread(metric);
    outline.step_count = MIN(metric->samples, OUTLINE_STEPS);
    double step = (double)(metric->edges[metric->samples] - metric->edges[0]) / (double)outline.step_count;
    // A ratio of sums would show a brief burst of work as if it had filled the whole step.
    bool is_ratio =
        !metric->total_unit && metric->counters->len > 1 && !g_str_equal(metric->name, "utilisation");
    for (size_t i = 0; i < outline.step_count; i++) {
        Nanos from = metric->edges[0] + llround(step * (double)i);
        Nanos to = metric->edges[0] + llround(step * (double)(i + 1));
        double mean = is_ratio ? stream_mean(metric_stream(metric), from, to) : metric_mean(metric, from, to);
        outline.steps[i] = mean == 0 ? 0 : mean / outline.spread.max;
    }
    return outline;
}

typedef struct {
    const Metric *metric;
    Outline *outline;
} Outlining;

static void draw_outline(void *data, G_GNUC_UNUSED void *unused) {
    Outlining *task = data;
    *task->outline = outline_of(task->metric);
}

Outline *outlines_of(const GPtrArray *metrics) {
    Outline *outlines = g_new(Outline, metrics->len);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < metrics->len; i++) {
        Outlining task = {metrics->pdata[i], outlines + i};
        if (task.metric->samples < WORTH_A_THREAD)
            draw_outline(&task, NULL);
        else
            g_ptr_array_add(tasks, g_memdup2(&task, sizeof task));
    }
    parallel_each(tasks, draw_outline, NULL);
    return outlines;
}

static double lead_of(const Summary *summary) {
    return summary->analysis->primary ? metric_value(summary->analysis->primary) : 0;
}

static int compare_leads(const void *a, const void *b) {
    return compare_numbers(lead_of(*(Summary *const *)a), lead_of(*(Summary *const *)b));
}

const Summary *summary_typical(const GPtrArray *summaries) {
    g_autoptr(GPtrArray) sorted = array_slice(summaries, 0, summaries->len);
    g_ptr_array_sort(sorted, compare_leads);
    return sorted->pdata[(sorted->len - 1) / 2];
}

bool summaries_agree(const Summary *one, const Summary *other) {
    const Run *run = one->analysis->run, *next = other->analysis->run;
    g_autofree char *levels = levels_key(run->levels);
    g_autofree char *next_levels = levels_key(next->levels);
    const Verdict *verdict = &one->conclusion.verdict, *next_verdict = &other->conclusion.verdict;
    return g_str_equal(levels, next_levels) && g_strcmp0(run->command, next->command) == 0 &&
           g_str_equal(run_first_track(run)->format, run_first_track(next)->format) &&
           verdicts_agree(verdict, next_verdict) &&
           g_str_equal(verdict_basis(verdict), verdict_basis(next_verdict));
}

double event_total(Analysis *analysis, Event *event, double *mean) {
    g_autoptr(Metric) metric = metric_of_event(analysis->resolver, event);
    *mean = metric && !metric->amount ? metric->mean / event->unit.scale : NAN;
    if (!metric || !metric->amount)
        return NAN;
    // Added straight from the cells, a count stays whole.
    double total = 0;
    const GArray *parts = metric->term->parts;
    for (size_t p = 0; p < parts->len; p++) {
        const Series *series = g_array_index(parts, Part, p).series;
        for (size_t i = 0; i < series->count; i++)
            total += isnan(series->values[i]) ? 0 : series->values[i];
    }
    return total;
}
