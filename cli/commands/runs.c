#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/present/findings.h"
#include "cli/present/verdict.h"

static int run_runs(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_NAMED;
    g_auto(Gating) gating = {0};
    if (!gating_read(&gating, options, PERCENT_IS_LIMIT, error))
        return EXIT_FAULT;
    g_autoptr(Study) study = options_open_study(options, options->arguments, VIEW_REPEATS, error);
    Cell *cell = study ? study_only_cell(study, error) : NULL;
    g_autoptr(Pivot) pivot = cell ? pivot_of_cells(study->results, error) : NULL;
    if (!pivot || !gating_check_cells(&gating, options, pivot, error))
        return EXIT_FAULT;
    // The answer itself names the odd runs and the modes, which the pivot would warn of.
    g_autoptr(Warnings) warnings = study_warnings(study, cell->warnings);
    if (options->format == FORMAT_JSON) {
        if (study->analyses->len < 3)
            warnings_add(
                warnings, WARN_TOO_FEW_RUNS,
                "it takes at least 3 runs to find an odd one, and 2 for an interval; collect five or more");
        return gating_present(&gating, options, json_of_runs(cell), NULL, warnings, error);
    }
    g_autoptr(Document) document = document_new();
    lay_out_runs_answer(document, cell, options->plan.query.median);
    lay_out_consensus(document, cell);
    lay_out_runs(document, cell, options->plan.query.median);
    return gating_present(&gating, options, NULL, document, warnings, error);
}

const Command runs_command = {
    "runs", "LOG...", "Repeated runs: the dependable figure, and which run is odd, where and by how much",
    "  bwlens runs logs/\n"
    "  bwlens runs 'run*.csv' --steady --drop-odd --format latex\n"
    "  bwlens runs appended.txt --metric duration --fail-on-odd\n",
    run_runs};
