// Counter tracks and phases as Trace Event JSON.
#include "cli/present/export/forms.h"
#include "cli/present/json.h"
#include "ingest/base/quantity.h"

// Takes `event`. Events are written one by one, since a long log has millions.
static void write_trace_event(FILE *out, json_t *event, bool first) {
    fputs(first ? "\n" : ",\n", out);
    json_dumpf(event, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(event);
}

static double microseconds(Nanos time) {
    return (double)time / 1e3;
}

// A counter holds its value until the next event and cannot be missing, so a second track marks the gaps.
static void write_counter_track(FILE *out, const Analysis *analysis, const Metric *metric,
                                const void *index) {
    size_t run = *(const size_t *)index;
    const Curve *curve = metric_curve(metric);
    g_autofree char *name = g_str_equal(base_unit(metric->unit), "1")
                                ? g_strdup(metric->name)
                                : g_strdup_printf("%s [%s]", metric->name, metric->unit);
    g_autofree char *gap = g_strconcat(metric->name, " not measured", NULL);
    for (size_t i = 0; run_is_timed(analysis->run) && i <= curve->count && !ferror(out); i++) {
        double value = i < curve->count ? curve->values[i] : 0, time = microseconds(curve->edges[i]);
        write_trace_event(out,
                          json_pack("{ss so sI sf s{sf}}", "ph", "C", "name", json_of_text(name), "pid",
                                    (json_int_t)run + 1, "ts", time, "args", "value",
                                    isfinite(value) ? value : 0),
                          false);
        if (isnan(value) && metric == analysis->shape)
            write_trace_event(out,
                              json_pack("{ss so sI si sf sf}", "ph", "X", "name", json_of_text(gap), "pid",
                                        (json_int_t)run + 1, "tid", 2, "ts", time, "dur",
                                        microseconds(curve->edges[i + 1] - curve->edges[i])),
                              false);
    }
}

static void write_phase_track(FILE *out, const Summary *summary, size_t run) {
    json_int_t pid = (json_int_t)run + 1;
    write_trace_event(out,
                      json_pack("{ss ss sI s{so}}", "ph", "M", "name", "process_name", "pid", pid, "args",
                                "name", json_of_text(run_title(summary->analysis->run))),
                      run == 0);
    for (int thread = 1; thread <= 2; thread++)
        write_trace_event(out,
                          json_pack("{ss ss sI si s{ss}}", "ph", "M", "name", "thread_name", "pid", pid,
                                    "tid", thread, "args", "name", thread == 1 ? "phases" : "gaps"),
                          false);
    for (size_t i = 0; i < summary->phases->len; i++) {
        const Phase *phase = &g_array_index(summary->phases, Phase, i);
        write_trace_event(
            out,
            json_pack(
                "{ss so sI si sf sf s{ss so}}", "ph", "X", "name",
                json_of_text(phase->name
                                 ? phase->name
                                 : phrase("phase %zu: %s", i + 1, verdict_name(phase->verdict.kind)).text),
                "pid", pid, "tid", 1, "ts", microseconds(phase->start), "dur",
                microseconds(phase->end - phase->start), "args", "verdict", verdict_name(phase->verdict.kind),
                "mean", json_of_number(phase->mean)),
            false);
    }
}

void write_trace(FILE *out, const GPtrArray *summaries, bool events) {
    fputs("{\"displayTimeUnit\":\"ms\",\"traceEvents\":[", out);
    for (size_t run = 0; run < summaries->len; run++)
        write_phase_track(out, summaries->pdata[run], run);
    for (size_t run = 0; run < summaries->len; run++)
        visit_metrics(out, ((Summary *)summaries->pdata[run])->analysis, events, write_counter_track, &run);
    fputs("\n]}\n", out);
}
