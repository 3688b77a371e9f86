#include "cli/present/json.h"

#include "ingest/base/text.h"
#include "ingest/model/wall_clock.h"

json_t *json_of_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_of_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *json_of_range(double low, double high) {
    return isfinite(low) && isfinite(high) ? json_pack("[ff]", low, high) : json_null();
}

json_t *json_of_sentences(const GPtrArray *sentences) {
    json_t *list = json_array();
    FOR_EACH (char, sentence, sentences)
        json_array_append_new(list, json_of_text(sentence));
    return list;
}

json_t *json_of_warnings(const Warnings *warnings) {
    json_t *list = json_array();
    FOR_EACH (Warning, warning, warnings) {
        g_autoptr(GPtrArray) messages = warning_messages(warning);
        FOR_EACH (char, message, messages)
            json_array_append_new(
                list, json_pack("{ss so}", "code", warning->code, "message", json_of_text(message)));
    }
    return list;
}

const char *base_unit(const char *unit) {
    return g_str_equal(unit, "%") ? "1" : unit;
}

json_t *json_of_levels(const Levels *levels) {
    json_t *object = json_object();
    FOR_EACH (FactorLevel, entry, levels->list)
        json_object_set_new(object, entry->factor, json_of_text(entry->level));
    return object;
}

json_t *json_of_aggregate(const Aggregate *aggregate) {
    const Estimate *estimate = &aggregate->estimate;
    return json_pack("{ss so sI so so so so so}", "unit", base_unit(aggregate->unit), "scope",
                     json_of_text(aggregate->scope), "n", (json_int_t)estimate->n, "mean",
                     json_of_number(estimate->mean), "sd", json_of_number(estimate->sd), "median",
                     json_of_number(estimate->median), "ci95", json_of_range(estimate->low, estimate->high),
                     "quartiles", json_of_range(estimate->quartiles[0], estimate->quartiles[1]));
}

json_t *json_of_aggregates(const Cell *cell) {
    json_t *metrics = json_object();
    FOR_EACH (Aggregate, aggregate, cell->aggregates)
        json_object_set_new(metrics, aggregate->name, json_of_aggregate(aggregate));
    return metrics;
}

json_t *json_of_stamp(const Run *run, Nanos time) {
    Phrase stamp = run_stamp(run, time);
    return json_of_text(*stamp.text ? stamp.text : NULL);
}

json_t *json_of_source(const Metric *metric) {
    return json_of_text(metric_track(metric) ? metric_track(metric)->path : NULL);
}

json_t *json_of_sources(const Run *run) {
    json_t *sources = json_array();
    g_autoptr(GPtrArray) tracks = run_sources(run);
    FOR_EACH (Track, track, tracks)
        json_array_append_new(sources,
                              json_pack("{so ss so so}", "path", json_of_text(track->path), "format",
                                        track->format, "start", json_of_stamp(run, track_edges(track)[0]),
                                        "from_s", json_of_number(to_seconds(track_edges(track)[0]))));
    return sources;
}

json_t *json_of_peak(const Peak *peak) {
    if (isnan(peak->rate))
        return json_null();
    return json_pack("{sf sb so}", "value", peak->rate, "theoretical", peak->theoretical, "source",
                     json_of_text(peak->source));
}

void json_add_shortfall(json_t *object, const Shortfall *shortfall) {
    static const char *const keys[LOSS_KINDS] = {"failed_runs", "missing_runs", "partial_runs"};
    for (LossKind kind = 0; kind < LOSS_KINDS; kind++)
        json_object_set_new(object, keys[kind], json_integer((json_int_t)shortfall->runs[kind]));
}
