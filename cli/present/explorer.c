#include "cli/present/explorer.h"

#include "cli/present/json.h"
#include "plot/charts/over_time.h"

#include <stdlib.h>

#define MOST_RUNS 12
// Steps in all lines together; it keeps the page to a few megabytes.
#define MOST_STEPS 120000

// Where samples must be joined, each step keeps their lowest and highest beside the mean.
static json_t *json_of_line(const char *name, const Curve *curve, double divisor, size_t most) {
    json_t *edges = json_array(), *means = json_array(), *lows = json_array(), *highs = json_array();
    size_t stride = (curve->count + most - 1) / most;
    json_array_append_new(edges, json_real(to_seconds(curve->edges[0])));
    for (size_t first = 0; first < curve->count; first += stride) {
        size_t end = MIN(first + stride, curve->count);
        double low = NAN, high = NAN;
        for (size_t i = first; i < end; i++) {
            low = fmin(low, curve->values[i]);
            high = fmax(high, curve->values[i]);
        }
        json_array_append_new(edges, json_real(to_seconds(curve->edges[end])));
        json_array_append_new(
            means, json_of_number(curve_mean(curve, curve->edges[first], curve->edges[end], NULL) / divisor));
        if (stride == 1)
            continue;
        json_array_append_new(lows, json_of_number(low / divisor));
        json_array_append_new(highs, json_of_number(high / divisor));
    }
    return json_pack("{so sI so so so so}", "name", json_of_text(name), "joined", (json_int_t)stride, "edges",
                     edges, "means", means, "lows", lows, "highs", highs);
}

static json_t *json_of_panel(const GPtrArray *analyses, const Metric *model, size_t most) {
    Prefix prefix = quantity_prefix(model->mean, model->unit);
    json_t *lines = json_array();
    for (size_t i = 0; i < MIN(analyses->len, MOST_RUNS); i++) {
        Analysis *analysis = analyses->pdata[i];
        const Metric *metric = analysis_metric(analysis, model->name);
        if (metric && metric->timed)
            json_array_append_new(lines,
                                  json_of_line(analyses->len > 1 ? run_title(analysis->run) : metric->name,
                                               &metric->curve, prefix.divisor, most));
    }
    return json_pack("{so ss so}", "title", json_of_text(model->label), "unit", prefix.unit.text, "lines",
                     lines);
}

char *explorer_markup(const GPtrArray *analyses) {
    g_autoptr(GPtrArray) metrics = timeline_metrics(analyses->pdata[0]);
    const Metric *first = metrics->len ? metrics->pdata[0] : NULL;
    if (!first || !first->timed || first->curve.count < 2)
        return NULL;
    if (metrics->len > 6)
        g_ptr_array_set_size(metrics, 6);
    json_t *panels = json_array();
    FOR_EACH (Metric, metric, metrics)
        json_array_append_new(
            panels,
            json_of_panel(analyses, metric, MOST_STEPS / metrics->len / MIN(analyses->len, MOST_RUNS)));
    g_autofree char *data = json_dumps(panels, JSON_COMPACT | JSON_REAL_PRECISION(9));
    json_decref(panels);
    // No '<' may stand in a script element; in JSON it can only be within a string, where this escape serves.
    g_auto(GStrv) pieces = g_strsplit(data, "<", -1);
    g_autofree char *safe = g_strjoinv("\\u003c", pieces);
    return g_strdup_printf(
        "<section id=\"explorer\" hidden><h2>Timeline</h2><p>Hover for values, and drag to zoom.%s <button "
        "type=\"button\" id=\"reset\" disabled>Show all</button></p>"
        "<p id=\"key\"></p><div id=\"panels\"></div><p id=\"readout\" aria-live=\"polite\"></p><script "
        "type=\"application/json\" id=\"curves\">%s</script></section>",
        analyses->len > MOST_RUNS ? " Only the first " G_STRINGIFY(MOST_RUNS) " runs are shown." : "", safe);
}
