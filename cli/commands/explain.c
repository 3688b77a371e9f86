#include "cli/commands/commands.h"
#include "cli/present/findings.h"
#include "ingest/base/text.h"

static int run_explain(Options *options, GError **error) {
    g_ptr_array_set_size(options->plan.query.names, 0);
    if (!options_read_metric(options, options->arguments[0], error))
        return EXIT_FAULT;
    if (!options->arguments[1]) {
        (void)FAIL(error, "explain takes a metric and a log, as in: explain bandwidth run.csv");
        return EXIT_FAULT;
    }
    g_autoptr(Study) study = options_open_study(options, options->arguments + 1, VIEW_EACH, error);
    if (!study)
        return EXIT_FAULT;
    g_autoptr(Document) document = document_new();
    json_t *runs = options->format == FORMAT_JSON ? json_array() : NULL;
    FOR_EACH (Analysis, analysis, study->analyses) {
        FOR_EACH (Metric, metric, analysis->shown) {
            if (runs)
                json_array_append_new(runs, json_of_explanation(analysis, metric));
            else
                lay_out_explanation(document, analysis, metric);
        }
    }
    g_autoptr(Warnings) warnings = study_warnings(study, NULL);
    if (runs)
        return present_json(options, json_pack("{so}", "runs", runs), warnings, error);
    return present_document(options, document, warnings, error);
}

const Command explain_command = {"explain", "METRIC LOG...",
                                 "A metric's formula with this log's numbers, units, scope and assumptions",
                                 "  bwlens explain bandwidth pcm.csv\n"
                                 "  bwlens explain bus_utilisation hw-events.csv --by process\n",
                                 run_explain};
