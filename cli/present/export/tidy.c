// A row per metric and sample, for data frames.
#include "cli/present/export/forms.h"
#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "ingest/base/number.h"
#include "ingest/base/stamp.h"
#include "ingest/base/text.h"
#include "ingest/model/splice.h"
#include "ingest/model/wall_clock.h"

#define HEADING "run,start_s,end_s,wall_clock,metric,scope,unit,value"

// The columns that follow those of the heading.
typedef struct {
    Levels *factors;
    GArray *spans; // of the run being written
} Extras;

// An amount is given per sample, so that its rows add up to its total.
static double tidy_value(const Metric *metric, size_t sample) {
    return metric_curve(metric)->values[sample] *
           (metric->amount ? to_seconds(metric->edges[sample + 1] - metric->edges[sample]) : 1);
}

// The phase that holds the middle of the time. `next` moves on as the rows do.
static const char *phase_at(const GArray *spans, size_t *next, const Nanos *edges) {
    Nanos middle = edges[0] + (edges[1] - edges[0]) / 2;
    while (*next < spans->len && g_array_index(spans, Span, *next).end <= middle)
        (*next)++;
    return *next < spans->len && g_array_index(spans, Span, *next).start <= middle
               ? g_array_index(spans, Span, *next).name
               : NULL;
}

static void write_time(FILE *out, const Run *run, const Nanos *edges, bool timed) {
    fprintf(out, ",%s,%s,", number_exact(timed ? to_seconds(edges[0]) : NAN).text,
            number_exact(timed ? to_seconds(edges[1]) : NAN).text);
    Nanos start = 0;
    if (!run_wall_time(run, edges[0], &start))
        return;
    // One zone and one width, so that every tool infers a timestamp.
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    if (start >= DATED_FROM)
        fprintf(out, "%.11s%sZ", stamp_iso(start, utc).text, stamp_time_of_day(start, utc, 6).text);
}

static void write_tidy_rows(FILE *out, const Analysis *analysis, const Metric *metric, const void *data) {
    const Extras *extras = data;
    const Run *run = analysis->run;
    const char *scope = NULL;
    g_autofree char *name = metric->term->kind == TERM_METRIC ? metric_name_split(metric->name, &scope)
                                                              : g_strdup(metric->term->name);
    // One number for the run is one row that spans it.
    bool once = metric->term->per_run;
    for (size_t i = 0, next = 0; i < (once ? 1 : metric->samples) && !ferror(out); i++) {
        const Nanos *edges = once ? (Nanos[]){run_begin(run), run_end(run)} : metric->edges + i;
        if (isnan(metric_curve(metric)->values[i]))
            continue;
        csv_write_text(out, run->name);
        write_time(out, run, edges, metric->timed);
        fputc(',', out);
        csv_write_text(out, name);
        fputc(',', out);
        csv_write_text(out, metric->scope);
        fputc(',', out);
        csv_write_text(out, base_unit(metric_value_unit(metric)));
        fprintf(out, ",%s", number_exact(tidy_value(metric, i)).text);
        FOR_EACH (FactorLevel, entry, extras->factors->list) {
            const char *level = levels_get(run->levels, entry->factor);
            if (!level && !once && g_str_equal(entry->factor, FACTOR_PHASE))
                level = phase_at(extras->spans, &next, edges);
            fputc(',', out);
            csv_write_text(out, level ? level : "");
        }
        fputc('\n', out);
    }
}

// Values are part of a run, whichever metrics are chosen.
static void write_values(FILE *out, Analysis *analysis, const Extras *extras) {
    FOR_EACH (Value, value, analysis->run->values) {
        Metric *metric = analysis_metric(analysis, value->name);
        if (metric && !g_ptr_array_find(analysis->shown, metric, NULL))
            write_tidy_rows(out, analysis, metric, extras);
    }
}

void write_tidy(FILE *out, const GPtrArray *analyses, bool events) {
    g_autoptr(Levels) factors = levels_new();
    FOR_EACH (Analysis, analysis, analyses)
        levels_fill(factors, analysis->run->levels);
    // A log of format 1 keeps the columns that it had, whatever marks it has.
    FOR_EACH (Analysis, analysis, analyses)
        if (analysis->run->marks->len && (factors->list->len || run_ends_phases(analysis->run)))
            levels_set(factors, FACTOR_PHASE, "");
    fputs(HEADING, out);
    FOR_EACH (FactorLevel, entry, factors->list) {
        g_autofree char *taken = g_strdelimit(g_strdup(HEADING), ",", '|');
        g_autofree char *name =
            g_strconcat(text_is_one_of(entry->factor, taken) ? "factor." : "", entry->factor, NULL);
        fputc(',', out);
        csv_write_text(out, name);
    }
    fputc('\n', out);
    FOR_EACH (Analysis, analysis, analyses) {
        g_autoptr(GArray) spans = run_spans(analysis->run);
        Extras extras = {factors, spans};
        visit_metrics(out, analysis, events, write_tidy_rows, &extras);
        write_values(out, analysis, &extras);
    }
}
