#include "cli/commands/commands.h"
#include "cli/commands/output.h"
#include "cli/present/export/forms.h"
#include "ingest/formats/native/native.h"

typedef enum { FORM_NATIVE, FORM_TIDY, FORM_TRACE } Form;

typedef struct {
    Study *study;
    Form form;
    bool events;
} Export;

static void write_export(FILE *out, void *data) {
    const Export *export = data;
    g_autoptr(GPtrArray) runs = g_ptr_array_new();
    FOR_EACH (Analysis, analysis, export->study->analyses)
        g_ptr_array_add(runs, analysis->run);
    if (export->form == FORM_NATIVE)
        native_write(out, runs);
    else if (export->form == FORM_TIDY)
        write_tidy(out, export->study->analyses, export->events);
    else
        write_trace(out, study_summaries(export->study), export->events);
}

static bool check_form(const Export *export, GError **error) {
    FOR_EACH (Analysis, analysis, export->study->analyses) {
        if (export->form == FORM_TRACE && !run_is_timed(analysis->run))
            return FAIL(error,
                        "%s: totals without a time have no place on a trace; give their length with "
                        "--interval, or export as csv",
                        analysis->run->name);
        if (export->form == FORM_TIDY && analysis->shown->len == 0 && !export->events)
            warnings_add(
                analysis->warnings, WARN_MISSING_METRIC,
                "the log gives no metric, so the export has no rows for it; --events adds its raw events");
        // The log then carries the peak, so that utilisation survives too.
        analysis->run->peak = analysis->peak.rate;
        analysis->run->peak_theoretical = analysis->peak.theoretical;
    }
    return true;
}

static int run_export(Options *options, GError **error) {
    int form = options_pick("--as", options->flags.form ? options->flags.form : "", "native|csv|trace",
                            options->flags.form ? error : NULL);
    if (!options->flags.form)
        (void)FAIL(error, "export needs a form; add --as native, csv or trace");
    if (form < 0)
        return EXIT_FAULT;
    options->plan.load.read.projection.everything = form == FORM_NATIVE;
    options->plan.window.rows_by_marks = form == FORM_TIDY && options->plan.window.by_marks;
    options->plan.query.verdicts = form == FORM_TRACE ? VERDICTS_IN_FULL : VERDICTS_NONE;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_EACH, error);
    Export export = {study, (Form)form, options->flags.events};
    if (!study || !check_form(&export, error) ||
        !output_write(options, options->flags.output, write_export, &export, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, NULL);
    if (form == FORM_NATIVE && options->flags.metrics)
        warnings_add(warnings, WARN_UNUSED_FLAG,
                     "a native log holds every counter and no formula, so --metric changes nothing; give it "
                     "when you read the log, or use --as csv");
    warnings_print(warnings);
    return EXIT_DONE;
}

const Command export_command = {
    "export", "LOG... --as FORM",
    "Logs as a native log, tidy CSV or a Perfetto trace, after any crop, rebin or merge",
    "  bwlens export perf.csv+pcm.csv --as native -o both.csv\n"
    "  bwlens export 'fleet/*.csv' --as csv --bin 1s --by socket -o tidy.csv\n"
    "  bwlens export run.csv --as trace -o run.json\n",
    run_export};
