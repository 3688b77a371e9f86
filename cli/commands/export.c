#include "cli/commands/commands.h"

#include "cli/commands/output.h"
#include "cli/present/export/forms.h"
#include "ingest/formats/native/write.h"

static void write_native(FILE *out, void *data) {
    native_write(out, ((Group *)((Study *)data)->loaded->groups->pdata[0])->runs);
}

static void write_as_tidy(FILE *out, void *data) {
    Study *study = data;
    write_tidy(out, study->analyses, study->options->flags.events);
}

static void write_as_trace(FILE *out, void *data) {
    Study *study = data;
    write_trace(out, study_summaries(study), study->options->flags.events);
}

static bool check_form(Study *study, Writer writer, GError **error) {
    FOR_EACH (Analysis, analysis, study->analyses) {
        if (writer == write_as_trace && !run_is_timed(analysis->run))
            return FAIL(error,
                        "%s: totals without a time have no place on a trace; give their length with "
                        "--interval, or export as csv",
                        analysis->run->name);
        if (writer == write_as_tidy && analysis->shown->len == 0 && !study->options->flags.events)
            warnings_add(analysis->warnings, WARN_MISSING_METRIC,
                         "the log gives no metric, so it has no rows; --events adds its raw events");
        // The log then carries the peak, so that utilisation survives too.
        analysis->run->peak = analysis->peak.rate;
        analysis->run->peak_theoretical = analysis->peak.theoretical;
    }
    return true;
}

static int run_export(Options *options, GError **error) {
    static const Writer writers[] = {write_native, write_as_tidy, write_as_trace};
    int form = options_pick("--as", options->flags.form ? options->flags.form : "", "native|csv|trace",
                            options->flags.form ? error : NULL);
    if (!options->flags.form)
        (void)FAIL(error, "export needs a form; add --as native, csv or trace");
    if (form < 0)
        return EXIT_FAULT;
    options->load.read.projection.everything = writers[form] == write_native;
    options->query.judges = writers[form] == write_as_trace;
    g_autoptr(Study) study = study_open(options, options->arguments, true, error);
    if (!study || !check_form(study, writers[form], error) ||
        !output_write(study, writers[form], study, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, NULL);
    warnings_print(warnings);
    return EXIT_DONE;
}

const Command export_command = {
    "export",
    "LOG... --as FORM",
    "Logs as a native log, tidy CSV or a Perfetto trace, after any crop, rebin or merge",
    "  bwlens export perf.csv+pcm.csv --as native -o both.csv\n"
    "  bwlens export 'fleet/*.csv' --as csv --bin 1s --by socket -o tidy.csv\n"
    "  bwlens export run.csv --as trace -o run.json\n",
    TAKES_EVENTS | TAKES_OUTPUT | TAKES_FORM,
    run_export};
