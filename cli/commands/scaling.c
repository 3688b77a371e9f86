#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/present/findings.h"

static int run_scaling(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_IN_FULL;
    options->sweeps = true;
    g_auto(Gating) gating = {0};
    if (!gating_read(&gating, options, PERCENT_AS_FITS, error))
        return EXIT_FAULT;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_GROUPS, error);
    g_autoptr(Sweeps) sweeps =
        study ? sweeps_new(study->results, options->mapping.x, options->mapping.speedup, error) : NULL;
    if (!sweeps || !gating_check_sweeps(&gating, options, sweeps, error))
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, sweeps->warnings);
    if (options->format == FORMAT_JSON)
        return gating_present(&gating, options, json_of_sweeps(sweeps), NULL, warnings, error);
    g_autoptr(Document) document = document_new();
    lay_out_sweep_answer(document, sweeps);
    lay_out_sweeps(document, sweeps);
    return gating_present(&gating, options, NULL, document, warnings, error);
}

const Command scaling_command = {
    "scaling", "N=GROUP...",
    "A sweep of threads or another number: speed-up, bandwidth, and where it saturates",
    "  bwlens scaling 1=t1.csv 2=t2.csv 4=t4.csv 8=t8.csv --peak 46GB/s\n"
    "  bwlens scaling 't{N}-*.csv' --peak stream.log\n"
    "  bwlens scaling '{build}/t{threads}-*.csv' --pass-if 'efficiency>70%'\n"
    "  bwlens scaling 'c{clients}.txt' --value 'rate=(\\d+) ops/s' --metric rate\n",
    run_scaling};
