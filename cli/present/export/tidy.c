// A row per metric and sample, for data frames.
#include "cli/present/export/forms.h"
#include "cli/present/json.h"
#include "cli/present/render/document.h"
#include "ingest/base/number.h"
#include "ingest/base/stamp.h"

// An amount is given per sample, so that its rows add up to its total.
static double tidy_value(const Metric *metric, size_t sample) {
    return metric->curve.values[sample] *
           (metric->amount ? to_seconds(metric->curve.edges[sample + 1] - metric->curve.edges[sample]) : 1);
}

static void write_tidy_rows(FILE *out, const Analysis *analysis, const Metric *metric,
                            G_GNUC_UNUSED const void *data) {
    const Run *run = analysis->run;
    const char *scope = NULL;
    g_autofree char *name = metric->term->kind == TERM_METRIC ? metric_name_split(metric->name, &scope)
                                                              : g_strdup(metric->term->name);
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    for (size_t i = 0; i < metric->curve.count && !ferror(out); i++) {
        const Nanos *edges = metric->curve.edges + i;
        if (isnan(metric->curve.values[i]))
            continue;
        csv_write_text(out, run->name);
        fprintf(out, ",%s,%s,", number_exact(metric->timed ? to_seconds(edges[0]) : NAN).text,
                number_exact(metric->timed ? to_seconds(edges[1]) : NAN).text);
        // One zone and one width, so that every tool infers a timestamp.
        if (run->zone)
            fprintf(out, "%.11s%sZ", stamp_iso(run->start + edges[0], utc).text,
                    stamp_time_of_day(run->start + edges[0], utc, 6).text);
        fputc(',', out);
        csv_write_text(out, name);
        fputc(',', out);
        csv_write_text(out, metric->scope);
        fprintf(out, ",%s,%s\n", base_unit(metric_value_unit(metric)),
                number_exact(tidy_value(metric, i)).text);
    }
}

void write_tidy(FILE *out, const GPtrArray *analyses, bool events) {
    fputs("run,start_s,end_s,wall_clock,metric,scope,unit,value\n", out);
    FOR_EACH (Analysis, analysis, analyses)
        visit_metrics(out, analysis, events, write_tidy_rows, NULL);
}
