#include "stats/experiment/row.h"

#include "ingest/base/text.h"
#include "ingest/model/loss.h"
#include "stats/run/counter_checks.h"
#include "stats/time/phases.h"
#include "stats/verdict/conclusion.h"

const Measure *row_measure(const Row *row, const char *name) {
    return g_hash_table_lookup(row->by_name, name);
}

static size_t channels_behind(const Metric *metric) {
    const Term *counter = metric->counters->len ? metric->counters->pdata[0] : NULL;
    return counter && counter->dimension.bytes ? (size_t)__builtin_popcountll(channels_named(counter)) : 0;
}

// NULL for NULL.
static Measure *add_measure(Row *row, const Metric *metric) {
    Measure *measure = metric ? g_hash_table_lookup(row->by_name, metric->name) : NULL;
    if (measure || !metric)
        return measure;
    measure = g_new(Measure, 1);
    *measure = (Measure){text_intern(metric->name),
                         text_intern(metric->label),
                         text_intern(metric_value_unit(metric)),
                         text_intern(metric->scope),
                         text_intern(query_label(row->analysis->query, metric->name)),
                         metric_value(metric),
                         channels_behind(metric),
                         .amount = metric->amount,
                         .per_run = metric->per_run,
                         .is_value = metric->term->kind == TERM_VALUE};
    g_ptr_array_add(row->measures, measure);
    g_hash_table_insert(row->by_name, (char *)measure->name, measure);
    return measure;
}

// A metric may be asked for in another spelling than its own.
static void add_by_name(Row *row, const char *name) {
    Measure *measure = add_measure(row, analysis_metric(row->analysis, name));
    if (measure)
        g_hash_table_insert(row->by_name, (char *)text_intern(name), measure);
}

static void measure(Row *row) {
    static const char *const always[] = {"duration", "bandwidth", "bandwidth.read", "utilisation",
                                         "bus_utilisation"};
    Analysis *analysis = row->analysis;
    FOR_EACH (Metric, metric, analysis->shown)
        add_measure(row, metric)->shown = true;
    FOR_EACH (Metric, metric, analysis->used)
        add_measure(row, metric)->used = true;
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
        add_measure(row, analysis_metric(analysis, always[i]));
    FOR_EACH (char, name, analysis->query->names)
        add_by_name(row, name);
    // A formula may use a value that is not shown, and its unit is checked too.
    FOR_EACH (Value, value, analysis->run->values)
        add_measure(row, analysis_metric(analysis, value->name));
    if (analysis->query->extra)
        FOR_EACH (char, name, analysis->query->extra)
            add_by_name(row, name);
    if (analysis->query->along)
        add_by_name(row, analysis->query->along);
    row->primary = analysis->primary ? add_measure(row, analysis->primary)->name : NULL;
    row->shape = analysis->shape ? add_measure(row, analysis->shape)->name : NULL;
}

Row *row_new(Analysis *analysis) {
    const Run *run = analysis->run;
    const char *path = run_first_track(run)->path;
    Row *row = g_new(Row, 1);
    *row = (Row){
        .name = g_strdup(run->name),
        .command = g_strdup(run->command),
        .file = g_strdup_printf("%s#%zu", strrchr(path, '/') ? strrchr(path, '/') + 1 : path, run->number),
        .levels = levels_ref(run->levels),
        .facts = g_ptr_array_ref(run->facts),
        .argument = run->argument,
        .batch = run->batch,
        .measures = g_ptr_array_new_with_free_func(g_free),
        .by_name = g_hash_table_new(g_str_hash, g_str_equal),
        .seconds = run_seconds(run),
        .start = run->zone ? to_seconds(run->start + run_begin(run)) : NAN,
        .cropped = run->cropped,
        .cut_short = run->cut_short,
        .partial = run_incompleteness(run) != NULL,
        .too_brief = facts_text(run->facts, FACT_TOO_BRIEF) != NULL,
        .repeats = run->repeats,
        .repeats_are_means = run->repeats_are_means,
        .elapsed_error = run->elapsed_error,
        .events = track_events_hash(run_first_track(run)),
        .peak = analysis->peak,
        .verdict = {.kind = VERDICT_UNKNOWN, .ground = BY_NOTHING},
        .warnings = g_ptr_array_ref(analysis->warnings),
        .analysis = analysis};
    measure(row);
    return row;
}

void row_judge(Row *row) {
    Analysis *analysis = row->analysis;
    Phase whole = phase_between(analysis, run_begin(analysis->run), run_end(analysis->run));
    g_autoptr(GArray) phases = readings_are_empty(&whole.readings)
                                   ? g_array_append_val(g_array_new(false, false, sizeof(Phase)), whole)
                                   : find_phases(analysis);
    row->verdict = conclude(row->analysis, phases).verdict;
    check_phases(row->analysis, phases);
}

void row_detach(Row *row) {
    Curve curve = row->shape ? row_curve(row, row->shape) : (Curve){0};
    if (curve.count)
        row->curve = (Curve){g_memdup2(curve.edges, (curve.count + 1) * sizeof(Nanos)),
                             g_memdup2(curve.values, curve.count * sizeof(double)), curve.count};
    row->analysis = NULL;
}

void row_drop_curve(Row *row) {
    g_free((Nanos *)row->curve.edges);
    g_free((double *)row->curve.values);
    row->curve = (Curve){0};
}

Curve row_curve(const Row *row, const char *name) {
    if (!row->analysis)
        return g_strcmp0(name, row->shape) == 0 ? row->curve : (Curve){0};
    const Metric *metric = analysis_metric(row->analysis, name);
    return metric && metric->timed ? *metric_curve(metric) : (Curve){0};
}

void row_free(Row *row) {
    row_drop_curve(row);
    levels_unref(row->levels);
    g_ptr_array_unref(row->facts);
    g_ptr_array_unref(row->warnings);
    g_hash_table_unref(row->by_name);
    g_ptr_array_unref(row->measures);
    g_free(row->command);
    g_free(row->file);
    g_free(row->name);
    g_free(row);
}

const Measure *rows_measure(const GPtrArray *rows, const char *name) {
    FOR_EACH (Row, row, rows)
        if (row_measure(row, name))
            return row_measure(row, name);
    return NULL;
}
