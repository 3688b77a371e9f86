#include "cli/present/runs.h"
#include "cli/commands/commands.h"
#include "cli/commands/gates.h"
#include "cli/present/consensus.h"

static int run_runs(Options *options, GError **error) {
    options->plan.query.verdicts = VERDICTS_NAMED;
    g_autoptr(GArray) gates = gates_read(options, false, error);
    g_autoptr(Study) study =
        gates ? options_open_study(options, options->arguments, VIEW_REPEATS, error) : NULL;
    Cell *cell = study ? study_only_cell(study, error) : NULL;
    g_autoptr(GArray) checks = cell ? gates_on_cells(gates, study->results, NULL, error) : NULL;
    if (!checks)
        return EXIT_FAULT;
    g_autoptr(Warnings) warnings = study_warnings(study, cell->warnings);
    gates_warn(checks, warnings);
    if (options->format == FORMAT_JSON) {
        if (study->analyses->len < 3)
            warnings_add(
                warnings, WARN_TOO_FEW_RUNS,
                "it takes at least 3 runs to find an odd one, and 2 for an interval; collect five or more");
        present_json(gates_add_json(json_of_runs(cell), options, checks, study->results->cells), warnings);
    } else {
        g_autoptr(Document) document = document_new();
        lay_out_runs_answer(document, cell);
        lay_out_consensus(document, cell);
        lay_out_runs(document, cell);
        if (!present_document(options, document, warnings, error))
            return EXIT_FAULT;
    }
    return gates_status(options, checks, study->results->cells, error);
}

const Command runs_command = {
    "runs",
    "LOG...",
    "Repeated runs: the dependable figure, and which run is odd, where and by how much",
    "  bwlens runs logs/\n"
    "  bwlens runs 'run*.csv' --steady --drop-odd --format latex\n"
    "  bwlens runs appended.txt --metric duration --fail-on-odd\n",
    TAKES_FORMAT | TAKES_ODD | TAKES_GATES,
    run_runs};
