#include "cli/present/findings.h"

#include "cli/present/verdict.h"
#include "ingest/base/stamp.h"
#include "ingest/model/wall_clock.h"

static json_t *json_of_metrics(const Analysis *analysis) {
    json_t *metrics = json_object();
    FOR_EACH (Metric, metric, analysis->shown) {
        double mean = metric->mean;
        Spread spread = metric_spread(metric);
        json_object_set_new(metrics, metric->name,
                            json_pack("{so ss so so so so so so so}", "source", json_of_source(metric),
                                      "unit", base_unit(metric->unit), "scope", json_of_text(metric->scope),
                                      "mean", json_of_number(mean), "min", json_of_number(spread.min), "p50",
                                      json_of_number(spread.p50), "p95", json_of_number(spread.p95), "max",
                                      json_of_number(spread.max), "total", json_of_number(metric->total)));
    }
    return metrics;
}

static json_t *json_of_events(Analysis *analysis) {
    json_t *events = json_object();
    FOR_EACH (Track, track, analysis->run->tracks) {
        FOR_EACH (Event, event, track->events) {
            if (event->derived || json_object_get(events, event->name))
                continue;
            double mean = NAN, total = event_total(analysis, event, &mean);
            json_object_set_new(events, event->name,
                                json_pack("{so so so sf}", "unit", json_of_text(event->unit_name), "total",
                                          json_of_number(total), "mean", json_of_number(mean), "running",
                                          event->running));
        }
    }
    return events;
}

static json_t *json_of_time(const Run *run, Nanos time) {
    return json_of_number(run_is_timed(run) ? to_seconds(time) : NAN);
}

static json_t *json_of_phases(const Summary *summary) {
    const Run *run = summary->analysis->run;
    json_t *phases = json_array();
    for (size_t i = 0; i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        json_t *means = json_object();
        FOR_EACH (Metric, metric, summary->analysis->shown)
            if (!metric->per_run && !isnan(metric->mean) && !strchr(metric->name, '@'))
                json_object_set_new(means, metric->name,
                                    json_of_number(metric_mean(metric, phase->start, phase->end)));
        json_array_append_new(
            phases, json_pack("{so so so so so ss ss so}", "name", json_of_text(phase->name), "start",
                              json_of_stamp(run, phase->start), "start_s", json_of_time(run, phase->start),
                              "end_s", json_of_time(run, phase->end), "mean", json_of_number(phase->mean),
                              "verdict", verdict_name(phase->verdict.kind), "bottleneck",
                              bottleneck_name(phase->verdict.bottleneck), "metrics", means));
    }
    return phases;
}

static json_t *json_of_episodes(const GArray *episodes) {
    json_t *list = json_array();
    for (size_t i = 0; i < episodes->len; i++) {
        const Episode *episode = &g_array_index(episodes, Episode, i);
        json_t *entry =
            json_pack("{sf sf}", "start_s", to_seconds(episode->start), "end_s", to_seconds(episode->end));
        if (!isnan(episode->extreme))
            json_object_update_new(entry, json_pack("{so so}", "value", json_of_number(episode->extreme),
                                                    "usual", json_of_number(episode->usual)));
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *json_of_balance(const Balance *balance) {
    if (!balance->busiest)
        return json_null();
    return json_pack("{so so so sb}", "busiest", json_of_text(balance->busiest), "share",
                     json_of_number(balance->share), "over_mean", json_of_number(balance->over_mean),
                     "uneven", balance->uneven);
}

static json_t *json_of_traffic(const Summary *summary) {
    return json_pack("{so s{so so so} so so}", "read_share", json_of_number(summary->read_share), "time_at",
                     "low", json_of_number(summary->time_low), "medium", json_of_number(summary->time_medium),
                     "high", json_of_number(summary->time_high), "sockets",
                     json_of_balance(&summary->sockets), "channels", json_of_balance(&summary->channels));
}

static json_t *json_of_count(double count) {
    return fabs(count) < MAX_RUNS ? json_integer((json_int_t)count) : json_null();
}

static json_t *json_of_recorded(const Facts *facts) {
    return json_pack("{so so so so so}", "recording", json_of_text(facts_text(facts, FACT_RECORDING)),
                     "round", json_of_count(facts_number(facts, FACT_ROUND)), "order",
                     json_of_count(facts_number(facts, FACT_ORDER)), "status",
                     json_of_count(facts_number(facts, FACT_STATUS)), "cpu",
                     json_of_text(facts_text(facts, FACT_CPU)));
}

json_t *json_of_summary(const Summary *summary, bool events, const Warnings *shared) {
    Analysis *analysis = summary->analysis;
    const Run *run = analysis->run;
    json_t *sources = json_of_sources(run);
    json_t *result = json_pack(
        "{so so so so so sI s{so so so} so so so}", "name", json_of_text(run->name), "label",
        json_of_text(run->label), "start", json_of_stamp(run, 0), "from_s", json_of_time(run, run_begin(run)),
        "duration_s", json_of_number(run_seconds(run)), "samples", (json_int_t)summary->spacing.samples,
        "interval_s", "min", json_of_number(summary->spacing.min), "p50",
        json_of_number(summary->spacing.p50), "max", json_of_number(summary->spacing.max), "sources", sources,
        "peak", json_of_peak(&analysis->peak), "metrics", json_of_metrics(analysis));
    if (run->levels->list->len)
        json_object_set_new(result, "levels", json_of_levels(run->levels));
    if (facts_text(run->facts, FACT_RECORDING))
        json_object_set_new(result, "recorded", json_of_recorded(run->facts));
    if (events)
        json_object_set_new(result, "events", json_of_events(analysis));
    g_autoptr(Warnings) warnings = warnings_new();
    warnings_copy(warnings, shared);
    warnings_copy(warnings, analysis->warnings);
    json_object_update_new(result,
                           json_pack("{so so so so so so}", "verdict", json_of_conclusion(summary), "phases",
                                     json_of_phases(summary), "spikes", json_of_episodes(summary->spikes),
                                     "gaps", json_of_episodes(summary->gaps), "traffic",
                                     json_of_traffic(summary), "warnings", json_of_warnings(warnings)));
    return result;
}
