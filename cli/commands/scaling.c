#include "cli/commands/commands.h"
#include "cli/present/sweep.h"

static int run_scaling(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_IN_FULL;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_GROUPS, error);
    g_autoptr(Sweep) sweep =
        study ? sweep_new(study->results, options->mapping.x, options->mapping.speedup, error) : NULL;
    if (!sweep)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, sweep->warnings);
    if (options->format == FORMAT_JSON) {
        present_json(json_of_sweep(sweep), warnings);
        return EXIT_DONE;
    }
    g_autoptr(Document) document = document_new();
    lay_out_sweep_answer(document, sweep);
    lay_out_sweep(document, sweep);
    return present_document(options, document, warnings, error) ? EXIT_DONE : EXIT_FAULT;
}

const Command scaling_command = {
    "scaling",
    "N=GROUP...",
    "A sweep of threads or another number: speed-up, bandwidth, and where it saturates",
    "  bwlens scaling 1=t1.csv 2=t2.csv 4=t4.csv 8=t8.csv --peak 46GB/s\n"
    "  bwlens scaling 't{N}-*.csv' --peak stream.log\n"
    "  bwlens scaling 'c{clients}.txt' --value 'rate=(\\d+) ops/s' --metric rate\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_X | TAKES_SPEEDUP | TAKES_PAIRS,
    run_scaling};
